"""The text of a program: its variables, its functions and the files that hold them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from differential.generator.choices import Choices
from differential.generator.hazards import Hazards
from differential.generator.shape import EXTENT_PARAMETERS, Lines, Shape
from differential.generator.style import Style

HEADERS = ("algorithm", "cstdio", "cstdlib", "cstring", "utility", "vector")
HAZARD_HEADERS = ("functional", "list", "pthread.h", "semaphore.h", "thread", "type_traits")
"""All or none of them are included, so that programs share the tool's precompiled headers."""


@dataclass(frozen=True)
class Features:
    hazards: bool = True
    other_constants: bool = False
    time_loops: bool = False


@dataclass(frozen=True)
class Pointer:
    """An expression with `depth` stars, and the name that it gets as a parameter."""

    expression: str
    depth: int
    parameter: str


class Program:
    def __init__(self, choices: Choices, features: Features) -> None:
        self.hazardous = features.hazards and choices.pick("hazardous", [False, True, True, True])
        # A hazard shows only where the tool dares much, and it dares most in plain programs.
        self.choices = choices.with_calm(0.5 * self.hazardous)
        self.style = Style(self.choices.within("style"), other_constants=features.other_constants)
        self.hazards: list[str] = []
        """Each as `place/deed route`."""
        self.helpers: dict[str, str] = {}
        """The name of each helper by its text, so that arrays share the helpers that they can."""
        self.prototypes: Lines = []
        self.helper_code: Lines = []
        self.main_code: Lines = []
        self.flattenable = True
        """Whether nothing but its hazards is a reason to keep a table on the device."""

    def add(self, head: str, body: Lines) -> None:
        self.main_code += [*self.style.braced(head, body), ""]

    def add_struct(self, name: str, members: Lines) -> None:
        self.add(f"struct {name}", members)
        self.main_code[-2] += ";"

    def helper(self, stem: str, head: str, body: Lines) -> str:
        """Defines a host function, unless an equal one exists. `head` has @ for the name."""
        text = "\n".join(self.style.braced(head, body)) + "\n"
        if text not in self.helpers:
            name = self.helpers[text] = f"{stem}{len(self.helpers) + 1}"
            if head.startswith("template"):
                self.prototypes.append(text.replace("@", name))
            else:
                self.prototypes.append(head.replace("@", name) + ";")
                self.helper_code.append(text.replace("@", name))
        return self.helpers[text]

    def files(self) -> dict[str, str]:
        headers = HEADERS + HAZARD_HEADERS * bool(self.hazards)
        system = [*(f"#include <{header}>" for header in headers), ""]
        common = [*self.style.definitions, *self.prototypes, ""]
        files = {"main.cu": system + common + self.helper_code + self.main_code}
        if self.helper_code and self.choices.chance("several-files", 0.2):
            include = [*system, '#include "common.h"', ""]
            files = {
                "common.h": ["#ifndef COMMON_H", "#define COMMON_H", *common, "#endif", ""],
                "helpers.cu": include + self.helper_code,
                "main.cu": include + self.main_code,
            }
        return {name: "\n".join(lines) for name, lines in files.items()}


class Scope:
    """One function at work on arrays of one shape."""

    def __init__(self, program: Program, choices: Choices, shape: Shape, tag: str) -> None:
        self.program = program
        self.style = program.style
        self.choices = choices
        self.shape = shape
        self.tag = tag
        """Makes the scope's names at file level unique."""
        self.home = choices.pick("variables", ["local", "global", "struct", "class"], 0.4)
        self.variables: dict[str, tuple[str, str]] = {}
        log = program.hazards if program.hazardous else None
        self.hazards = Hazards(self.style, choices.with_calm(0).within("hazard"), shape, log)

    def declare(self, type_name: str, name: str, bounds: str = "") -> str:
        """Returns the expression for the new variable."""
        name += self.tag
        self.variables[name] = (type_name, bounds)
        return f"state.{name}" if self.home == "struct" else name

    def function_body(self, extents: Lines, set_up: Lines, work: Lines, release: Lines) -> Lines:
        """Joins the phases, and declares the variables where they live."""
        body, pending = set_up + work + release, dict(self.variables)
        if self.home == "local" and self.choices.chance("declare-late"):
            body = [self._declared_here(line, body[:at], pending) for at, line in enumerate(body)]
        variables, owner = self._declarations(pending), f"State{self.tag}"
        if self.home == "local":
            return extents + variables + body
        if self.home == "global":
            self.program.main_code += [*(f"static {line}" for line in variables), ""]
            return extents + body
        if self.home == "struct":
            self.program.add_struct(owner, variables)
            return [*extents, f"{owner} state;", *body]
        methods = {f"{owner}()": set_up, "void run()": work, f"~{owner}()": release}
        code = [line for method in methods.items() for line in self.style.braced(*method)]
        self.program.add_struct(owner, extents + variables + code)
        return [f"{owner} state;", "state.run();"]

    @staticmethod
    def _declared_here(line: str, earlier: Lines, pending: dict[str, tuple[str, str]]) -> str:
        name = line.partition(" = ")[0]
        if name not in pending or any(re.search(rf"\b{name}\b", other) for other in earlier):
            return line
        return pending.pop(name)[0] + line

    def _declarations(self, variables: dict[str, tuple[str, str]]) -> Lines:
        if not self.choices.chance("shared-declarations", 0.3):
            return [f"{kind}{name}{bounds};" for name, (kind, bounds) in variables.items()]
        declarators: dict[str, list[str]] = {}
        for name, (kind, bounds) in variables.items():
            base = kind.rstrip("*")
            declarators.setdefault(base, []).append(kind.removeprefix(base) + name + bounds)
        return [f"{base}{', '.join(names)};" for base, names in declarators.items()]

    def step(
        self,
        stem: str,
        pointers: Sequence[Pointer],
        body: Callable[..., Lines],
        *,
        assigns: bool = False,
    ) -> Lines:
        """Writes `body(shape, *pointers)` in place, or as a call of a helper that holds it."""
        if not self.choices.chance(f"{stem}-in-helper", 0.3):
            return body(self.shape, *(pointer.expression for pointer in pointers))
        choices = self.choices.within(stem)
        generic = choices.chance("template", 0.25)
        shape = replace(
            self.shape,
            element="T" if generic else self.shape.element,
            extents=EXTENT_PARAMETERS[: self.shape.rank],
            constant=False,
        )
        passing = choices.pick("result", ["return", "&", "*"]) if assigns else ""
        result = pointers[0] if passing == "return" else None
        passed = pointers[1:] if result else pointers
        mark = "&" if result else passing

        parameters = [f"{shape.pointer(p.depth)}{mark}{p.parameter}" for p in passed]
        parameters += [f"int {extent}" for extent in shape.extents]
        arguments = [("&" if mark == "*" else "") + p.expression for p in passed]
        lines = body(
            shape, *(f"(*{p.parameter})" if mark == "*" else p.parameter for p in pointers)
        )
        returned = shape.pointer(result.depth) if result else "void "
        if result:
            lines = [f"{returned}{result.parameter};", *lines, f"return {result.parameter};"]
        head = f"{'template <typename T> ' * generic}{returned}@({', '.join(parameters)})"
        name = self.program.helper(stem, head, lines) + f"<{self.shape.element}>" * generic
        call = f"{name}({', '.join([*arguments, *self.shape.extents])});"
        return [f"{result.expression} = {call}" if result else call]
