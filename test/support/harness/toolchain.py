"""Compiles CUDA programs with nvcc, for the GPU or for the CPU stand-in."""

import configparser
import os
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

SOURCE_SUFFIXES = (".cu", ".cpp", ".c")
TIMEOUT_SECONDS = 600

Command = Sequence[str | Path]
Completed = subprocess.CompletedProcess[str]


class CheckError(Exception):
    """A step that went wrong, with all that is needed to see why."""


def call(command: Command, folder: Path, environment: Mapping[str, str] | None = None) -> Completed:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as expired:
        raise CheckError(str(expired)) from expired


def require_success(step: str, done: Completed) -> Completed:
    if done.returncode != 0:
        command = " ".join(map(str, done.args))
        raise CheckError(f"{step}: exit {done.returncode}\n{command}\n{done.stdout}{done.stderr}")
    return done


def sources_in(folder: Path) -> list[Path]:
    files = sorted(folder.rglob("*"))
    return [file.relative_to(folder) for file in files if file.suffix in SOURCE_SUFFIXES]


@dataclass(frozen=True)
class Toolchain:
    build: Path
    prefix: Path
    """Holds the tool and the runtime, in bin/, include/ and lib/."""
    nvcc: Path
    launcher: Sequence[str]
    on_gpu: bool

    @staticmethod
    def configured() -> "Toolchain":
        """What CMake found for the build folder whose command is running."""
        return Toolchain.from_file(Path(os.environ["FLATTEN_TOOLCHAIN"]))

    @staticmethod
    def from_file(file: Path) -> "Toolchain":
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(file)
        found = parser["toolchain"]
        return Toolchain(
            Path(found["build"]),
            Path(found["build"]),
            Path(found["nvcc"]),
            found["launcher"].replace(";", " ").split(),
            parser.getboolean("toolchain", "on_gpu"),
        )

    @property
    def rewriter(self) -> Path:
        return self.prefix / "bin/flatten-rewrite"

    @property
    def target_flags(self) -> list[str]:
        if self.on_gpu:
            return ["-arch=native"]
        return ["-arch=compute_75", "-code=compute_75", "--no-compress"]

    @property
    def device_libraries(self) -> list[str]:
        if self.on_gpu:
            return []
        standin = self.build / "test"
        return ["-cudart=none", f"-L{standin}", "-lstandin", f"-Xlinker=-rpath={standin}"]

    def build_program(
        self, folder: Path, sources: Sequence[Path], flags: Sequence[str], program: Path
    ) -> str:
        """Links `sources`, which are relative to `folder`, with the runtime. Returns warnings."""
        nvcc: Command = [self.nvcc, *self.target_flags, f"-I{self.prefix}/include", *flags]
        objects = [Path(f"{program}.{number}.o") for number in range(len(sources))]
        warnings = ""
        for source, output in zip(sources, objects, strict=True):
            done = call([*self.launcher, *nvcc, "-c", source, "-o", output], folder)
            warnings += require_success("does not compile", done).stderr
        libraries = [f"-L{self.prefix}/lib", "-lflatten", *self.device_libraries]
        link = [*nvcc, "--no-device-link", *objects, *libraries, "-o", program]
        require_success("does not link", call(link, folder))
        return warnings
