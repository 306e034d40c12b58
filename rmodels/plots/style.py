"""R's graphical parameters, and what its colours, symbols and line types are in matplotlib."""

import re
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, suggestion
from rmodels.plots.notation import Expression

if TYPE_CHECKING:
    from matplotlib.axes import Axes as Axes
else:

    class Axes:
        """Stands for matplotlib's `Axes` in signatures, since the real one would load matplotlib with the package."""


PALETTE = ("ink", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "#9E9E9E")
current_palette = list(PALETTE)
SIDES = ("bottom", "left", "top", "right")
Labels: TypeAlias = VectorLike | Expression
# R's names are X11's, which these CSS names differ from or lack.
_COLOURS = {
    "green": "#00FF00", "gray": "#BEBEBE", "purple": "#A020F0", "maroon": "#B03060", "navyblue": "navy",
    "violetred": "#D02090", "transparent": "none",
}  # fmt: skip
_SHADES = {"1": 1.0, "2": 0.932, "3": 0.804, "4": 0.545}
_LINE_TYPES = {
    "blank": None, "solid": "", "dashed": "44", "dotted": "13", "dotdash": "1343", "longdash": "73", "twodash": "2262",
}  # fmt: skip
# The marker for each `pch` from 0. The overlaid symbols, 7 to 14, get the nearest plain one.
_MARKERS = "so^+xDvX*PphH8d" + "so^Doo" + "osD^v"
_SOLID, _FILLED_BY_BG = range(15, 21), range(21, 26)
_MARKER_SIZES = {18: 0.8, 20: 0.67, 2: 1.2, 6: 1.2, 17: 1.2, 3: 1.3}


class Supply:
    """Several axes given as `ax`, which the panels of a plot take in turn."""

    def __init__(self, given: object) -> None:
        self.given, self.used = np.ravel(np.array(given, dtype=object)).tolist(), 0

    def take(self) -> Axes:
        if self.used == len(self.given):
            raise ArgumentError(f"'ax' holds {len(self.given)} panels, and the plot needs more")
        self.used += 1
        return self.given[self.used - 1]


class Style:
    """The graphical parameters of one call, with R's names and defaults."""

    type: str = "p"
    col: Any = 1
    bg: Any = "none"
    pch: Any = 1
    cex: Any = 1.0
    lty: Any = 1
    lwd: Any = 1.0
    main: Any = None
    sub: Any = None
    xlab: Any = None
    ylab: Any = None
    xlim: Any = None
    ylim: Any = None
    log: str = ""
    asp: float | None = None
    axes: bool = True
    frame_plot: bool | None = None
    bty: str = "o"
    xaxt: str = "s"
    yaxt: str = "s"
    xaxs: str = "r"
    yaxs: str = "r"
    las: int = 0
    cex_axis: float = 1.0
    cex_lab: float = 1.0
    cex_main: float = 1.2
    col_main: Any = 1
    col_lab: Any = 1
    font_main: int = 2
    cex_sub: float = 1.0
    col_sub: Any = 1
    col_axis: Any = 1
    font: int = 1
    font_lab: int = 1
    adj: Any = None
    srt: float = 0.0
    ann: bool = True
    xpd: Any = False
    ax: Any = None

    def __init__(self, **given: object) -> None:
        vars(self).update(given)

    def replace(self, **changes: object) -> "Style":
        return Style(**(vars(self) | changes))

    def check_room(self, panels: int, reason: str) -> None:
        """Refuse a single `ax` for several panels."""
        if panels > 1 and self.ax is not None and not isinstance(self.ax, Supply):
            raise ArgumentError(f"'ax' holds one panel{reason}")

    def chosen_panels(self, which: object, count: int, argument: str) -> list[int]:
        """The numbers, from 1, of the panels to draw."""
        numbers = each(list(which) if isinstance(which, range) else which)
        if not all(number in range(1, count + 1) for number in numbers):
            raise ArgumentError(f"'{argument}' must be in 1:{count}, not {which!r}")
        self.check_room(len(set(numbers)), f": give an array of them, or choose one with '{argument}'")
        return sorted({int(number) for number in numbers})

    def over(self, **defaults: object) -> "Style":
        """This style, with these values for whatever the caller did not set."""
        return Style(**(defaults | vars(self)))


# R's finer points of spacing and type, which matplotlib decides here.
_UNUSED = (
    "family", "fg", "font_axis", "font_sub", "lab", "lend", "lheight", "ljoin", "mex", "mgp", "ps", "tck", "tcl",
    "xaxp", "yaxp",
)  # fmt: skip
PARAMETERS = (*Style.__annotations__, *_UNUSED)


def side_name(side: float) -> str:
    if side not in (1, 2, 3, 4):
        raise ArgumentError(f"'side' must be 1, 2, 3 or 4, not {side!r}")
    return SIDES[int(side) - 1]


def each(values: object) -> list[Any]:
    """A parameter as a list. A factor stands for its codes from 1, as in R."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        return [code + 1 if code >= 0 else None for code in pd.Categorical(values).codes.tolist()]
    items = np.ravel(np.asarray(values, dtype=object)).tolist()
    return [None if item is pd.NA or item != item else item for item in items] or [None]


def recycled(values: object, count: int) -> list[Any]:
    items = each(values)
    return (items * -(-count // len(items)))[:count]


def colour(value: Any) -> Any:
    """A number in the palette, one of R's names, or "#RRGGBB". "ink" and "paper" follow matplotlib's style."""
    from matplotlib import colors, rcParams

    if value is None:
        return "none"
    if not isinstance(value, str) or value.isdigit():
        if not isinstance(value, str | int | float) or not 0 <= float(value) < np.inf:
            raise ArgumentError(f"a colour is a name or a number from 0, not {value!r}")
        value = current_palette[(int(value) - 1) % len(current_palette)] if int(value) else "none"
    if value in ("ink", "paper"):
        return rcParams["text.color" if value == "ink" else "axes.facecolor"]
    if value.startswith("#") and colors.is_color_like(value):
        return value
    name = value.lower().replace(" ", "").replace("grey", "gray")
    if (level := re.fullmatch(r"gray(\d+)", name)) and int(level[1]) <= 100:
        return colors.to_hex((int(level[1]) / 100,) * 3)
    if name[-1:] in _SHADES and name[:-1] in colors.CSS4_COLORS:  # such as red3: the brightest form, dimmed
        channels = np.array(colors.to_rgb(colour(name[:-1])))
        return colors.to_hex(tuple(channels / (channels.max() or 1) * _SHADES[name[-1]]))
    if not colors.is_color_like(name := _COLOURS.get(name, name)):
        raise ArgumentError(f"invalid color name '{value}'{suggestion(value, colors.CSS4_COLORS)}")
    return name


def line_look(col: object, lty: object, lwd: object) -> dict[str, Any]:
    """matplotlib's keywords for a line. `lty` is a number, a name, or hexadecimal lengths of dashes and gaps."""
    kind = each(lty)[0]
    if isinstance(kind, int | float):
        kind = list(_LINE_TYPES)[(int(kind) - 1) % 6 + 1 if kind else 0]
    pattern = _LINE_TYPES.get(kind or "blank", kind)
    if pattern and not re.fullmatch("([1-9A-Fa-f]{2}){1,4}", str(pattern)):
        raise ArgumentError(f"invalid line type {lty!r}: give 0 to 6, or one of {', '.join(_LINE_TYPES)}")
    dashes = "none" if pattern is None else (0, [int(digit, 16) for digit in pattern]) if pattern else "-"
    return {"color": colour(each(col)[0]), "linestyle": dashes, "linewidth": 0.75 * size(each(lwd)[0], "lwd")}


def size(value: object, argument: str) -> float:
    if value is not None and not (isinstance(value, int | float) and value >= 0):
        raise ArgumentError(f"'{argument}' must be a number from 0, not {value!r}")
    return float(value or 0)


def symbol(pch: Any) -> tuple[str, float, str]:
    """The marker, its relative size, and which parameter fills it: "col", "bg" or neither."""
    if pch is None or pch == "":
        return "none", 0.0, ""
    if pch in (".", 46):
        return "s", 0.08, "col"
    if isinstance(pch, int | float) and 32 < pch < 128:
        pch = chr(int(pch))
    if isinstance(pch, str):
        return (f"${pch[0]}$" if pch[0].isalnum() else {"*": "*", "-": "_", "|": "|"}.get(pch[0], "+")), 1.2, "col"
    if pch not in range(len(_MARKERS)):
        raise ArgumentError(f"'pch' must be a character or a number from 0 to 25, not {pch!r}")
    fill = "col" if pch in _SOLID else "bg" if pch in _FILLED_BY_BG else ""
    return _MARKERS[int(pch)], _MARKER_SIZES.get(pch, 1.0), fill
