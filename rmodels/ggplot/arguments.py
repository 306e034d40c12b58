"""R's values, colours, line types and symbols as plotnine takes them."""

import math
import re
from collections.abc import Collection, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any

from rmodels.errors import RModelsError, warn
from rmodels.plots import colours, style
from rmodels.plots.notation import Expression, typeset
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_r, as_vector, to_pandas
from rmodels.values.objects import RObject
from rmodels.values.rvector import RVector

INSTALL = "pip install 'rmodels[ggplot]'"
POINTS_PER_MM = 72.27 / 25.4
LINE_TYPES = {
    "blank": "none", "solid": "solid", "dashed": "dashed", "dotted": "dotted", "dotdash": "dashdot",
    "longdash": "dashed", "twodash": "dashdot",
}  # fmt: skip
_SYNONYMS = {
    "col": "color", "pch": "shape", "cex": "size", "lty": "linetype", "lwd": "size", "linewidth": "size", "bg": "fill",
    "transform": "trans",
}  # fmt: skip
_SHAPES = {"circle": 19, "square": 15, "triangle": 17, "diamond": 18, "plus": 3, "cross": 4, "asterisk": 8}
_POINTS = {"pt": 1, "points": 1, "mm": POINTS_PER_MM, "cm": 10 * POINTS_PER_MM, "in": 72.27, "inches": 72.27}
_BASE_SIZE, _LINE = 11, 13.2


def plotnine() -> ModuleType:
    try:
        return import_module("plotnine")
    except ImportError:
        raise RModelsError(f"ggplot2's figures need plotnine: {INSTALL}") from None


def spelt(name: str) -> str:
    """plotnine's name for an aesthetic or an argument."""
    return _SYNONYMS.get(name, name.replace("colour", "color"))


def mirrored(name: str) -> str:
    """The name with x and y exchanged, as in `ymin` for `xmin`, or `scale_y_log10` for `scale_x_log10`."""
    pattern = r"(?<![a-z])[xy](?=(min|max|end|lim|intercept)?(_|$))|(?<=^geom_)[hv](?=line)"
    return re.sub(pattern, lambda found: {"x": "y", "y": "x", "h": "v", "v": "h"}[found[0]], name)


def escaped(text: str) -> str:
    """matplotlib would read what stands between two dollar signs as mathematics."""
    return text.replace("$", r"\$")


def plain(value: object) -> Any:
    """An R value as a Python scalar or list, with None for NA. Anything else stays."""
    if isinstance(value, RObject):
        value = value.as_argument()
    if isinstance(value, Expression):
        return _unboxed(typeset(style.each(value))[0])
    if not isinstance(found := as_r(value) if isinstance(value, str | list) else value, RVector):
        return value
    if found.is_list:
        return [plain(each) for each in found.array]
    if found.is_time:
        return _unboxed(list(to_pandas(found)))
    if found.is_factor or found.kind == "character":
        return _unboxed([each and escaped(each) for each in texts_of(found)])
    return _unboxed([_number(each, found.kind) for each in found.array.tolist()])


def _number(value: float, kind: str) -> float | None:
    return None if math.isnan(value) else bool(value) if kind == "logical" else int(value) if value % 1 == 0 else value


def _unboxed(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def listed(value: object) -> list[Any]:
    return found if isinstance(found := plain(value), list) else [found]


def look(aesthetic: str, value: object) -> Any:
    """The value or values of an aesthetic, such as "grey40" for a colour or 2 for a line type."""
    if aesthetic.endswith(("color", "fill")) or aesthetic in ("low", "mid", "high", "colors"):
        return _unboxed([_colour(each) for each in listed(value)])
    if aesthetic == "linetype":
        return _unboxed([_line_type(each) for each in listed(value)])
    if aesthetic.endswith("shape"):
        return _unboxed(["" if each is None else style.symbol(_SHAPES.get(each, each))[0] for each in listed(value)])
    return plain(value)


def _colour(value: str | int | None) -> str:
    from matplotlib.colors import to_hex

    if value is None:
        return "#00000000"
    return to_hex(style.colour(value), keep_alpha=True).removesuffix("ff")


def _line_type(value: str | int) -> object:
    if not isinstance(value, str):
        return list(LINE_TYPES.values())[value and (int(value) - 1) % 6 + 1]
    return LINE_TYPES.get(value) or (0, tuple(int(digit, 16) for digit in value))


def accepted(options: Mapping[str, Any], known: Collection[str], function: str) -> dict[str, Any]:
    """As ggplot2 does with a parameter that it does not know, warn and go on."""
    if unknown := [name for name in options if name not in known]:
        warn(f"{function}() is drawn without {', '.join(unknown)}, which plotnine lacks")
    return {name: value for name, value in options.items() if name in known}


def alpha(colour: object, alpha: object = 1) -> RVector:
    """Colours made transparent."""
    return as_vector(colours.adjustcolor(listed(colour), plain(alpha)))


def unit(x: object, units: object) -> object:
    """A length, in points."""
    return _unboxed([each * _POINTS.get(plain(units), _LINE) for each in listed(x)])


def rel(x: object) -> float:
    """A size of text, relative to the usual one."""
    return plain(x) * _BASE_SIZE


def margin(t: object = 0, r: object = 0, b: object = 0, l: object = 0, unit: object = "pt") -> dict[str, float]:  # noqa: E741
    """The room around a text, in points."""
    return {side: plain(each) * _POINTS.get(plain(unit), _LINE) for side, each in zip("trbl", (t, r, b, l))}
