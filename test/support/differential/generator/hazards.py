"""Puts a deed at a place by a route. The three are chosen independently of each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from differential.generator import flow
from differential.generator.choices import Choices
from differential.generator.routes import Deed, Route, Subject
from differential.generator.shape import MODULUS, Indices, Lines, Shape, subscript
from differential.generator.style import Style

PLACES = [
    *["upload", "download", "between-kernels"] * 3,
    *["allocate", "launched"] * 2,
    *["release", "create", "destroy", "table-made", "rows-freed"],
]
"""`allocate` and `release` concern the device's rows, `create` and `destroy` the host's."""
TALLY = "inline long long tally;"
"""Sums up what the deeds read, in order."""


@dataclass(frozen=True)
class Target:
    """An array that a deed may touch from a loop over rows."""

    subject: Subject
    on_host: bool = True
    on_device: bool = False
    managed: bool = False
    only: str = ""
    """If given, only the loop's current row holds values, and only on this side of its call."""
    renew: Callable[[str, str], Lines] | None = None
    """Frees the row at an entry, and gives it a zeroed one of a length."""


@dataclass(frozen=True)
class Place:
    """A nest of loops over rows."""

    name: str
    targets: Sequence[Target] = ()
    optional: bool = False
    """Whether the program stays correct if the loops skip rows, or run twice."""
    roomy: bool = False
    """Whether it stays correct if they take the rows to be longer."""


def read(cell: str, _: Indices = ()) -> Lines:
    return [f"tally = (3 * tally + (int){cell}) % 1000003;"]


def write(cell: str, _: Indices = ()) -> Lines:
    return [f"{cell} = (2 * (int){cell} + 1) % {MODULUS};"]


def assign(variable: str, numbers: Indices) -> Lines:
    return [f"{variable} = {numbers[0]};"]


class Hazards:
    """Those of one function. They are few, because one that keeps an array hides the others."""

    def __init__(self, style: Style, choices: Choices, shape: Shape, log: list[str] | None) -> None:
        """Each hazard that is placed is described in `log`. Without a log there are none."""
        self.style, self.choices, self.shape = style, choices, shape
        self.log = [] if log is None else log
        self.places: set[str] = set()
        if log is not None:
            self.places.add(choices.pick("place", ["none", *PLACES]))
            self.places.add(choices.pick("second-place", ["none", *PLACES], 0.6))

    def note(self, place: str, deed: str, route: Route | str = "") -> None:
        self.style.define(TALLY)
        if (entry := f"{place}/{deed} {route}".strip()) not in self.log:
            self.log.append(entry)

    def host_route(self, place: str, *, calls_cuda: bool = False) -> Route:
        return Route.on_host(self.style, self.choices.within(place), calls_cuda=calls_cuda)

    def kernel_route(self, place: str) -> Route:
        return Route(self.style, self.choices.within(place), ["kernel"])

    def in_loops(self, place: Place, shape: Shape, loops: Callable[[Shape], Lines]) -> Lines:
        """Writes `loops(shape)`, with the place's hazard if it has one."""
        if place.name not in self.places:
            return loops(shape)
        deeds = ["touch"] * 8 * bool(place.targets) + ["flow", "bound"]
        if not shape.jagged and place.name not in ("release", "destroy"):
            deeds += ["width"] * 2
        if self.style.constants is not None:
            deeds += ["capacity"] * 3 * place.roomy + ["step"] * 2 * place.optional
        deed = self.choices.within(place.name).pick("deed", deeds)
        if deed == "touch":
            return self._touch(place, shape, loops)
        if deed == "flow":
            return self._respell(place, shape, loops)
        if deed in ("bound", "width"):
            return self._resize(place, deed, shape, loops)
        self.note(place.name, deed)
        if deed == "capacity":
            return loops(replace(shape, width=self._capacity()))
        head = f"for (int i = 0; i < {shape.extents[0]}; i += {self.style.constant('EVERY', 1, 2)})"
        return loops(replace(shape, outer_loop=lambda body: self.style.controlled(head, body)))

    def freed(self, row: str, release: Callable[[str], Lines]) -> Lines:
        """Frees one row, perhaps out of sight."""
        if "rows-freed" not in self.places:
            return release(row)
        route = self.host_route("rows-freed", calls_cuda=True)
        self.note("rows-freed", "free", route)
        subject = Subject.pointer(row, self.shape.pointer(1))
        return route.enclose(route.run(Deed(subject, lambda held, _: release(held))))

    def while_empty(self, table: str, filling: Lines) -> Lines:
        """Copies a table's address before `filling` gives it rows, and goes on with the copy."""
        if "table-made" not in self.places:
            return filling
        route = self.host_route("table-made")
        if route.carrier == "none":
            route.carrier = "alias"
        copy = route.carry(Subject.pointer(table, self.shape.pointer(self.shape.rank)))
        self.note("table-made", "copy", f"carrier={route.carrier}")
        return route.enclose([*filling, f"{table} = {copy.expression};"])

    def _touch(self, place: Place, shape: Shape, loops: Callable[[Shape], Lines]) -> Lines:
        choices, rank = self.choices.within(place.name), shape.rank
        target = place.targets[choices.pick("target", range(len(place.targets)), 0.3)]
        in_kernel = not target.on_host or (target.on_device and choices.chance("in-kernel"))
        route = self.kernel_route(place.name) if in_kernel else self.host_route(place.name)
        verbs = (
            ["write"] if in_kernel else ["write", "write", "read"] + ["renew"] * bool(target.renew)
        )
        verb = "read" if target.only == "before" else choices.pick("verb", verbs)
        side = target.only or choices.pick("side", ["before", "after", "both", "both"])
        which = "own" if target.only else choices.pick("row", ["own", "next", "first"], 0.2)

        def entry(array: str, numbers: Indices) -> str:
            return subscript(array, numbers[: rank - 1])

        deed = Deed(
            target.subject,
            read if verb == "read" else write,
            "int " if shape.member else self.shape.pointer(0),
            lambda array, numbers: f"{entry(array, numbers)}[0]{shape.member}",
        )
        if verb == "renew" and (renew := target.renew):
            deed = Deed(deed.subject, lambda e, at: renew(e, at[-1]), self.shape.pointer(1), entry)

        def touch(indices: Indices) -> Lines:
            self.note(place.name, verb + "-in-kernel" * in_kernel, route)
            first = {"own": indices[0], "next": f"(({indices[0]} + 1) % {shape.extents[0]})"}
            row = [first.get(which, "0"), *indices[1:]]
            lines = route.run(deed, [*row, shape.length(row)] if verb == "renew" else row)
            wait = self.style.wait() if in_kernel and target.managed else []
            return self._switchable(choices, lines + wait)

        def around(indices: Indices, call: Lines) -> Lines:
            before = touch(indices) if side != "after" else []
            return before + call + (touch(indices) if side != "before" else [])

        return route.enclose(loops(replace(shape, around_row=around)))

    def _switchable(self, choices: Choices, lines: Lines) -> Lines:
        """May leave `lines` to the build with other constants."""
        if self.style.constants is None or not choices.chance("switchable", 0.4):
            return lines
        switch = self.style.constant("EXTRA", 0, 1)
        if choices.chance("preprocessor"):
            return [f"#if {switch}", *lines, "#endif"]
        return self.style.braced(f"if ({switch})", lines)

    def _resize(
        self, place: Place, deed: str, shape: Shape, loops: Callable[[Shape], Lines]
    ) -> Lines:
        """A size is 1 when the loops start, and gets its true value inside them."""
        style, name = self.style, self.style.fresh(deed)
        home = self.choices.within(place.name).pick(
            "home", ["local", "global", "member", "managed"]
        )
        size = {"member": f"{name}.size", "managed": f"{name}[0]"}.get(home, name)
        route = self.kernel_route(place.name) if home == "managed" else self.host_route(place.name)
        value = shape.extents[0 if deed == "bound" else -1]

        def around(_: Indices, call: Lines) -> Lines:
            self.note(place.name, deed, route)
            lines = route.run(Deed(Subject.variable(size, "int "), assign, "int "), [value])
            return lines + style.wait() * (home == "managed") + call

        resized = replace(shape, around_row=around, width=size)
        if deed == "bound":
            resized = replace(
                resized, width="", outer_loop=lambda b: flow.loop(style, "for", size, b)
            )
        if home == "global":
            style.define(f"inline int {name};")
        declaration = {
            "local": [f"int {name} = 1;"],
            "global": [f"{name} = 1;"],
            "member": [f"struct {{ int size; }} {name} = {{1}};"],
            "managed": [
                f"int *{name};",
                f"cudaMallocManaged(&{name}, sizeof(int));",
                f"{size} = 1;",
            ],
        }[home]
        release = [f"cudaFree({name});"] * (home == "managed")
        return style.braced("", declaration + route.enclose(loops(resized)) + release)

    def _respell(self, place: Place, shape: Shape, loops: Callable[[Shape], Lines]) -> Lines:
        choices, style = self.choices.within(place.name), self.style
        kind = choices.pick("loop", flow.WHOLE_LOOPS + flow.PARTIAL_LOOPS * 2 * place.optional)
        around = choices.pick("around", flow.SURROUNDINGS + ["goto-back"] * place.optional, 0.4)
        self.note(place.name, "flow", f"loop={kind} around={around}")
        count = shape.extents[0]
        respelled = replace(shape, outer_loop=lambda body: flow.loop(style, kind, count, body))
        return flow.surround(style, around, loops(respelled))

    def _capacity(self) -> str:
        """A macro that has the value of the row length in the build that the tool sees."""
        length = self.shape.extents[-1]
        seen, other = (self.style.constants or {})[length]
        return self.style.constant(f"MAX_{length}", seen, int(other) + 3)
