"""Plots of principal components."""

from collections.abc import Sequence

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.limits import check_size
from rmodels.core.types import VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, warn
from rmodels.language.call import Call
from rmodels.models.components.prcomp import PrincipalComponents
from rmodels.models.components.princomp import EigenComponents
from rmodels.numerics import Floats
from rmodels.plots.bars import bars
from rmodels.plots.device import drawing, style_of, text_scale
from rmodels.plots.panel import draw, draw_text, dress_axis, name_ticks, open_panel, scatter, span
from rmodels.plots.style import Axes, Style, colour, recycled
from rmodels.plots.verb import plots
from rmodels.printing.render import index_text, label_text

_MOST_LABELLED_ROWS = 2000
Components = PrincipalComponents | EigenComponents


def _scree(function: str, x: object, npcs: int | None, kind: str, options: dict[str, object]) -> Axes:
    if not isinstance(x, Components):
        no_method(function, x)
    count = len(x.deviations)
    if npcs is not None and npcs not in range(1, count + 1):
        raise ArgumentError(f"'npcs' must be from 1 to {count}, not {npcs!r}")
    variances = np.square(x.deviations[: int(npcs or 10)])
    names = x.component_names[: len(variances)] if isinstance(x, EigenComponents) else None
    style = style_of(options, function).over(main=Call.leading(function, {"x": x})[0], ylab="Variances")
    if choose(kind, ("barplot", "lines"), "type") == "barplot":
        return bars(variances, names, style)
    places = np.arange(1.0, len(variances) + 1)
    ax = scatter(places, variances, style.over(type="b", frame_plot=False))
    name_ticks(ax.xaxis, places, names or [f"{place:g}" for place in places])
    return ax


@drawing
def screeplot(x: Components, npcs: int | None = None, type: str = "barplot", **options: object) -> Axes:
    """The variances of the first `npcs` components, as a "barplot" or as "lines" (R's `screeplot`).

    Args:
        x: This is the result of `prcomp` or `princomp`.
        npcs: This many components are shown, and at most 10 by default.
        type: It is "barplot" or "lines".
        **options: These are graphical parameters, which `help(par)` explains.

    >>> screeplot(prcomp(data("USArrests"), scale=True), type="lines").lines[0].get_ydata().round(2)
    array([2.48, 0.99, 0.36, 0.17])
    """
    return _scree("screeplot", x, npcs, type, options)


@plots.register(PrincipalComponents, EigenComponents)
def _plot(x: object, npcs: int | None = None, type: str = "barplot", **options: object) -> Axes:
    return _scree("plot", x, npcs, type, options)


@drawing
def biplot(
    x: Components,
    choices: Sequence[int] = (1, 2),
    scale: float = 1,
    pc_biplot: bool = False,
    *,
    var_axes: bool = True,
    xlabs: VectorLike | None = None,
    ylabs: VectorLike | None = None,
    expand: float = 1,
    **options: object,
) -> Axes:
    """The rows' scores and the variables' loadings on two components (R's `biplot`).

    Args:
        x: This is the result of `prcomp` or `princomp`.
        choices: These are the two components, numbered from 1.
        scale: The scores are divided, and the loadings multiplied, by the singular values to this power.
        pc_biplot: True scales the scores up, and the loadings down, by the root of the number of rows.
        var_axes: True draws an arrow for each variable. The loadings are read on the top and right axes.
        xlabs: These label the rows.
        ylabs: These label the variables.
        expand: It stretches the arrows.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> biplot(prcomp(data("USArrests"), scale=True)).get_xlabel()
    'PC1'
    """
    if not isinstance(x, Components):
        no_method("biplot", x)
    scores, loadings = (x.x, x.rotation) if isinstance(x, PrincipalComponents) else (x.scores, x.loadings)
    if scores is None:
        raise ArgumentError("object 'x' has no scores: refit and keep them")
    if np.shape(choices) != (2,) or not all(choice in range(1, scores.shape[1] + 1) for choice in choices):
        raise ArgumentError(f"length of choices must be 2, and each from 1 to {scores.shape[1]}, not {choices!r}")
    if not 0 <= scale <= 1:
        warn("'scale' is outside [0, 1]")
    chosen, count = np.array(choices, dtype=int) - 1, len(scores.dropna())
    lengths = (x.deviations[chosen] * np.sqrt(count)) ** scale / (np.sqrt(count) if pc_biplot else 1)
    rows, arrows = scores.to_numpy()[:, chosen] / lengths, loadings.to_numpy()[:, chosen] * lengths
    check_size("the number of variables in a biplot", len(arrows), 20_000)
    xlab, ylab = scores.columns[chosen]
    limits, reach = np.array(span([0, *span(rows)])), np.array(span([0, *span(arrows)]))
    ratio = np.nanmax(reach / limits) / expand
    style = style_of(options, "biplot").over(xlab=xlab, ylab=ylab, xlim=limits, ylim=limits, col=(1, 2))
    (row_colour, arrow_colour), (row_size, arrow_size) = recycled(style.col, 2), recycled(style.cex, 2)
    ax = open_panel(rows[:, 0], rows[:, 1], style)
    ax.set_box_aspect(1)
    if len(rows) > _MOST_LABELLED_ROWS:  # their names could not be read
        draw(ax, rows[:, 0], rows[:, 1], Style(pch=".", col=row_colour))
    else:
        _write(ax, rows, scores.row_names() if xlabs is None else xlabs, row_size, row_colour)
    _write(ax, arrows / ratio, index_text(loadings.index) if ylabs is None else ylabs, arrow_size, arrow_colour)
    for tip in 0.8 * arrows / ratio if var_axes else ():
        head = {"arrowstyle": "->", "color": colour(arrow_colour), "linewidth": 0.75, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, (0, 0), arrowprops=head | {"mutation_scale": 14 * text_scale(ax)})
    scales = (lambda values: values * ratio, lambda values: values / ratio)
    top, right = ax.secondary_xaxis("top", functions=scales), ax.secondary_yaxis("right", functions=scales)
    for axis in (top.xaxis, right.yaxis):
        dress_axis(ax, axis, style)
        axis.set_tick_params(color=colour(arrow_colour))
    return ax


def _write(ax: Axes, places: Floats, names: object, cex: float, col: object) -> None:
    for (x, y), name in zip(places, recycled(np.asarray(names), len(places))):
        if np.isfinite(x):
            draw_text(ax, x, y, label_text(name), cex=0.8 * cex, col=col)
