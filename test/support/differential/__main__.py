"""Generates correct CUDA programs, and checks that each behaves the same once rewritten."""

import argparse
import json
import shutil
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from differential.generator.choices import Choices
from differential.generator.program import Features
from differential.reduce import headline, reduce
from differential.trial import Bench, Trial
from harness.toolchain import Toolchain


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        "differential",
        description=__doc__,
        epilog="Other options go to flatten-rewrite.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("work", type=Path, help="a folder for the programs and their results")
    add("--first", type=int, default=1, help="the first seed")
    add("--count", type=int, default=100)
    add("--seeds", type=lambda text: list(map(int, text.split(","))), help="only these: 7,12,80")
    add("--jobs", type=int, default=1)
    add("--batch", type=int, default=64, help="the seeds that are built and run together")
    add("--prefix", type=Path, help="test the tool and runtime that are installed or built here")
    add("--results", type=Path, help="where results are kept for later runs")
    add("--quick", action="store_true", help="no second rewrite, AddressSanitizer or leak check")
    add("--no-hazards", action="store_true", help="leave out deeds, routes and odd control flow")
    add("--other-constants", action="store_true", help="also compare with other macro values")
    add("--time-loops", action="store_true", help="generate time loops with observers, for -O")
    add("--reduce", action="store_true", help="shrink each problem")
    add("--bundle", action="store_true", help="leave the running to WORK/run.sh")
    return parser.parse_known_args()


def complete_bundle(toolchain: Toolchain, work: Path, batches: Sequence[Sequence[Trial]]) -> None:
    shutil.copytree(toolchain.prefix / "include", work / "include", dirs_exist_ok=True)
    (work / "lib").mkdir(exist_ok=True)
    shutil.copy(toolchain.prefix / "lib/libflatten.a", work / "lib")
    here = Path(__file__).parent
    unused = shutil.ignore_patterns("__pycache__", "generator")
    for package in (here, here.with_name("harness")):
        shutil.copytree(package, work / package.name, ignore=unused, dirs_exist_ok=True)
    shutil.copy(here / "run-bundle.sh", work / "run.sh")
    names = [[name for trial in batch for name in trial.to_run] for batch in batches]
    (work / "batches.json").write_text(json.dumps(names))


def report(trial: Trial) -> None:
    decisions = " ".join(f"{name}={option}" for name, option in trial.choices.varied.items())
    problem = trial.failure or trial.missed
    (trial.space.home / "problem.txt").write_text(f"{problem}\nDecisions: {decisions}\n")
    hazards = "".join(f" [{hazard}]" for hazard in trial.hazards)
    verdict = "FAIL" if trial.failure else "MISS"
    print(f"{verdict} {trial.space.home}: {headline(trial)}{hazards}", flush=True)


def summarize(trials: Sequence[Trial], *, ran: bool) -> None:
    failed = [trial for trial in trials if trial.failure]
    kinds = Counter(" + ".join(sorted({h.split()[0] for h in t.hazards})) for t in failed)
    for kind, count in kinds.most_common():
        print(f"{count} failed with {kind or 'no hazard'}")
    flattened = sum(trial.flattened and not trial.failure for trial in trials)
    missed = sum(bool(trial.missed) for trial in trials)
    print(f"{sum(bool(trial.hazards) for trial in trials)} with hazards")
    print(f"{flattened} flattened ({flattened / len(trials):.0%}), {missed} missed")
    print(f"{len(trials) - len(failed)} {'passed' if ran else 'bundled'}, {len(failed)} failed")


def main() -> int:
    args, options = parse_arguments()
    toolchain, work = Toolchain.configured(), args.work.resolve()
    if args.prefix:
        toolchain = replace(toolchain, prefix=args.prefix.resolve())
    features = Features(not args.no_hazards, args.other_constants, args.time_loops)
    results = args.results or toolchain.build / "test/differential-results"
    bench = Bench(toolchain, options, features, args.quick, results.resolve())
    seeds = args.seeds or range(args.first, args.first + args.count)

    def run(start: int) -> list[Trial]:
        trials = [bench.rewrite(Choices(seed), work) for seed in seeds[start : start + args.batch]]
        if not args.bundle:
            bench.compare(trials, work)
        for trial in filter(headline, trials):
            report(reduce(bench, trial, work / "reduced") if args.reduce else trial)
        return trials

    with ThreadPoolExecutor(args.jobs) as pool:
        batches = list(pool.map(run, range(0, len(seeds), args.batch)))
    if args.bundle:
        complete_bundle(toolchain, work, batches)
    trials = [trial for batch in batches for trial in batch]
    summarize(trials, ran=not args.bundle)
    return int(any(trial.failure for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
