"""Which combination of levels each row of a grid stands for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Self, TypeAlias

import numpy as np

from rmodels.core.records import Record
from rmodels.errors import ArgumentError, suggestion
from rmodels.language.digits import number_as_text
from rmodels.numerics import Booleans, Integers

Names: TypeAlias = str | Sequence[str]


def listed(names: Names | None) -> list[str]:
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def text_levels(levels: Iterable[str]) -> np.ndarray:
    return np.array(list(levels), dtype=object)


class Combinations(Record):
    levels: dict[str, np.ndarray]
    """Of each variable: numbers, or text in an array of objects."""
    codes: dict[str, Integers]
    count: int

    @classmethod
    def crossing(cls, levels: Mapping[str, np.ndarray]) -> Self:
        """All combinations, with the first variable varying fastest."""
        sizes = [len(each) for each in levels.values()]
        codes = np.unravel_index(np.arange(math.prod(sizes)), sizes, order="F") if sizes else ()
        return cls(levels=dict(levels), codes=dict(zip(levels, codes)), count=math.prod(sizes))

    def known(self, names: Names | None) -> list[str]:
        for name in listed(names):
            if name not in self.levels:
                hint = suggestion(name, self.levels) or f"; it has {', '.join(self.levels)}"
                raise ArgumentError(f"No variable named {name} in the reference grid{hint}")
        return listed(names)

    def varying(self) -> list[str]:
        return [name for name, levels in self.levels.items() if len(levels) > 1]

    def column(self, name: str) -> np.ndarray:
        return self.levels[name][self.codes[name]]

    def texts(self, name: str) -> list[str]:
        return [each if isinstance(each, str) else number_as_text(each) for each in self.column(name).tolist()]

    def keys(self, names: Sequence[str]) -> Integers:
        """For each row, its place in the crossing of these variables."""
        keys = np.zeros(self.count, np.intp)
        for name in reversed(names):
            keys = keys * len(self.levels[name]) + self.codes[name]
        return keys

    def groups(self, names: Sequence[str]) -> list[Integers]:
        """The rows of each combination of these variables."""
        keys = self.keys(names)
        order = np.argsort(keys, kind="stable")
        return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)

    def take(self, rows: Integers | Booleans, names: Sequence[str] | None = None) -> Self:
        names = list(self.levels) if names is None else names
        return self.replace(
            levels={name: self.levels[name] for name in names},
            codes={name: self.codes[name][rows] for name in names},
            count=len(np.arange(self.count)[rows]),
        )

    def beside(self, other: "Combinations") -> Self:
        return self.replace(levels=self.levels | other.levels, codes=self.codes | other.codes)

    def within(self, slower: "Combinations") -> Self:
        """All of these rows for each row of `slower`."""
        outer, inner = np.divmod(np.arange(self.count * slower.count), self.count)
        return self.take(inner).beside(slower.take(outer))
