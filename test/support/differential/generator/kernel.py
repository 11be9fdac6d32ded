"""Kernels: what they compute, how threads map to cells, and how the arrays reach them."""

from collections.abc import Sequence
from dataclasses import replace

from differential.generator.program import Pointer, Scope
from differential.generator.shape import (
    EXTENT_PARAMETERS,
    INDEX_NAMES,
    MODULUS,
    Indices,
    Lines,
    subscript,
)

THREAD_X = "blockIdx.x * blockDim.x + threadIdx.x"
THREAD_Y = "blockIdx.y * blockDim.y + threadIdx.y"


def mixture(indices: Indices) -> str:
    """A number that tells the cells apart."""
    return " + ".join(f"{2 * level + 3} * {index}" for level, index in enumerate(indices))


class Kernel:
    """Writes `out` from itself and, if it is given a second array, from `in`."""

    def __init__(self, scope: Scope, site: str, arrays: Sequence[Pointer]) -> None:
        self.scope, self.style, self.arrays = scope, scope.style, arrays
        self.choices = scope.choices.within(site)
        self.name = site + scope.tag
        self.depth = arrays[0].depth
        self.names = ["out", "in"][: len(arrays)]
        routes = ["parameters", "template", "device-function", "struct", "symbols"]
        self.route = self.choices.pick("route", routes, 0.45)
        self.shape = replace(
            scope.shape,
            element="T" if self.route == "template" else scope.shape.element,
            extents=EXTENT_PARAMETERS[: scope.shape.rank],
        )
        mappings = ["x-on-columns", "x-on-rows", "thread-per-row", "grid-stride", "shared-row"]
        self.mapping = self.choices.pick("mapping", mappings, 0.2)

    def define_and_launch(self) -> Lines:
        program, body = self.scope.program, self.body()
        extents = [f"int {extent}" for extent in self.shape.extents]
        parameters = [self.parameter(name) for name in self.names]
        arguments = [array.expression for array in self.arrays]
        table = self.shape.pointer(self.depth)
        before: Lines = []

        if self.route == "device-function":
            program.add(f"__device__ void {self.name}Cell({', '.join(parameters + extents)})", body)
            body = [f"{self.name}Cell({', '.join([*self.names, *self.shape.extents])});"]
        elif self.route == "struct":
            program.add_struct(f"{self.name}Args", [f"{table}{name};" for name in self.names])
            before = [f"{self.name}Args args = {{{', '.join(arguments)}}};"]
            body = [f"{table}{name} = args.{name};" for name in self.names] + body
            parameters, arguments = [f"{self.name}Args args"], ["args"]
        elif self.route == "symbols":
            for name, array in zip(self.names, arguments, strict=True):
                symbol = f"{self.name}_{name}"
                program.main_code.append(f"__device__ {table}{symbol};")
                body = [f"{table}{name} = {symbol};", *body]
                copy = f"cudaMemcpyToSymbol({symbol}, &{array}, sizeof({array}))"
                before += self.style.checked(copy)
            parameters, arguments = [], []

        template = "template <typename T> " * (self.route == "template")
        program.add(
            f"{template}__global__ void {self.name}({', '.join(parameters + extents)})", body
        )
        lines = before + self.launch(arguments) + self.style.wait()
        return self.style.braced("", lines) if self.route == "struct" else lines

    def parameter(self, name: str) -> str:
        element, pointer = self.shape.element, self.shape.pointer(self.depth)
        spellings = ["stars", "brackets", "const-pointer", "restrict", "read-only", "typedef"]
        spelling = self.choices.pick("parameter", spellings, 0.4)
        distinct = len({array.expression for array in self.arrays}) == len(self.arrays)
        if spelling == "brackets":
            return f"{self.shape.pointer(self.depth - 1)}{name}[]"
        if spelling == "const-pointer":
            return f"{pointer}const {name}"
        if spelling == "restrict" and distinct:
            return f"{pointer}__restrict__ {name}"
        if spelling == "read-only" and name == "in" and self.route != "template":
            return f"const {element} {'*const ' * (self.depth - 1)}*{name}"
        if spelling == "typedef" and self.route != "template":
            self.style.define(f"typedef {pointer}Grid{self.scope.tag};")
            return f"Grid{self.scope.tag} {name}"
        return pointer + name

    def launch(self, arrays: Lines) -> Lines:
        first, second = self.scope.shape.extents[:2]
        grid, block = {
            "x-on-columns": (f"dim3(({second} + 7) / 8, ({first} + 3) / 4)", "dim3(8, 4)"),
            "x-on-rows": (f"dim3(({first} + 7) / 8, ({second} + 3) / 4)", "dim3(8, 4)"),
            "thread-per-row": (f"({first} + 15) / 16", "16"),
            "grid-stride": ("2", "3"),
            "shared-row": (first, "4"),
        }[self.mapping]
        arguments = ", ".join([*arrays, *self.scope.shape.extents])
        forms = ["brackets", "spaced", "macro", "lambda", "argument-array"]
        form = self.choices.pick("launch", forms, 0.6)
        launch = f"{self.name}<<<{grid}, {block}>>>({arguments});"
        if self.route in ("template", "symbols") and form != "spaced":
            launch = launch.replace("<<<", f"<{self.scope.shape.element}><<<" if arrays else "<<<")
        elif form == "spaced":
            launch = launch.replace("<<<", " << <").replace(">>>", " >> > ")
        elif form == "macro":
            self.style.define("#define LAUNCH(kernel, g, b, ...) kernel<<<g, b>>>(__VA_ARGS__)")
            launch = f"LAUNCH({self.name}, {grid}, {block}, {arguments});"
        elif form == "argument-array":
            extents = self.scope.shape.extents
            slots = [f"&{a}" for a in arrays] + [f"&sizes[{n}]" for n in range(len(extents))]
            lines = [f"int sizes[] = {{{', '.join(extents)}}};"]
            lines += [f"void *slots[] = {{{', '.join(slots)}}};"]
            call = f"cudaLaunchKernel((void *){self.name}, {grid}, {block}, slots, 0, 0)"
            return self.style.braced("", lines + self.style.checked(call))
        if form == "lambda":
            return [f"auto {self.name}Now = [&] {{ {launch} }};", f"{self.name}Now();"]
        return [launch]

    def body(self) -> Lines:
        n, m = self.shape.extents[0], self.shape.length(["i"])
        if self.mapping == "thread-per-row":
            return [f"int i = {THREAD_X};", f"if (i >= {n}) return;", *self.cells(["i"])]
        if self.mapping == "grid-stride":
            head = f"for (int i = {THREAD_X}; i < {n}; i += gridDim.x * blockDim.x)"
            return self.style.controlled(head, self.cells(["i"]))
        if self.mapping == "shared-row":
            first = self.cell("out", ["i", *["0"] * (self.shape.rank - 1)])
            head = f"for (int j = threadIdx.x; j < {m}; j += blockDim.x)"
            return [
                "__shared__ int bias;",
                "int i = blockIdx.x;",
                f"if (threadIdx.x == 3) bias = (int){first};",
                "__syncthreads();",
                *self.style.controlled(head, self.cells(["i", "j"], " + bias")),
            ]
        i, j = (THREAD_Y, THREAD_X) if self.mapping == "x-on-columns" else (THREAD_X, THREAD_Y)
        guarded = self.style.controlled(f"if (i < {n} && j < {m})", self.cells(["i", "j"]))
        return [f"int i = {i};", f"int j = {j};", *guarded]

    def cells(self, outer: Indices, extra: str = "") -> Lines:
        return self.style.nest(self.shape, self.shape.rank, lambda i: self.update(i, extra), outer)

    def update(self, indices: Indices, extra: str) -> Lines:
        lines, target = [], self.cell("out", indices)
        alias = self.choices.pick("alias", ["none", "row", "auto", "reference"], 0.5)
        if alias == "reference":
            lines, target = [f"auto &cell = {target};"], "cell"
        elif alias != "none" and self.depth > 1:
            kind = "auto " if alias == "auto" else self.shape.pointer(1)
            lines = [f"{kind}row = {subscript('out', indices[:-1])};"]
            target = f"row[{indices[-1]}]{self.shape.member}"
        value = f"2 * (int){target} + {mixture(indices)}{extra}"
        if len(self.arrays) > 1:
            value += f" + (int){self.cell('in', self.source_of(indices))}"
        return [*lines, f"{target} = ({value}) % {MODULUS};"]

    def source_of(self, indices: Indices) -> Indices:
        """A neighbour, unless another thread may be writing it."""
        if self.arrays[0] == self.arrays[1] or self.choices.chance("pointwise", 0.3):
            return indices
        mirrored = f"{self.shape.length(indices[:-1])} - 1 - {indices[-1]}"
        row = "i" if self.shape.jagged else f"((i + 1) % {self.shape.extents[0]})"
        return [row, *INDEX_NAMES[1 : self.shape.rank - 1], mirrored]

    def cell(self, array: str, indices: Indices) -> str:
        if self.depth == 1:
            return f"{array}[{self.shape.offset(indices)}]{self.shape.member}"
        *outer, row, column = indices
        forms = ["{}[{}][{}]", "AT({}, {}, {})", "(*({}[{}] + {}))", "(*(*({} + {}) + {}))"]
        form = self.choices.pick("access", forms, 0.6)
        if form.startswith("AT"):
            self.style.define("#define AT(a, r, c) ((a)[r][c])")
        column = f"({column})" if " " in column and "*" in form else column
        return form.format(subscript(array, outer), row, column) + self.shape.member
