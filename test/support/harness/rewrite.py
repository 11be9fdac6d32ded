"""Rewrites a program, and checks the promises that hold for every rewrite."""

import difflib
import json
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.toolchain import (
    CheckError,
    Command,
    Toolchain,
    call,
    require_success,
    sources_in,
)

FINDING = re.compile(r"warning: .*(\[flatten-.*\])")
# The flag or number that ends or starts a warning of GCC or nvcc.
WARNING_KIND = re.compile(r"warning(?: (#\d+-D)|: .*?(\[-W.*\])?$)", re.MULTILINE)
RUN_ENVIRONMENT = {"STANDIN_COUNTS": "1", "ASAN_OPTIONS": "detect_leaks=0"}
COMPILER_ERROR = re.compile(r"\berror(?: #\S+)?: (.*)")
STANDIN_COUNTS = re.compile(r"stand-in: allocations=.*")


@dataclass(frozen=True)
class Array:
    """An entry of the tool's report."""

    name: str
    rank: int
    space: str
    outcome: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.rank}D {self.space} {self.outcome} {self.reason}".rstrip()


@dataclass(frozen=True)
class Rewrite:
    diagnostics: str
    arrays: list[Array]

    @property
    def found_fault(self) -> bool:
        return FINDING.search(self.diagnostics) is not None

    def require_no_fault(self) -> None:
        if finding := FINDING.search(self.diagnostics):
            raise CheckError(f"a correct program draws {finding[1]}\n{self.diagnostics}")

    @property
    def tables_left(self) -> list[Array]:
        return [a for a in self.arrays if a.space != "host" and a.outcome != "pitched"]

    @property
    def flattened(self) -> bool:
        return not self.tables_left and any(a.outcome != "unchanged" for a in self.arrays)


@dataclass(frozen=True)
class Execution:
    warnings: str
    output: str
    counts: str
    """What the stand-in counted; empty on a GPU."""

    @staticmethod
    def of(command: Command, warnings: str = "") -> "Execution":
        """Runs a program, which must succeed."""
        program = Path(command[0])
        done = call(command, program.parent, RUN_ENVIRONMENT)
        require_success(f"the {program.stem} program fails", done)
        return Execution(warnings, done.stdout, "".join(STANDIN_COUNTS.findall(done.stderr)))


def contents(folder: Path) -> dict[Path, bytes]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def text_of(folder: Path) -> str:
    return "".join(data.decode(errors="replace") for data in contents(folder).values())


def difference(before: str, after: str) -> str:
    return "\n".join(difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm=""))


def is_refusal(diagnostics: str) -> bool:
    """Whether a build failed on static_asserts alone."""
    errors = COMPILER_ERROR.findall(diagnostics)
    return bool(errors) and all(error.startswith("static assertion") for error in errors)


def require_same_output(before: Execution, after: Execution) -> None:
    if after.output != before.output:
        raise CheckError("the output changed\n" + difference(before.output, after.output))


def require_no_new_warning(before: str, after: str) -> None:
    if Counter(WARNING_KIND.findall(after)) - Counter(WARNING_KIND.findall(before)):
        raise CheckError(f"the rewritten program has a new warning\n{after}")


@dataclass(frozen=True)
class Workspace:
    """A folder with a program in original/ and, once it is rewritten, in rewritten/."""

    toolchain: Toolchain
    home: Path
    options: Sequence[str] = ()
    flags: Sequence[str] = ()

    @property
    def original(self) -> Path:
        return self.home / "original"

    @property
    def rewritten(self) -> Path:
        return self.home / "rewritten"

    @property
    def changed(self) -> bool:
        return contents(self.rewritten) != contents(self.original)

    def rewrite(self, *, twice: bool = True) -> Rewrite:
        """Fills rewritten/, and checks that a second rewrite would change nothing."""
        report = self.home / "report.json"
        diagnostics = self._rewrite_copy(self.original, self.rewritten, [f"--report={report}"])
        if twice and self.changed:
            again = self.home / "again"
            self._rewrite_copy(self.rewritten, again, [])
            if contents(again) != contents(self.rewritten):
                changes = difference(text_of(self.rewritten), text_of(again))
                raise CheckError(f"a second rewrite changes the program\n{changes}")
        arrays = [
            Array(a["name"], a["rank"], a["space"], a["outcome"], a["reason"])
            for a in json.loads(report.read_text())["arrays"]
        ]
        return Rewrite(diagnostics, arrays)

    def build(self, version: Path, flags: Sequence[str] = ()) -> str:
        """Builds original/ or rewritten/, and returns the warnings."""
        all_flags = ["-Xcompiler=-Wall", *self.flags, *flags]
        program = version.with_suffix(".exe")
        return self.toolchain.build_program(version, sources_in(version), all_flags, program)

    def execute(self, version: Path, flags: Sequence[str] = ()) -> Execution:
        warnings = self.build(version, flags)
        return Execution.of([version.with_suffix(".exe")], warnings)

    def _rewrite_copy(self, source: Path, copy: Path, options: Sequence[str]) -> str:
        shutil.copytree(source, copy)
        tool: Command = [self.toolchain.rewriter, "-i", *self.options, *options]
        done = call([*tool, *sources_in(copy), "--", *self.flags], copy)
        return require_success(f"rewriting the {source.name} program fails", done).stderr
