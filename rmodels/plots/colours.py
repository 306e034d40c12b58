"""R's functions that make colours. Each colour is "#RRGGBB", or "#RRGGBBAA" if it is see-through."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from rmodels.core.boundary import has_effects, public
from rmodels.core.limits import check_size
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.plots.style import PALETTE, colour, current_palette, each
from rmodels.printing.containers import Array, Matrix
from rmodels.printing.invisible import Invisible

MAX_COLOURS = 1_000_000


class _OldPalette(Invisible, Array):
    pass


def _shares(*given: object, most: float = 1, problem: str = "color intensity {:g}, not in [0,{:g}]") -> Floats:
    """A column from 0 to 1 for each channel that is given, recycled."""
    channels = [np.ravel(np.asarray(channel, dtype=float)) for channel in given if channel is not None]
    count = max(map(len, channels)) if all(map(len, channels)) else 0
    values = np.column_stack([np.resize(channel, count) for channel in channels])
    if (wrong := values[~((values >= 0) & (values <= most))]).size:
        raise ArgumentError(problem.format(wrong[0], most))
    return (np.floor(values) if most == 255 else values) / most


def _codes(shares: Floats) -> Array:
    levels = (255 * shares + 0.5).astype(np.uint8)
    return np.array(["#" + row.tobytes().hex().upper() for row in levels], dtype=object).view(Array)


def _channels(col: object) -> Floats:
    from matplotlib.colors import to_rgba_array

    return to_rgba_array(["#FFFFFF00" if (name := colour(one)) == "none" else name for one in each(col)])


def _steps(start: ArrayLike, end: ArrayLike, n: float) -> Floats:
    check_size("the number of colours", n, MAX_COLOURS)
    return np.linspace(np.asarray(start), np.asarray(end), max(int(n), 0))


def _from_hues(parts: list[Floats], alpha: VectorLike | None, rev: bool) -> Array:
    hue, saturation, value = np.concatenate(parts)[:: -1 if rev else 1].T
    return hsv(hue, saturation, value, alpha)


@public
def rgb(
    red: VectorLike, green: VectorLike, blue: VectorLike, alpha: VectorLike | None = None, maxColorValue: float = 1
) -> Array:
    """Colours from their amounts of red, green and blue (R's `rgb`).

    Args:
        red, green, blue: These are the amounts, from 0.
        alpha: This is the opacity, on the same scale.
        maxColorValue: This is the top of the scale.

    >>> rgb(0.5, 0.1, 0.3, 0.5)
    [1] "#801A4D80"
    """
    return _codes(_shares(red, green, blue, alpha, most=maxColorValue))


@public
def hsv(h: VectorLike = 1, s: VectorLike = 1, v: VectorLike = 1, alpha: VectorLike | None = None) -> Array:
    """Colours from their hue, saturation and value (R's `hsv`).

    Args:
        h, s, v: These are the hue, the saturation and the value, from 0 to 1.
        alpha: This is the opacity, from 0 to 1.

    >>> hsv(0.3, 0.5, 0.7)
    [1] "#6BB359"
    """
    from matplotlib.colors import hsv_to_rgb

    shares = _shares(h, s, v, alpha, problem="invalid hsv color")
    shares[:, :3] = hsv_to_rgb(shares[:, :3])
    return _codes(shares)


@public
def gray(level: VectorLike, alpha: VectorLike | None = None) -> Array:
    """Shades of gray (R's `gray` and `grey`).

    Args:
        level: It runs from 0 for black to 1 for white.
        alpha: This is the opacity, from 0 to 1.

    >>> gray([0.1, 0.5])
    [1] "#1A1A1A" "#808080"
    """
    return _codes(_shares(level, level, level, alpha, problem="invalid gray level, must be in [0,1]."))


grey = gray


@public
def gray_colors(
    n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2, alpha: VectorLike | None = None, rev: bool = False
) -> Array:
    """Grays that look evenly spaced (R's `gray.colors`).

    Args:
        n: This is the number of colours.
        start, end: These are the first level and the last.
        gamma: The levels are evenly spaced when raised to this power.
        alpha: This is the opacity, from 0 to 1.
        rev: True reverses the order.

    >>> gray_colors(4)
    [1] "#4D4D4D" "#969696" "#C3C3C3" "#E6E6E6"
    """
    return gray(_steps(start**gamma, end**gamma, n)[:: -1 if rev else 1] ** (1 / gamma), alpha)


@public
def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: VectorLike | None = None,
    rev: bool = False,
) -> Array:
    """Colours spaced around the wheel of hues (R's `rainbow`).

    Args:
        n: This is the number of colours.
        s, v: These are their saturation and value.
        start, end: These are the first hue and the last, from 0 to 1.
        alpha: This is the opacity, from 0 to 1.
        rev: True reverses the order.

    >>> rainbow(3)
    [1] "#FF0000" "#00FF00" "#0000FF"
    """
    end = max(1, n - 1) / max(1, n) if end is None else end
    return hsv(_steps(start, end + (start > end), n)[:: -1 if rev else 1] % 1, s, v, alpha)


@public
def heat_colors(n: int, alpha: VectorLike | None = None, rev: bool = False) -> Array:
    """Colours from red through yellow towards white (R's `heat.colors`).

    Args:
        n: This is the number of colours.
        alpha: This is the opacity, from 0 to 1.
        rev: True reverses the order.

    >>> heat_colors(3)
    [1] "#FF0000" "#FF8000" "#FFFF00"
    """
    edge = 0.5 / (n // 4 or 1)
    parts = [_steps((0, 1, 1), (1 / 6, 1, 1), n - n // 4), _steps((1 / 6, 1 - edge, 1), (1 / 6, edge, 1), n // 4)]
    return _from_hues(parts, alpha, rev)


@public
def terrain_colors(n: int, alpha: VectorLike | None = None, rev: bool = False) -> Array:
    """Colours from green through brown to white (R's `terrain.colors`).

    Args:
        n: This is the number of colours.
        alpha: This is the opacity, from 0 to 1.
        rev: True reverses the order.

    >>> terrain_colors(3)
    [1] "#00A600" "#ECB176" "#F2F2F2"
    """
    green, yellow, white = (1 / 3, 1, 0.65), (1 / 6, 1, 0.9), (0, 0, 0.95)
    return _from_hues([_steps(green, yellow, n // 2), _steps(yellow, white, n - n // 2 + 1)[1:]], alpha, rev)


@public
def topo_colors(n: int, alpha: VectorLike | None = None, rev: bool = False) -> Array:
    """Colours from blue through green to yellow (R's `topo.colors`).

    Args:
        n: This is the number of colours.
        alpha: This is the opacity, from 0 to 1.
        rev: True reverses the order.

    >>> topo_colors(3)
    [1] "#4C00FF" "#00FF4D" "#FFFF00"
    """
    sea = _steps((43 / 60, 1, 1), (31 / 60, 1, 1), n - 2 * (n // 3))
    land = _steps((23 / 60, 1, 1), (11 / 60, 1, 1), n // 3)
    return _from_hues([sea, land, _steps((1 / 6, 1, 1), (0.1, 0.3, 1), n // 3)], alpha, rev)


@public
def colorRampPalette(colors: VectorLike) -> Callable[[int], Array]:
    """A function that gives any number of colours along a path through these (R's `colorRampPalette`).

    Args:
        colors: The path passes through these, at even steps.

    >>> colorRampPalette(["red", "white", "blue"])(4)
    [1] "#FF0000" "#FFAAAA" "#AAAAFF" "#0000FF"
    """
    stops = np.rint(255 * _channels(colors)[:, :3])

    def ramp(n: int) -> Array:
        channels = [np.interp(_steps(0, 1, n), _steps(0, 1, len(stops)), channel) for channel in stops.T]
        return _codes(_shares(*channels, most=255))

    return ramp


@public
def adjustcolor(col: VectorLike, alpha_f: float = 1) -> Array:
    """Colours made see-through (R's `adjustcolor`).

    Args:
        col: These are the colours.
        alpha_f: It multiplies their opacity.

    >>> adjustcolor("red", 0.3)
    [1] "#FF00004D"
    """
    return _codes(np.clip(_channels(col) * (1, 1, 1, alpha_f), 0, 1))


@public
def col2rgb(col: VectorLike, alpha: bool = False) -> Matrix:
    """The red, green and blue of each colour, from 0 to 255 (R's `col2rgb`).

    Args:
        col: These are the colours.
        alpha: True adds their opacity.

    >>> col2rgb("peachpuff")
          [,1]
    red    255
    green  218
    blue   185
    """
    levels = Matrix(np.rint(255 * _channels(col).T).astype(int), index=["red", "green", "blue", "alpha"])
    return levels.iloc[: 3 + alpha]


@has_effects
@public
def palette(value: VectorLike | None = None) -> Array:
    """The colours that `col=1`, `col=2` and so on stand for (R's `palette`). It gives those before any change.

    Args:
        value: These colours replace them, and "default" puts R's back.

    >>> palette()[:3]
    [1] "black"   "#DF536B" "#61D04F"
    """
    old = np.array([{"ink": "black", "#9E9E9E": "gray62"}.get(name, name) for name in current_palette], dtype=object)
    if value is None:
        return old.view(Array)
    _channels(names := PALETTE if each(value) in (["default"], ["R4"]) else each(value))
    current_palette[:] = [name if isinstance(name, str) and not name.isdigit() else colour(name) for name in names]
    return old.view(_OldPalette)
