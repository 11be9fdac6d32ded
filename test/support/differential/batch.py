"""Joins programs into one file and one process.

nvcc spends most of its time on the headers, and a GPU on creating the context.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.rewrite import RUN_ENVIRONMENT, text_of
from harness.toolchain import call, sources_in

MAIN = """\
// Runs the programs that the arguments name, until one fails.
int main(int argc, char **argv) {{
  const struct {{ const char *name; int (*run)(); }} programs[] = {{{programs}}};
  setvbuf(stdout, nullptr, _IOLBF, 0);
  for (int i = 1; i < argc; i++)
    for (const auto &program : programs) {{
      if (strcmp(argv[i], program.name) != 0)
        continue;
      alarm(60);
      printf("start %s\\n", program.name);
      int leaked = 0, status = program.run();
#ifdef COUNT_LEAKS
      // The runtime keeps released blocks for reuse, so a leak is what a second run adds.
      leaked -= standin::counts().live;
      status |= program.run();
      leaked += standin::counts().live;
#endif
      if (status != 0 || cudaDeviceSynchronize() != cudaSuccess)
        return 1;
      cudaGetLastError();
      printf("end %s leaked %d\\n", program.name, leaked);
    }}
}}
"""
FINISHED = re.compile(r"^start (\S+)\n(.*?)end \1 leaked (-?\d+)$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Result:
    """What became of one version of one program."""

    output: str = ""
    leaked: int = 0
    warnings: str = ""
    failure: str = ""


def write_batch(file: Path, programs: Mapping[str, Path]) -> None:
    """Includes each folder's sources in a namespace. The folders must be below the file's."""
    texts = {name: text_of(folder) for name, folder in programs.items()}
    # Included first, the libraries' headers are skipped inside the namespaces.
    includes = re.findall(r'#include (?:<.*>|"flatten/.*")', "".join(texts.values()))
    lines = [*dict.fromkeys(includes), "#include <unistd.h>"]
    lines += ["#ifdef COUNT_LEAKS", "#include <standin/Control.h>", "#endif"]
    for name, folder in programs.items():
        relative = folder.relative_to(file.parent)
        lines.append(f"namespace program{name} {{")
        lines += [f'#include "{relative / source}"' for source in sources_in(folder)]
        lines.append("}")
        lines += [f"#undef {macro}" for macro in re.findall(r"#define (\w+)", texts[name])]
    table = ", ".join(f'{{"{name}", program{name}::main}}' for name in programs)
    file.write_text("\n".join([*lines, MAIN.format(programs=table)]))


def run_batch(program: Path, names: Sequence[str]) -> dict[str, Result]:
    """Starts another process only after a program has ended the last one."""
    results: dict[str, Result] = {}
    while waiting := [name for name in names if name not in results]:
        done = call([program, *waiting], program.parent, RUN_ENVIRONMENT)
        finished = FINISHED.findall(done.stdout)
        results |= {name: Result(output, int(leaked)) for name, output, leaked in finished}
        if done.returncode != 0 or len(finished) < len(waiting):
            last = next((name for name in waiting if name not in results), waiting[-1])
            output = done.stdout.rpartition(f"start {last}\n")[2]
            results[last] = Result(failure=f"fails\nexit {done.returncode}\n{output}{done.stderr}")
    return results
