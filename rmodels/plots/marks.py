"""What the plots of Fox and Weisberg's (2019) Companion share: a grid, labels on extreme points, and bands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rmodels.core.arguments import check_count, check_number
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats, Integers
from rmodels.plots.device import own_grid, par
from rmodels.plots.panel import draw_text, scatter
from rmodels.plots.style import Axes, Style, colour, each
from rmodels.printing.containers import Array, NamedVector

Settings: TypeAlias = bool | Mapping[str, object]
Names: TypeAlias = Callable[[Integers], Sequence[object]]
"""Gives the names of the rows at some positions."""
_MOST_PANELS_ON_A_PAGE = 9


def settings_of(given: Settings, argument: str, **defaults: object) -> dict[str, Any]:
    """car's arguments such as `smooth`: False gives no settings, True the defaults, and a dict changes some."""
    if not isinstance(given, Mapping):
        return defaults if given else {}
    if unknown := sorted(set(given) - set(defaults)):
        raise ArgumentError(f"'{argument}' takes {', '.join(defaults)}, not {', '.join(unknown)}")
    return defaults | {name: x if name == "labels" else each(x)[0] for name, x in given.items()}


class Labelling(NamedTuple):
    """car's argument `id`."""

    n: int = 2
    cex: float = 1.0
    col: object = 1
    labels: list[object] | None = None

    @classmethod
    def of(cls, given: Settings, method: str = "") -> "Labelling":
        """`method` is car's name for the plot's own rule, if it has one."""
        if not (found := settings_of(given, "id", n=2, cex=1, col=1, labels=None, location="lr", method=method)):
            return cls(0)
        if found["method"] != method:
            raise ArgumentError("'id' has no other method than the plot's default")
        labels = None if found["labels"] is None else np.asarray(found["labels"], dtype=object).tolist()
        return cls(check_count(found["n"], "n", 0), check_number(found["cex"], "cex", 0), found["col"], labels)

    def extreme(self, *sizes: Floats) -> Integers:
        """The rows with the largest of each of the sizes, the most extreme first."""
        tops = (np.argsort(-size, kind="stable")[: min(self.n, np.isfinite(size).sum())] for size in sizes)
        return np.array(list(dict.fromkeys(row for top in tops for row in top)), dtype=np.intp)

    def draw(self, ax: Axes, x: Floats, y: Floats, rows: Integers, names: Names) -> Sequence[object]:
        """Label these rows, on the side of the panel's middle, and give the labels."""
        if self.labels is not None and len(self.labels) != len(x):
            raise ArgumentError(f"'id' has {len(self.labels)} labels for {len(x)} points")
        words, middle = names(rows) if self.labels is None else [self.labels[at] for at in rows], np.mean(ax.get_xlim())
        for at, word in zip(rows, words):
            draw_text(ax, x[at], y[at], str(word), 2 if x[at] > middle else 4, self.cex, self.col, 0.3)
        return words


def numbered(rows: Integers) -> list[str]:
    return [str(at + 1) for at in rows]


def row_numbers(rows: Integers, labels: Sequence[object]) -> NamedVector | Array | None:
    """The labelled rows' numbers from 1, under their labels if those say anything more."""
    if not len(rows):
        return None
    names = list(map(str, labels))
    return (rows + 1).view(Array) if names == numbered(rows) else NamedVector(rows + 1, index=names)


def from_mean(values: Floats) -> Floats:
    return np.abs(values - np.nanmean(values))


def gridded(x: Floats, y: Floats, style: Style, grid: bool) -> Axes:
    ax = scatter(x, y, style)
    if grid:
        ax.grid(color=colour("lightgray"), linewidth=0.75)
        ax.set_axisbelow(True)
    return ax


def draw_band(ax: Axes, x: Floats, lower: Floats, upper: Floats, col: object) -> None:
    ax.fill_between(x, lower, upper, facecolor=colour(col), alpha=0.15, linewidth=0)
    ax.plot(x, lower, x, upper, color=colour(col), linewidth=0.75)


@contextmanager
def own_page(count: int, style: Style, layout: VectorLike | None) -> Iterator[None]:
    """Several panels get a layout of their own, unless the user gave axes for them or, as NA, no layout."""
    style.check_room(count, ": give an array of them, or choose one term")
    with ExitStack() as afterwards:
        if layout is None and count > 1 and style.ax is None:
            afterwards.enter_context(own_grid(min(count, _MOST_PANELS_ON_A_PAGE)))
        elif layout is not None and len(each(layout)) > 1:
            afterwards.callback(par, par(mfrow=layout))
        yield


def head_page(ax: Axes, title: object, style: Style) -> None:
    if title and style.ax is None:
        ax.figure.suptitle(str(title), y=0.985, parse_math=False)
