"""One author's habits: layout, loops, error checks and the spelling of calls."""

import itertools
import re
from collections.abc import Callable

from differential.generator.choices import Choices
from differential.generator.shape import INDEX_NAMES, Indices, Lines, Shape

CHECKERS = {
    "CUDA_CHECK": "#define CUDA_CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) { "
    'printf("%s\\n", cudaGetErrorString(e)); exit(1); } } while (0)',
    "gpuErrchk": "inline void gpuAssert(cudaError_t e, int line) { if (e) exit(line); }\n"
    "#define gpuErrchk(ans) { gpuAssert((ans), __LINE__); }",
    "check": "inline void check(cudaError_t e) { if (e != cudaSuccess) abort(); }",
}
LOGGING_CHECK = (
    '#define LOGGED(call) do { if (VERBOSE) puts("call"); if (call) exit(1); } while (0)'
)
DIRECTIONS = {"up": "HostToDevice", "down": "DeviceToHost", "across": "DeviceToDevice"}


class Style:
    def __init__(self, choices: Choices, *, other_constants: bool) -> None:
        self.choices = choices
        self.constants: dict[str, tuple[int | str, int | str]] | None = (
            {} if other_constants else None
        )
        """If there is to be a second build: each macro's own value, and the one given there."""
        self.serial = itertools.count(1)
        self.definitions: dict[str, None] = {}
        """The macros, types and inline functions in use, as an ordered set."""
        self.indent = choices.pick("indent", ["  ", "    ", "\t"])

    def define(self, definition: str) -> None:
        self.definitions[definition] = None

    def define_struct(self, head: str, members: Lines) -> None:
        self.define("\n".join(self.braced(f"struct {head}", members)) + ";")

    def constant(self, name: str, value: int | str, other: int | str) -> str:
        """Defines a macro that the second build overrides."""
        assert self.constants is not None
        self.constants[name] = (value, other)
        self.define(f"#ifndef {name}\n#define {name} {value}\n#endif")
        return name

    def fresh(self, stem: str) -> str:
        return f"{stem}_{next(self.serial)}"

    def indented(self, body: Lines) -> Lines:
        return [line if line.startswith("#") else self.indent + line for line in body]

    def braced(self, head: str, body: Lines) -> Lines:
        own_line = self.choices.chance("brace-on-own-line", 0.3)
        opening = [head, "{"] if head and own_line else [f"{head} {{".lstrip()]
        return [*opening, *self.indented(body), "}"]

    def controlled(self, head: str, body: Lines) -> Lines:
        """`head` is `if (...)` or `for (...)`."""
        layout = self.choices.pick("single-statement", ["below", "braced", "same-line"])
        if len(body) > 1 or layout == "braced":
            return self.braced(head, body)
        return [f"{head} {body[0]}"] if layout == "same-line" else [head, *self.indented(body)]

    def loop(self, index: str, count: str, body: Lines, *, any_order: bool = False) -> Lines:
        kinds = ["for", "preincrement", "size_t", "macro", "while", "inclusive", "reversed"]
        kinds += ["countdown", "from-one"]
        kind = self.choices.pick("loop", kinds, 0.5)
        if kind == "while":
            loop = self.braced(f"while ({index} < {count})", [*body, f"{index}++;"])
            return self.braced("", [f"int {index} = 0;", *loop])
        if kind == "countdown" and any_order:
            loop = self.controlled(f"while ({index}--)", body)
            return self.braced("", [f"int {index} = {count};", *loop])
        if kind == "from-one":
            body = [re.sub(rf"\b{index}\b", f"({index} - 1)", line) for line in body]
            return self.controlled(f"for (int {index} = 1; {index} <= {count}; {index}++)", body)
        if kind == "macro":
            self.define("#define FOR(v, end) for (int v = 0; v < (end); v++)")
        heads = {
            "preincrement": f"for (int {index} = 0; {index} != {count}; ++{index})",
            "size_t": f"for (size_t {index} = 0; {index} < (size_t){count}; {index}++)",
            "macro": f"FOR({index}, {count})",
            "inclusive": f"for (int {index} = 0; {index} <= {count} - 1; {index} += 1)",
        }
        if any_order:
            heads["reversed"] = f"for (int {index} = {count} - 1; {index} >= 0; {index}--)"
        usual = f"for (int {index} = 0; {index} < {count}; {index}++)"
        return self.controlled(heads.get(kind, usual), body)

    def below(self, shape: Shape, outer: Indices, body: Callable[[Indices], Lines]) -> Lines:
        """Loops over the entries of the table or row that `outer` selects."""
        indices = [*outer, INDEX_NAMES[len(outer)]]
        lines = body(indices)
        if shape.around_row and len(indices) == shape.rank - 1:
            lines = shape.around_row(indices, lines)
        if shape.outer_loop and not outer:
            return shape.outer_loop(lines)
        return self.loop(indices[-1], shape.length(outer), lines, any_order=True)

    def nest(
        self, shape: Shape, depth: int, body: Callable[[Indices], Lines], outer: Indices = ()
    ) -> Lines:
        """Loops until there are `depth` indices."""
        if len(outer) == depth:
            return body(outer)
        return self.below(shape, outer, lambda inner: self.nest(shape, depth, body, inner))

    def checked(self, call: str) -> Lines:
        checker = self.choices.pick("check", ["none", "branch", *CHECKERS], 0.2)
        if self.constants is not None and self.choices.chance("logging-check", 0.04):
            self.constant("VERBOSE", 0, 1)
            self.define(LOGGING_CHECK)
            return [f"LOGGED({call});"]
        if checker == "none":
            return [f"{call};"]
        if checker == "branch":
            return self.braced(f"if ({call} != cudaSuccess)", ['puts("CUDA failed");', "exit(1);"])
        self.define(CHECKERS[checker])
        return [f"{checker}({call});"]

    def size(self, count: str, entry: str) -> str:
        if self.choices.chance("sizeof-first", 0.3):
            return f"sizeof({entry}) * {count}"
        return f"{count} * sizeof({entry})"

    def wrapped(self, head: str, body: Lines) -> None:
        self.define("\n".join(self.braced(head, body)))

    def cuda_allocate(self, function: str, target: str, count: str, entry: str) -> Lines:
        wrapper = self.choices.pick("allocator", ["direct", "result", "untyped", "macro"], 0.75)
        name = f"my{function.removeprefix('cuda')}"
        if wrapper == "result":
            call = self.checked(f"{function}(&made, items * sizeof(U))")
            head = f"template <class U> U *{name}(size_t items)"
            self.wrapped(head, ["U *made = nullptr;", *call, "return made;"])
            return [f"{target} = {name}<{entry.strip()}>({count});"]
        if wrapper == "untyped":
            head = f"inline void {name}(void **out, size_t bytes)"
            self.wrapped(head, self.checked(f"{function}(out, bytes)"))
            return [f"{name}((void **)&{target}, {self.size(count, entry)});"]
        if wrapper == "macro":
            self.define(
                f"#define {name.upper()}(p, items) {function}(&(p), (items) * sizeof(*(p)))"
            )
            return self.checked(f"{name.upper()}({target}, {count})")
        form = self.choices.pick("cast", ["&{}", "(void **)&{}", "reinterpret_cast<void **>(&{})"])
        return self.checked(f"{function}({form.format(target)}, {self.size(count, entry)})")

    def copy(self, target: str, source: str, count: str, entry: str, direction: str) -> Lines:
        kind = "Default" if self.choices.chance("default-kind", 0.08) else DIRECTIONS[direction]
        arguments = f"{target}, {source}, {self.size(count, entry)}, cudaMemcpy{kind}"
        if self.choices.chance("async-copies", 0.08):
            return self.checked(f"cudaMemcpyAsync({arguments}, 0)") + self.wait()
        if self.choices.chance("copy-wrapper", 0.1):
            head = (
                "inline void transfer(void *to, const void *from, size_t bytes, cudaMemcpyKind way)"
            )
            self.wrapped(head, self.checked("cudaMemcpy(to, from, bytes, way)"))
            return [f"transfer({arguments});"]
        return self.checked(f"cudaMemcpy({arguments})")

    def wait(self) -> Lines:
        return self.checked("cudaDeviceSynchronize()")

    @property
    def heap(self) -> str:
        return self.choices.pick("heap", ["malloc", "new", "calloc", "static_cast"])

    def heap_block(self, count: str, entry: str) -> str:
        pointer = entry + ("*" if entry.endswith("*") else " *")
        size = self.size(count, entry)
        return {
            "malloc": f"({pointer})malloc({size})",
            "new": f"new {entry}[{count}]",
            "calloc": f"({pointer})calloc({count}, sizeof({entry}))",
            "static_cast": f"static_cast<{pointer}>(malloc({size}))",
        }[self.heap]

    def heap_release(self, block: str) -> Lines:
        return [f"delete[] {block};" if self.heap == "new" else f"free({block});"]
