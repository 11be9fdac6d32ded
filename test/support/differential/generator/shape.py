"""The element type and extents of an array, as C++ expressions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Lines = list[str]
Indices = Sequence[str]

MODULUS = 97
"""Every value is a whole number below this, so that each element type holds it exactly."""
INDEX_NAMES = ("i", "j", "k", "l")
EXTENT_PARAMETERS = ("n", "m", "p", "q")


def subscript(array: str, indices: Indices) -> str:
    return array + "".join(f"[{index}]" for index in indices)


@dataclass(frozen=True)
class Shape:
    element: str
    extents: tuple[str, ...]
    member: str = ""
    """What follows an element to give its number, when the element is a struct."""
    jagged: bool = False
    constant: bool = False
    """Whether the extents are constant expressions."""
    width: str = ""
    """If given, stands for the length of a row inside loops over the rows."""
    outer_loop: Callable[[Lines], Lines] | None = None
    """If given, spells the loops over the first index."""
    around_row: Callable[[Indices, Lines], Lines] | None = None
    """If given, adds to the body of each loop over the rows."""

    @property
    def rank(self) -> int:
        return len(self.extents)

    @property
    def cells(self) -> str:
        return " * ".join(self.extents)

    def pointer(self, depth: int) -> str:
        """The type with `depth` stars, ready for a name to follow."""
        return f"{self.element} {'*' * depth}"

    def length(self, outer: Indices) -> str:
        """The number of entries in the table or row that `outer` selects."""
        if self.width and len(outer) == self.rank - 1:
            return self.width
        if self.jagged and len(outer) == self.rank - 1:
            return f"(1 + {outer[0]} % {self.extents[-1]})"
        return self.extents[len(outer)]

    def entry(self, outer: Indices) -> str:
        """The type of those entries."""
        return self.pointer(self.rank - 1 - len(outer)).strip()

    def offset(self, indices: Indices) -> str:
        """The row-major position of the cell, or of the first cell below fewer indices."""
        position = indices[0]
        for level, extent in enumerate(self.extents[1:], 1):
            position = f"({position})" if "+" in position else position
            position += f" * {extent}" + (f" + {indices[level]}" if level < len(indices) else "")
        return position
