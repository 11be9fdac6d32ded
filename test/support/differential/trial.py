"""Puts generated programs through the tool, and then through the compiler and the device."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from differential.compare import OTHER_CONSTANTS, Comparer
from differential.generator.choices import Choices
from differential.generator.program import Features
from differential.generator.scenario import generate
from differential.generator.time_loop import generate_time_loop
from harness.rewrite import FINDING, Workspace
from harness.toolchain import CheckError, Toolchain, sources_in


@dataclass
class Trial:
    choices: Choices
    space: Workspace
    hazards: list[str]
    to_run: list[str] = field(default_factory=list)
    """The folders in which the two versions differ."""
    flattened: bool = False
    missed: str = ""
    """Why a program that could have been flattened was not."""
    failure: str = ""

    @property
    def name(self) -> str:
        return self.space.home.name


def copy_with_macros(space: Workspace, macros: Mapping[str, int | str]) -> str:
    """Defines macros as -D would, which a program in a batch cannot be given. Returns the name."""
    home = space.home.with_name(space.home.name + OTHER_CONSTANTS)
    shutil.rmtree(home, ignore_errors=True)
    definitions = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    for version in (space.original, space.rewritten):
        copy = shutil.copytree(version, home / version.name)
        for source in sources_in(copy):
            (copy / source).write_text(definitions + (copy / source).read_text())
    return home.name


@dataclass(frozen=True)
class Bench:
    toolchain: Toolchain
    options: Sequence[str]
    """For flatten-rewrite."""
    features: Features
    quick: bool
    cache: Path

    def rewrite(self, choices: Choices, folder: Path) -> Trial:
        space = Workspace(self.toolchain, folder / str(choices.seed), self.options)
        shutil.rmtree(space.home, ignore_errors=True)
        space.original.mkdir(parents=True)
        compose = generate_time_loop if self.features.time_loops else generate
        program = compose(choices, self.features)
        for name, text in program.files().items():
            (space.original / name).write_text(text)

        trial = Trial(choices, space, program.hazards)
        try:
            rewrite = space.rewrite(twice=not self.quick)
            rewrite.require_no_fault()
        except CheckError as error:
            finding = FINDING.search(str(error))
            trial.failure = (
                f"a correct program draws {finding[1]}\n{error}" if finding else str(error)
            )
            return trial
        trial.flattened = rewrite.flattened
        if program.flattenable and not program.hazards and rewrite.tables_left:
            trial.missed = (
                f"a table is kept: {rewrite.tables_left[0].reason}\n{rewrite.diagnostics}"
            )
        if not space.changed:
            return trial
        trial.to_run.append(trial.name)
        if constants := program.style.constants:
            others = {name: other for name, (_, other) in constants.items()}
            trial.to_run.append(copy_with_macros(space, others))
        return trial

    def compare(self, trials: Sequence[Trial], folder: Path) -> None:
        """Builds and runs both versions, and notes each difference as the trial's failure."""
        thorough = not self.quick and not self.toolchain.on_gpu
        comparer = Comparer(self.toolchain, folder, self.cache, thorough)
        problems = comparer.problems([name for trial in trials for name in trial.to_run])
        for trial in trials:
            if trial.name in problems:
                trial.failure = problems[trial.name]
            elif problem := problems.get(trial.name + OTHER_CONSTANTS):
                trial.failure = f"with other constants, {problem}"
