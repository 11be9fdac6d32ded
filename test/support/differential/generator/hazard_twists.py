"""Twists that reach an array by a route, and launches that only an implicit wait follows."""

from collections.abc import Callable

from differential.generator.device import Device
from differential.generator.device_blocks import Flat
from differential.generator.device_rows import ManagedRows, StagedRows
from differential.generator.hazards import Place, assign, read, write
from differential.generator.program import Scope
from differential.generator.routes import Deed, Subject
from differential.generator.shape import MODULUS, Indices, Lines, Shape, subscript
from differential.generator.twists import Stage

PLACE = "between-kernels"
WIDE_VIEWS = {
    "cast": "*({wide} *){row}",
    "first-cell": "*({wide} *)&{row}[0]",
    "reference": "reinterpret_cast<{wide} &>({row}[0])",
    "void": "*({wide} *)untyped({row})",
    "integer": "*({wide} *)(size_t){row}",
    "device-pass": "*({wide} *){row}",
}
FALSE_WAITS: dict[str, Lines] = {
    "none": [],
    "device-copy": ["cudaMemcpy(spare, spare + 1, sizeof(int), cudaMemcpyDeviceToDevice);"],
    "memset": ["cudaMemset(spare, 0, sizeof(int));"],
    "async-copy": ["cudaMemcpyAsync(spare, spare + 1, sizeof(int), cudaMemcpyDefault, 0);"],
    "branch": ['if (atoi("0")) cudaDeviceSynchronize();'],
    "switch": ['switch (atoi("0")) { case 1: cudaDeviceSynchronize(); }'],
    "empty-loop": ['for (int w = 0; w < atoi("0"); w++) cudaDeviceSynchronize();'],
    "short-circuit": ['if (atoi("0") && cudaDeviceSynchronize()) abort();'],
    "goto": ['if (atoi("1")) goto @;', "cudaDeviceSynchronize();", "@:;"],
    "uncalled-lambda": ["auto wait = [] { cudaDeviceSynchronize(); };", "(void)wait;"],
}


def table_of(device: Device) -> Subject:
    return Subject.pointer(device.table.expression, device.shape.pointer(device.table.depth))


def alias_kernel_arguments(stage: Stage) -> Lines:
    """The kernel reads through one argument what it has just written through the other."""
    scope, device = stage.scope, stage.first
    shape, route = scope.shape, scope.hazards.host_route(PLACE)
    source, cell = table_of(device), stage.corner("in")
    has_rows = isinstance(device, (ManagedRows, StagedRows))
    if has_rows and scope.hazards.choices.chance("row-as-alias", 0.4):
        row = subscript(device.expressions[-1], ["0"] * (shape.rank - 1))
        source, cell = Subject.pointer(row, shape.pointer(1)), f"in[0]{shape.member}"
    out, name = stage.corner("out"), scope.style.fresh("overlap")
    body = [f"{out} = ((int){cell} + 1) % {MODULUS};"]
    body.append(f"{stage.corner('out', 'n - 1')} = (2 * (int){cell} + 1) % {MODULUS};")
    scope.program.add(
        f"__global__ void {name}({table_of(device).kind}out, {source.kind}in, int n)", body
    )
    scope.hazards.note(PLACE, "alias", f"carrier={route.carrier}")
    arguments = [device.table.expression, route.carry(source).expression, shape.extents[0]]
    if scope.hazards.choices.chance("both-in-one-struct", 0.4):
        members = [f"{table_of(device).kind}out;", f"{source.kind}in;"]
        scope.style.define_struct(f"{name}Pair", members)
        route.set_up.append(f"{name}Pair both = {{{arguments[0]}, {arguments[1]}}};")
        arguments[:2] = ["both.out", "both.in"]
    return route.enclose([f"{name}<<<1, 1>>>({', '.join(arguments)});", *scope.style.wait()])


def move_wide_vectors(stage: Stage) -> Lines:
    """Relies on the alignment of rows that are allocations of their own."""
    scope, shape = stage.scope, stage.scope.shape
    if isinstance(stage.first, Flat) or shape.jagged or shape.member:
        return []
    wide = scope.hazards.choices.pick("wide", ["uint4", "uint2", "unsigned long long"])
    form = scope.hazards.choices.pick("wide-view", list(WIDE_VIEWS))
    if form == "void":
        scope.style.define("inline __device__ void *untyped(void *row) { return row; }")
    scope.hazards.note(PLACE, "wide", f"view={form}")
    to, source = (
        WIDE_VIEWS[form].format(wide=wide, row=subscript("a", [row, *["0"] * (shape.rank - 2)]))
        for row in ("r - 1", "r")
    )
    body = [f"for (int r = 1; r < n; r++) {to} = {source};"]
    if form == "device-pass":
        body = ["#ifdef __CUDA_ARCH__", *body, "#endif"]
    fits = f"if ({shape.extents[-1]} * sizeof({shape.element}) >= sizeof({wide}))"
    return scope.style.braced(fits, stage.on_one_thread("Wide", body))


def upload_one_variable_to_each_row(stage: Stage) -> Lines:
    scope, shape = stage.scope, stage.scope.shape
    if stage.first.managed:
        return []
    route = scope.hazards.host_route(PLACE)
    scope.hazards.note(PLACE, "reused-source", route)
    deed = Deed(
        Subject.variable("one", shape.pointer(0)),
        assign,
        "int " if shape.member else shape.pointer(0),
        lambda one, _: one + shape.member,
    )

    def copy(indices: Indices, row: str) -> Lines:
        upload = scope.style.copy(row, "&one", "1", shape.element, "up")
        return route.run(deed, [f"{indices[0]} + 1"]) + upload

    lines = route.enclose(stage.first.each_row(copy))
    return scope.style.braced("", [f"{shape.element} one = {{}};", *lines])


def touch_between_kernels(stage: Stage) -> Lines:
    """A sweep over the rows that does nothing but its hazard, and then an upload."""
    scope, device = stage.scope, stage.first
    place = Place(PLACE, [stage.host.target(), *device.targets(device.table.expression)])

    def sweep(shape: Shape) -> Lines:
        return scope.style.nest(shape, shape.rank - 1, lambda _: ["tally++;"])

    lines = scope.hazards.in_loops(place, scope.shape, sweep)
    return lines + stage.second.transfer(stage.host, "up")


def observe_the_table(stage: Stage) -> Lines:
    """Prints what differs between a pointer and a view."""
    scope, table = stage.scope, table_of(stage.first)
    form = scope.hazards.choices.pick("observation", ["trait", "size", "overload"])
    scope.hazards.note(PLACE, "identity", f"by={form}")
    name = scope.style.fresh("observe")
    definition, value = {
        "trait": ("template <class U> int @(U) { return std::is_pointer<U>::value; }", "@({})"),
        "size": (f"struct @ {{ {table.kind}cells; int n; }};", "(int)sizeof(@{{{}, 1}})"),
        "overload": (
            "template <class U> int @(U *) { return 1; }\ninline int @(...) { return 2; }",
            "@({})",
        ),
    }[form]
    scope.style.define(definition.replace("@", name))
    return [f'printf("%d\\n", {value.replace("@", name).format(table.expression)});']


def share_a_helper_with_listed_rows(stage: Stage) -> Lines:
    """A table whose initializer lists named arrays meets a managed table."""
    scope, shape = stage.scope, stage.scope.shape
    if not stage.first.managed or shape.rank != 2:
        return []
    scope.hazards.note(PLACE, "listed-rows")
    name = scope.style.fresh("peek")
    scope.style.wrapped(f"inline void {name}({shape.pointer(2)}a)", read(stage.corner("a")))
    lines = [f"{shape.element} top[2] = {{}}, bottom[2] = {{}};"]
    lines += [f"{shape.pointer(1)}listed[2] = {{top, bottom}};", *write(f"top[0]{shape.member}")]
    return scope.style.braced(
        "", [*lines, f"{name}(listed);", f"{name}({stage.first.table.expression});"]
    )


def upload_behind_a_halo(stage: Stage) -> Lines:
    scope, shape = stage.scope, stage.scope.shape
    if scope.style.constants is None or stage.first.managed:
        return []
    scope.hazards.note(PLACE, "halo")
    halo = scope.style.constant("HALO", 0, 1)

    def copy(indices: Indices, row: str) -> Lines:
        count, source = f"({shape.length(indices)} - {halo})", stage.host.row(indices)
        return scope.style.copy(f"{row} + {halo}", source, count, shape.element, "up")

    return stage.first.each_row(copy)


HAZARD_TWISTS: list[Callable[[Stage], Lines]] = [
    *[alias_kernel_arguments, move_wide_vectors, upload_one_variable_to_each_row] * 2,
    touch_between_kernels,
    observe_the_table,
    share_a_helper_with_listed_rows,
    upload_behind_a_halo,
]


def hazard_twist(stage: Stage) -> Lines:
    if PLACE not in stage.scope.hazards.places or stage.first.table.depth == 1:
        return []
    return stage.scope.hazards.choices.pick("hazard-twist", HAZARD_TWISTS)(stage)


def awaited_by(scope: Scope, device: Device, step: str, waiter: Lines) -> Lines:
    """Launches a kernel before `waiter` and reads its result afterwards, with no other wait."""
    hazards, style, shape = scope.hazards, scope.style, scope.shape
    steps = ["download", "release"] + ["read-back"] * 2 * isinstance(device, StagedRows)
    if "launched" not in hazards.places or device.managed or device.table.depth == 1:
        return waiter
    if step != hazards.choices.pick("waiter", steps):
        return waiter
    if step == "read-back":
        table, staging = device.expressions
        waiter = style.copy(f"&{staging}[0]", table, shape.length([]), shape.entry([]), "down")

    route, name = hazards.host_route("launched"), style.fresh("report")
    false_wait = hazards.choices.pick("false-wait", list(FALSE_WAITS))
    hazards.note("launched", step, f"false-wait={false_wait} {route}")
    corner = subscript("a", ["0"] * shape.rank) + shape.member
    head = f"__global__ void {name}({table_of(device).kind}a, int *result)"
    scope.program.add(head, [f"*result = 1 + (int){corner};"])

    lines = [f"{name}<<<1, 1>>>({device.table.expression}, result);"]
    lines += [line.replace("@", f"{name}Past") for line in FALSE_WAITS[false_wait]]
    lines += waiter + route.run(Deed(Subject.variable("result[0]", "int "), read, "int "))
    set_up = ["int *result, *spare;", "cudaMallocManaged(&result, sizeof(int));", "*result = 0;"]
    set_up += ["cudaMalloc(&spare, 2 * sizeof(int));", "cudaMemset(spare, 0, 2 * sizeof(int));"]
    return style.braced(
        "", [*set_up, *route.enclose(lines), "cudaFree(result);", "cudaFree(spare);"]
    )
