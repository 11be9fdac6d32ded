"""The routes by which code reaches a variable or an array.

A route has three independent parts. A carrier holds the pointer, a caller runs the code, and an
accessor finds the cell. Each part's first option is to do without it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from differential.generator.choices import Choices
from differential.generator.shape import Indices, Lines
from differential.generator.style import Style

CARRIERS: dict[str, tuple[Lines, str]] = {
    "alias": (["{kind}{name} = {handle};"], "{name}"),
    "conditional": (['{kind}{name} = atoi("1") ? {handle} : nullptr;'], "{name}"),
    "vector": (["std::vector<{kind}> {name};", "{name}.push_back({handle});"], "{name}[0]"),
    "pair": (["auto {name} = std::make_pair(0, {handle});"], "{name}.second"),
    "array": (["{kind}{name}[2] = {{nullptr, {handle}}};"], "{name}[1]"),
    "struct-copy": (["{box} {name}a = {{{handle}}};", "{box} {name} = {name}a;"], "{name}.held"),
    "struct-in-list": (
        ["{box} {name}a = {{{handle}}};", "std::list<{box}> {name};", "{name}.push_back({name}a);"],
        "{name}.front().held",
    ),
    "struct-bytes": (
        ["{box} {name}a = {{{handle}}}, {name};", "memcpy(&{name}, &{name}a, sizeof {name});"],
        "{name}.held",
    ),
    "void": (["void *{name} = {handle};"], "(({kind}){name})"),
    "integer": (["size_t {name} = (size_t){handle};"], "(({kind}){name})"),
    "global": (["{name} = {handle};"], "{name}"),
}
"""Statements that store a pointer, and the expression that gets it back."""

JOB_CALLERS: dict[str, Lines] = {
    "functor": ["{job}(0);"],
    "algorithm": ["int once[1] = {{0}};", "std::for_each(once, once + 1, {job});"],
    "c-callback": ['if (!bsearch(&{job}, "", 1, 1, {Job}::compare)) abort();'],
    "destructor": ["{Job}::Guard guard = {{&{job}}};"],
    "std::thread": ["std::thread({job}, 0).join();"],
    "pthread": [
        "pthread_t thread;",
        "pthread_create(&thread, nullptr, {Job}::start, &{job});",
        "pthread_join(thread, nullptr);",
    ],
    "waiting-thread": ["sem_post(&{job}.go);", "sem_wait(&{job}.done);"],
    "stream-callback": ["cudaLaunchHostFunc(0, {Job}::call, &{job});", "cudaStreamSynchronize(0);"],
}
"""Statements that have a function object called once."""

JOB_MEMBERS: dict[str, Lines] = {
    "c-callback": [
        "static int compare(const void *job, const void *) { (*(@ *)job)(0); return 0; }"
    ],
    "destructor": ["struct Guard { @ *job; ~Guard() { (*job)(0); } };"],
    "pthread": ["static void *start(void *job) { (*(@ *)job)(0); return nullptr; }"],
    "waiting-thread": [
        "sem_t go, done;",
        "bool over;",
        "static void *serve(void *untyped) {",
        "  @ &job = *(@ *)untyped;",
        "  while (sem_wait(&job.go) == 0 && !job.over) { job(0); sem_post(&job.done); }",
        "  return nullptr;",
        "}",
    ],
    "stream-callback": ["static void call(void *job) { (*(@ *)job)(0); }"],
}
HOST_CALLERS = ["function", "function-pointer", "lambda", "std::function", "virtual", *JOB_CALLERS]
ACCESSORS = ["none", "reference", "pointer", "function", "operator", "lambda", "punned"]


@dataclass(frozen=True)
class Subject:
    """What a deed works on, and the pointer that other code is given to reach it."""

    expression: str
    handle: str
    kind: str
    """The type of the handle, ready for a name to follow."""

    @staticmethod
    def pointer(expression: str, kind: str) -> "Subject":
        return Subject(expression, expression, kind)

    @staticmethod
    def variable(expression: str, kind: str) -> "Subject":
        return Subject(expression, f"&{expression}", f"{kind}*")

    def through(self, handle: str) -> "Subject":
        expression = handle if self.expression == self.handle else f"(*{handle})"
        return Subject(expression, handle, self.kind)


Body = Callable[[Subject, Indices], Lines]
"""Statements, given how to spell the subject and the deed's numbers."""


@dataclass(frozen=True)
class Deed:
    """Finds an lvalue in a subject and acts on it. Both steps may use a list of integers."""

    subject: Subject
    act: Callable[[str, Indices], Lines]
    kind: str = ""
    """The type of the lvalue. If empty, the deed only needs the subject's value."""
    locate: Callable[[str, Indices], str] = lambda subject, _: subject


def names_for(numbers: Indices) -> Lines:
    return [f"at{position}" for position in range(len(numbers))]


def parameters_for(numbers: Indices, *leading: str) -> str:
    return ", ".join([*leading, *(f"int {name}" for name in names_for(numbers))])


class Route:
    """Collects what its deeds need first, which so can stand far from them, outside a loop."""

    def __init__(self, style: Style, choices: Choices, callers: Lines) -> None:
        self.style = style
        self.carrier = choices.pick("carrier", ["none", "reference", *CARRIERS], 0.55)
        self.caller = choices.pick("caller", callers, 0.35)
        self.accessor = choices.pick("accessor", ACCESSORS, 0.1 if self.caller == "none" else 0.7)
        self.set_up: Lines = []
        self.clean_up: Lines = []

    @staticmethod
    def on_host(style: Style, choices: Choices, *, calls_cuda: bool = False) -> "Route":
        callers = [c for c in HOST_CALLERS if not (calls_cuda and c == "stream-callback")]
        return Route(style, choices, ["none", *callers])

    def __str__(self) -> str:
        parts = {"carrier": self.carrier, "caller": self.caller, "accessor": self.accessor}
        return " ".join(f"{part}={name}" for part, name in parts.items() if name != "none")

    def enclose(self, lines: Lines) -> Lines:
        """Puts the set-up and clean-up so far around `lines`."""
        set_up, clean_up, self.set_up, self.clean_up = self.set_up, self.clean_up, [], []
        return self.style.braced("", set_up + lines + clean_up) if set_up else lines

    def carry(self, subject: Subject) -> Subject:
        if self.carrier == "none":
            return subject
        name, box = self.style.fresh("kept"), self.style.fresh("Box")
        if self.carrier == "reference":
            self.set_up.append(f"auto &{name} = {subject.expression};")
            is_pointer = subject.expression == subject.handle
            return replace(subject, expression=name, handle=name if is_pointer else f"&{name}")
        if self.carrier.startswith("struct"):
            self.style.define(f"struct {box} {{ {subject.kind}held; }};")
        if self.carrier == "global":
            self.style.define(f"inline {subject.kind}{name};")
        store, load = CARRIERS[self.carrier]
        words = {"name": name, "box": box, "kind": subject.kind, "handle": subject.handle}
        self.set_up += [line.format(**words) for line in store]
        return subject.through(load.format(**words))

    def run(self, deed: Deed, numbers: Indices = ()) -> Lines:
        subject = self.carry(deed.subject)
        if self.caller == "none":
            needs, lines = self._access(deed, subject, numbers)
            self.set_up += needs
            return lines

        def body(inner: Subject, names: Indices) -> Lines:
            needs, lines = self._access(deed, inner, names)
            return needs + lines

        if self.caller in JOB_CALLERS:
            return self._call_job(body, subject, numbers)
        if self.caller in ("lambda", "std::function"):
            return self._call_lambda(body, subject, numbers)
        if self.caller == "virtual":
            return self._call_virtual(body, subject, numbers)
        return self._call_function(body, subject, numbers)

    def _access(self, deed: Deed, subject: Subject, numbers: Indices) -> tuple[Lines, Lines]:
        """What the accessor needs first, and the statements of the deed."""
        style, kind, name = self.style, deed.kind, self.style.fresh("cell")
        cell, names = deed.locate(subject.expression, numbers), names_for(numbers)
        if self.accessor == "none" or not kind:
            return [], deed.act(cell, numbers)
        if self.accessor == "reference":
            return [], style.braced("", [f"{kind}&{name} = {cell};", *deed.act(name, numbers)])
        if self.accessor == "pointer":
            lines = [f"{kind}*{name} = &{cell};", *deed.act(f"(*{name})", numbers)]
            return [], style.braced("", lines)
        if self.accessor == "punned":
            each = f"for (size_t b = 0; b < sizeof {name}; b++)"
            lines = [f"{kind}{name};", f"unsigned char *bytes = (unsigned char *)&{cell};"]
            lines += [f"{each} ((unsigned char *)&{name})[b] = bytes[b];", *deed.act(name, numbers)]
            return [], style.braced(
                "", [*lines, f"{each} bytes[b] = ((unsigned char *)&{name})[b];"]
            )

        space = "__device__ " * (self.caller == "kernel")
        found = f"{{ return {deed.locate(subject.through('held').expression, names)}; }}"
        held, parameters, needs = f"{subject.kind}held", parameters_for(numbers), []
        if self.accessor == "function":
            style.define(f"inline {space}{kind}&{name}({parameters_for(numbers, held)}) {found}")
            return [], deed.act(f"{name}({', '.join([subject.handle, *numbers])})", numbers)
        if self.accessor == "operator":
            view = style.fresh("View")
            method = f"{space}{kind}&operator()({parameters}) {found}"
            style.define(f"struct {view} {{ {held}; {method} }};")
            needs = [f"{view} {name} = {{{subject.handle}}};"]
        else:
            captured = deed.locate(subject.expression, names)
            needs = [f"auto {name} = [&]({parameters}) -> {kind}& {{ return {captured}; }};"]
        return needs, deed.act(f"{name}({', '.join(numbers)})", numbers)

    def _call_function(self, body: Body, subject: Subject, numbers: Indices) -> Lines:
        name = self.style.fresh("visit")
        parameters = parameters_for(numbers, f"{subject.kind}given")
        head = "static __global__" if self.caller == "kernel" else "inline"
        lines = body(subject.through("given"), names_for(numbers))
        self.style.wrapped(f"{head} void {name}({parameters})", lines)
        if self.caller == "function-pointer":
            self.set_up.append(f"void (*{name}Now)({parameters}) = {name};")
            name += "Now"
        launch = "<<<1, 1>>>" * (self.caller == "kernel")
        return [f"{name}{launch}({', '.join([subject.handle, *numbers])});"]

    def _call_lambda(self, body: Body, subject: Subject, numbers: Indices) -> Lines:
        name, parameters = self.style.fresh("visit"), parameters_for(numbers)
        kind = "auto" if self.caller == "lambda" else f"std::function<void({parameters})>"
        lines = body(subject, names_for(numbers))
        self.set_up += self.style.braced(f"{kind} {name} = [&]({parameters})", lines)
        self.set_up[-1] += ";"
        return [f"{name}({', '.join(numbers)});"]

    def _call_virtual(self, body: Body, subject: Subject, numbers: Indices) -> Lines:
        style, head = self.style, f"void run({parameters_for(numbers)})"
        base, name = style.fresh("Visitor"), style.fresh("visitor")
        style.define(f"struct {base} {{ virtual {head} {{}} }};")
        method = style.braced(f"{head} override", body(subject.through("own"), names_for(numbers)))
        style.define_struct(f"Real{base} : {base}", [f"{subject.kind}own;", *method])
        self.set_up += [f"Real{base} {name}a;", f"{name}a.own = {subject.handle};"]
        self.set_up.append(f"{base} *{name} = &{name}a;")
        return [f"{name}->run({', '.join(numbers)});"]

    def _call_job(self, body: Body, subject: Subject, numbers: Indices) -> Lines:
        style, names = self.style, names_for(numbers)
        kind, job = style.fresh("Job"), style.fresh("job")
        members = [f"{subject.kind}own;", *(f"int {name};" for name in names)]
        members += style.braced("void operator()(int) const", body(subject.through("own"), names))
        members += [line.replace("@", kind) for line in JOB_MEMBERS.get(self.caller, [])]
        style.define_struct(kind, members)
        self.set_up.append(f"{kind} {job} = {{{subject.handle}}};")
        if self.caller == "waiting-thread":
            self.set_up += [f"sem_init(&{job}.go, 0, 0);", f"sem_init(&{job}.done, 0, 0);"]
            self.set_up.append(f"pthread_t {job}Thread;")
            self.set_up.append(f"pthread_create(&{job}Thread, nullptr, {kind}::serve, &{job});")
            self.clean_up += [f"{job}.over = true;", f"sem_post(&{job}.go);"]
            self.clean_up.append(f"pthread_join({job}Thread, nullptr);")
        lines = [f"{job}.{name} = {number};" for name, number in zip(names, numbers, strict=True)]
        call = [line.format(job=job, Job=kind) for line in JOB_CALLERS[self.caller]]
        return lines + style.braced("", call)
