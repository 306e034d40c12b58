"""A scatter plot with its line, its smooth, its spread and its margins (Fox and Weisberg 2019, chapter 3)."""

import numpy as np

from rmodels.core.types import Data, VectorLike
from rmodels.errors import ArgumentError
from rmodels.formulas.frame import build_frame
from rmodels.inference.formula_parts import hat
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import Chain
from rmodels.models.smoothers import lowess
from rmodels.numerics import Floats
from rmodels.plots.coordinates import Variable, coordinates, is_formula
from rmodels.plots.device import device, drawing, make_current, panel_in, style_of
from rmodels.plots.groups import boxplot
from rmodels.plots.marks import Labelling, Names, Settings, draw_band, gridded, numbered, row_numbers, settings_of
from rmodels.plots.panel import draw, draw_line, font, marker_look
from rmodels.plots.style import Axes, Style, recycled
from rmodels.printing.containers import Array, NamedVector
from rmodels.values.kinds import Factor, to_factor

_COLOURS = ("blue", "magenta", "cyan", "orange", "gray", "green3", "red")


def _smooth(x: Floats, y: Floats, at: Floats, span: float, passes: int) -> Floats:
    curve = lowess(x, y, span, passes)
    return np.interp(at, curve.x, curve.y)


def _draw_trends(ax: Axes, x: Floats, y: Floats, col: object, line: Settings, smooth: Settings, spread: bool) -> None:
    """The band reaches the smoothed root mean squares of the residuals above the smooth, and of those below it."""
    if len(x) < 2 or not np.ptp(x):
        return
    if look := settings_of(line, "regLine", col=col, lty=1, lwd=2):
        draw_line(ax, *np.polynomial.Polynomial.fit(x, y, 1).linspace(), *look.values())
    if (curve := settings_of(smooth, "smooth", span=2 / 3, spread=spread)) and len(x) > 4:
        places = np.linspace(x.min(), x.max(), 50)
        draw_line(ax, places, middle := _smooth(x, y, places, curve["span"], 3), col, 2, 2)
        errors = y - np.interp(x, places, middle)
        if curve["spread"] and min((errors > 0).sum(), (errors <= 0).sum()) > 2:
            squares = (
                _smooth(x[side], errors[side] ** 2, places, curve["span"], 0) for side in (errors <= 0, errors > 0)
            )
            below, above = (np.sqrt(np.maximum(each, 0)) for each in squares)
            draw_band(ax, places, middle - below, middle + above, col)


def _draw_margins(ax: Axes, x: Floats, y: Floats, sides: str) -> None:
    from matplotlib.transforms import Bbox

    for side, values, region in (("x", x, (0, -0.25, 1, 0.07)), ("y", y, (-0.25, 0, 0.07, 1))):
        if side in sides:
            margin = ax.figure.add_axes(ax.get_position().bounds)
            margin.set_position(Bbox.from_bounds(*region).transformed(ax.transAxes - ax.figure.transFigure))
            boxplot(values, horizontal=side == "x", col="paper", axes=False, ax=margin)
            margin.set(**{f"{side}lim": getattr(ax, f"get_{side}lim")()})
            margin.set_axis_off()
    make_current(ax)


@drawing
def scatterplot(
    x: Formula | VectorLike,
    y: Data | VectorLike | None = None,
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    boxplots: str | bool = "xy",
    regLine: Settings = True,
    smooth: Settings = True,
    legend: bool = True,
    id: Settings = False,
    grid: bool = True,
    **options: object,
) -> Array | NamedVector | None:
    """A scatter plot with a least-squares line, a smooth with its spread, and boxplots (car's `scatterplot`).

    It gives the numbers, from 1, of any rows that it labels.

    Args:
        x: A formula "y ~ x" or "y ~ x | group", or the positions across.
        y: The heights or, after a formula, the data.
        data: The table that holds the formula's variables.
        subset: The rows to draw.
        boxplots: The margins that have one: "x", "y", "xy" or False. A plot of groups has none.
        regLine: Whether to draw the line, or its `col`, `lty` and `lwd`.
        smooth: Whether to draw the lowess curve, or its `span` and whether it has a `spread`.
        legend: Whether to name the groups.
        id: Whether to label the points that are farthest from the centre, or settings such as `{"n": 3}`.
        grid: Whether to draw a grid.
        **options: Graphical parameters, which `help(par)` explains.

    >>> scatterplot("mpg ~ wt", data("mtcars"), id=True)
    Chrysler Imperial    Toyota Corolla
                   17                20
    """
    style, marks, groups = style_of(options, "scatterplot"), Labelling.of(id, "mahal"), []
    if is_formula(x):
        formula = to_formula(x)
        if isinstance(right := formula.predictors, Chain) and right.operators == ("|",):
            formula = Formula(formula.response, Chain(right.operands, ("+",)))
        frame = build_frame(formula, y if data is None else data, subset, na_action="na.omit")
        if formula.response is None or len(frame.terms.variables) != 2 + (formula.predictors is not right):
            raise ArgumentError('incorrect scatterplot formula: give "y ~ x" or "y ~ x | group"')
        up, across, *groups = (
            Variable(frame.terms.plain_name(name), frame.values[name]) for name in frame.terms.variables
        )
        names: Names = frame.rows.names
        complete = frame.complete
    else:
        across, up = coordinates("scatterplot", x, y)
        names, complete = numbered, None
    style, xs, ys = style.over(xlab=across.label, ylab=up.label), across.positions, up.positions
    if isinstance(across.value, Factor):
        samples = {level: ys[across.value.codes == code] for code, level in enumerate(across.value.levels)}
        boxplot(samples, xlab=style.xlab, ylab=style.ylab, main=style.main, ax=style.ax)
        return None
    if style.log:
        raise ArgumentError("scatterplot() has no logarithmic axes: take logs in the formula")
    sides = "" if groups or style.ax is not None or not boxplots else "xy" if boxplots is True else boxplots
    if sides:
        style = style.replace(ax=panel_in(device().new_page(), (1, 1), (0, 0), (7.5, 7.5, 3, 2), (0, 0, 0, 0)))
    ax, is_known = gridded(xs, ys, style.replace(type="n"), grid), np.isfinite(xs + ys)
    by = to_factor(groups[0].value) if groups else Factor(codes=np.zeros(len(xs), dtype=np.intp), levels=("",))
    style, count = style.over(col=_COLOURS, pch=list(range(1, 26))), len(by.levels)
    for code, (level, col, pch) in enumerate(zip(by.levels, recycled(style.col, count), recycled(style.pch, count))):
        own = is_known & (by.codes == code)
        draw(ax, xs[own], ys[own], Style(col=col, pch=pch, cex=style.cex))
        _draw_trends(ax, xs[own], ys[own], col, regLine, smooth, spread=not groups)
        ax.plot([], [], linestyle="none", gid="key", label=level, **marker_look(ax, pch, col, style.bg, 1))
    if groups and legend:
        keys, size = [line for line in ax.lines if line.get_gid() == "key"], font(ax)["fontsize"]
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": min(count, 6), "fontsize": size}
        key = ax.legend(keys, by.levels, title=groups[0].label, **place)
        for text in (*key.get_texts(), key.get_title()):
            text.set_parse_math(False)
    _draw_margins(ax, xs[is_known], ys[is_known], sides)
    if not marks.n:
        return None
    distances, points = np.full(len(xs), np.nan), np.column_stack((xs, ys))[is_known]
    distances[is_known] = hat(points)  # which orders the rows as Mahalanobis' distance does
    chosen = np.sort(marks.extreme(distances))
    return row_numbers(chosen if complete is None else complete[chosen], marks.draw(ax, xs, ys, chosen, names))
