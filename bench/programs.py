#!/usr/bin/env python3
"""Times each program in bench/programs as written, flattened by hand, rewritten, and with -O.

With no step named it does both. `rewrite` needs no GPU, and `run` needs no LLVM, so the folder can
be made on one machine and run on another.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / "bench/programs"
VERSIONS = ("original", "hand", "rewritten", "optimized")
OPTIONS = {"rewritten": [], "optimized": ["-O"]}
# For the programs that take their size from -DSIDE: 10 KB, 1 MB, 64 MB and 4 GB.
SIDES = (49, 501, 4001, 32001)

Times = tuple[float, float]  # The whole program and its kernels, in milliseconds.


def rewrite(build: Path, folder: Path) -> None:
    shutil.copytree(build / "include", folder / "include", dirs_exist_ok=True)
    shutil.copy(build / "lib/libflatten.a", folder)
    for header in PROGRAMS.glob("*.h"):
        shutil.copy(header, folder / "include")
    for hand in sorted(PROGRAMS.glob("*.hand.cu")):
        name = hand.name.removesuffix(".hand.cu")
        original = PROGRAMS / f"{name}.cu"
        for side in SIDES if "SIDE" in original.read_text() else (None,):
            case = folder / "cases" / (f"{name}-{side}" if side else name)
            case.mkdir(parents=True, exist_ok=True)
            size = f"#define SIDE {side}\n" if side else ""
            (case / "original.cu").write_text(size + original.read_text())
            (case / "hand.cu").write_text(size + hand.read_text())
            for version, options in OPTIONS.items():
                tool: list[str | Path] = [build / "bin/flatten-rewrite", case / "original.cu"]
                tool += [*options, "--", f"-I{folder}/include"]
                text = subprocess.run(tool, check=True, capture_output=True, text=True).stdout
                if "flatten_rt::" not in text:
                    raise SystemExit(f"{case.name} is not rewritten")
                (case / f"{version}.cu").write_text(text)


def compile_program(source: Path, folder: Path) -> None:
    flags = ["-O3", "-arch=native", f"-I{folder}/include", f"-L{folder}", "-lflatten"]
    subprocess.run(["nvcc", *flags, source, "-o", source.with_suffix("")], check=True)


def measure(case: Path, rounds: int) -> dict[str, Times]:
    """Medians. The versions run in turn, so that drift hits them alike."""
    samples: dict[str, list[Times]] = {version: [] for version in VERSIONS}
    outputs = set()
    for _ in range(rounds):
        for version in VERSIONS:
            done = subprocess.run([case / version], check=True, capture_output=True, text=True)
            total, kernels = re.findall(r"_ms (\S+)", done.stderr)
            samples[version].append((float(total), float(kernels)))
            outputs.add(done.stdout)
    if len(outputs) != 1:
        raise SystemExit(f"the versions of {case.name} print different things: {outputs}")
    return {
        version: (statistics.median(t for t, _ in times), statistics.median(k for _, k in times))
        for version, times in samples.items()
    }


def run(folder: Path, pattern: str, rounds: int) -> None:
    cases = [case for case in sorted(folder.glob("cases/*")) if re.search(pattern, case.name)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = [case / f"{version}.cu" for case in cases for version in VERSIONS]
        list(pool.map(lambda source: compile_program(source, folder), sources))
    columns = ["Program", "Original", "By hand", "Rewritten", "`-O`"]
    columns += ["vs hand", "`-O` vs hand", "Kernels vs hand", "`-O` kernels vs hand"]
    print(f"| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")
    ratios = []
    for case in cases:
        original, hand, *new = measure(case, rounds).values()
        ratios.append([hand[part] / times[part] for part in (0, 1) for times in new])
        cells = [f"{times[0]:.4g}" for times in (original, hand, *new)]
        cells += [f"{ratio:.2f}" for ratio in ratios[-1]]
        print(f"| {case.name} | {' | '.join(cells)} |", flush=True)
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
    print(f"| geometric mean | | | | | {' | '.join(means)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", nargs="?", choices=("rewrite", "run"))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/bench")
    parser.add_argument("--only", default="", help="a pattern for the programs' names")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.step != "run":
        rewrite(args.build, args.folder.resolve())
    if args.step != "rewrite":
        run(args.folder.resolve(), args.only, args.rounds)


if __name__ == "__main__":
    main()
