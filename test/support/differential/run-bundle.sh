#!/usr/bin/env bash
# Builds each program in this folder twice, as written and as rewritten, and compares what the two
# print. Needs nvcc, Python and a GPU.
set -euo pipefail
cd "$(dirname "$0")"
exec python3 -m differential.compare
