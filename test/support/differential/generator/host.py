"""The ways to keep an array on the host."""

from collections.abc import Callable
from dataclasses import replace

from differential.generator.hazards import Place, Target
from differential.generator.program import Pointer, Scope
from differential.generator.routes import Subject
from differential.generator.shape import Indices, Lines, Shape, subscript
from differential.generator.style import Style

RowAction = Callable[[Indices, str], Lines]
"""Statements for one row, given its indices and a pointer to it."""
Allocator = Callable[[str, str, str], Lines]
"""Statements that make a target point at a count of entries of a type."""


def allocate_tree(
    style: Style,
    shape: Shape,
    table: str,
    allocate: Allocator,
    per_row: RowAction | None = None,
    outer: Indices = (),
    filling: Callable[[str, Lines], Lines] = lambda _, lines: lines,
) -> Lines:
    """Allocates a table that the host can write, and every table and row below it.

    `filling` may add to the statements that fill the top table.
    """

    def level(at: Indices) -> Lines:
        target = subscript(table, at)
        lines = allocate(target, shape.length(at), shape.entry(at))
        if len(at) < shape.rank - 1:
            below = style.below(shape, at, level)
            return lines + (below if at else filling(table, below))
        return lines + (per_row(at, target) if per_row else [])

    return level(outer)


def release_tree(scope: Scope, shape: Shape, table: str, release: Callable[[str], Lines]) -> Lines:
    def level(outer: Indices) -> Lines:
        if len(outer) == shape.rank - 1:
            return scope.hazards.freed(subscript(table, outer), release)
        return scope.style.below(shape, outer, level) + release(subscript(table, outer))

    return level([])


class Host:
    """A plain multi-dimensional array. The other kinds override what differs."""

    def __init__(self, scope: Scope, name: str) -> None:
        self.scope, self.style, self.shape = scope, scope.style, scope.shape
        self.array = self.declare(name)

    def declare(self, name: str) -> str:
        return self.scope.declare(self.shape.pointer(0), name, subscript("", self.shape.extents))

    def target(self, array: str = "") -> Target:
        """For hazards. `array` is its name in a helper."""
        name = f"Cells{self.scope.tag}"
        self.style.define(f"typedef {self.shape.pointer(0)}{subscript(name, self.shape.extents)};")
        return Target(Subject.variable(array or self.array, f"{name} "))

    def allocate(self, per_row: RowAction | None) -> Lines:
        return self.each_row(per_row) if per_row else []

    def release(self) -> Lines:
        return []

    def row(self, indices: Indices) -> str:
        return subscript(self.array, indices)

    def each_row(self, action: RowAction) -> Lines:
        return self.style.nest(self.shape, self.shape.rank - 1, lambda i: action(i, self.row(i)))

    def contiguous(self) -> str | None:
        """A pointer to all the cells, if they lie in one block."""
        return f"&{subscript(self.array, ['0'] * self.shape.rank)}"


class NestedVectors(Host):
    @property
    def kind(self) -> str:
        return f"{'std::vector<' * self.shape.rank}{self.shape.element}{'>' * self.shape.rank} "

    def declare(self, name: str) -> str:
        return self.scope.declare(self.kind, name)

    def target(self, array: str = "") -> Target:
        return Target(Subject.variable(array or self.array, self.kind))

    def allocate(self, per_row: RowAction | None) -> Lines:
        def resize(target: str, count: str, _entry: str) -> Lines:
            return [f"{target}.resize({count});"]

        lines = allocate_tree(self.style, self.shape, self.array, resize)
        return lines + super().allocate(per_row)

    def row(self, indices: Indices) -> str:
        form = self.scope.choices.pick("vector-row", ["{}.data()", "&{}[0]"])
        return form.format(super().row(indices))

    def contiguous(self) -> str | None:
        return None


class HeapRows(Host):
    def declare(self, name: str) -> str:
        return self.scope.declare(self.shape.pointer(self.shape.rank), name)

    @property
    def pointers(self) -> list[Pointer]:
        return [Pointer(self.array, self.shape.rank, "a")]

    def target(self, array: str = "") -> Target:
        def renew(row: str, length: str) -> Lines:
            element = self.shape.element
            lines = self.release_block(row) + self.allocate_block(row, length, element)
            return [*lines, f"memset({row}, 0, {self.style.size(length, element)});"]

        subject = Subject.pointer(array or self.array, self.shape.pointer(self.shape.rank))
        return Target(subject, renew=renew if type(self) is HeapRows else None)

    def allocate_block(self, target: str, count: str, entry: str) -> Lines:
        return [f"{target} = {self.style.heap_block(count, entry)};"]

    def release_block(self, block: str) -> Lines:
        return self.style.heap_release(block)

    def allocate(self, per_row: RowAction | None) -> Lines:
        def tree(shape: Shape, table: str, fused: RowAction | None = None) -> Lines:
            def loops(inner: Shape) -> Lines:
                allocate, filling = self.allocate_block, self.scope.hazards.while_empty
                return allocate_tree(self.style, inner, table, allocate, fused, filling=filling)

            return self.scope.hazards.in_loops(Place("create", roomy=True), shape, loops)

        if self.scope.choices.chance("fill-while-allocating", 0.3):
            return tree(self.shape, self.array, per_row)
        lines = self.scope.step("create", self.pointers, tree, assigns=True)
        return lines + super().allocate(per_row)

    def release(self) -> Lines:
        def tree(shape: Shape, table: str) -> Lines:
            return self.scope.hazards.in_loops(
                Place("destroy", [replace(self.target(table), only="before")]),
                shape,
                lambda inner: release_tree(self.scope, inner, table, self.release_block),
            )

        return self.scope.step("destroy", self.pointers, tree)

    def contiguous(self) -> str | None:
        return None


class PinnedRows(HeapRows):
    def allocate_block(self, target: str, count: str, entry: str) -> Lines:
        return self.style.cuda_allocate("cudaMallocHost", target, count, entry)

    def release_block(self, block: str) -> Lines:
        return self.style.checked(f"cudaFreeHost({block})")


class HeapBlock(HeapRows):
    """A matrix whose first row owns all the cells."""

    def allocate(self, per_row: RowAction | None) -> Lines:
        def matrix(shape: Shape, table: str) -> Lines:
            def point(row: Indices) -> Lines:
                return [f"{subscript(table, row)} = {table}[0] + {shape.offset(row)};"]

            return [
                *self.allocate_block(table, shape.length([]), shape.entry([])),
                *self.allocate_block(f"{table}[0]", shape.cells, shape.element),
                *self.style.below(shape, [], point),
            ]

        lines = self.scope.step("create", self.pointers, matrix, assigns=True)
        return lines + Host.allocate(self, per_row)

    def release(self) -> Lines:
        return self.release_block(f"{self.array}[0]") + self.release_block(self.array)

    def contiguous(self) -> str | None:
        return f"{self.array}[0]"


def choose_host(scope: Scope) -> type[Host]:
    kinds: list[type[Host]] = [HeapRows, NestedVectors, PinnedRows]
    kinds += [HeapBlock] * (scope.shape.rank == 2) + [Host] * scope.shape.constant
    return scope.choices.pick("host", kinds, 0.4)
