"""The random decisions behind one program."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Choices:
    """Each decision depends only on the seed and on its name, and its first option is the plainest.

    So a failing program shrinks by forcing decisions to be plain, and stays correct as it does.
    """

    seed: int
    free: frozenset[str] | None = None
    """If given, every other decision is plain."""
    scope: str = ""
    calm: float = 0.0
    """The share of decisions that are plain whatever their own odds."""
    varied: dict[str, str] = field(default_factory=dict)
    """The decisions made so far that did not take their first option."""

    def within(self, scope: str) -> "Choices":
        return replace(self, scope=f"{self.scope}{scope}.")

    def with_calm(self, calm: float) -> "Choices":
        return replace(self, calm=calm)

    def pick(self, name: str, options: Sequence[T], plain_share: float = 0.0) -> T:
        """Takes the first option in `plain_share` of all programs, and any option in the rest."""
        name = self.scope + name
        dice = random.Random(f"{self.seed} {name}")
        if self.free is not None and name not in self.free:
            return options[0]
        if dice.random() < plain_share or (self.calm and dice.random() < self.calm):
            return options[0]
        option = dice.choice(options)
        if option != options[0]:
            self.varied[name] = getattr(option, "__name__", str(option))
        return option

    def chance(self, name: str, probability: float = 0.5) -> bool:
        return self.pick(name, [False, True], 1 - 2 * probability)
