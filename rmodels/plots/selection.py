"""Plots of model searches: olsrr's, in the manner of ggplot2, and leaps' table of subsets."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, FitError
from rmodels.numerics import Floats
from rmodels.plots.device import device, new_panel, panel_in, style_of
from rmodels.plots.panel import draw, draw_text, font, name_ticks, open_panel, span
from rmodels.plots.style import Axes, Style, colour, each
from rmodels.plots.verb import plots
from rmodels.printing.numbers import format_number, round_significant
from rmodels.selection.leaps.results import SubsetSearch
from rmodels.selection.olsrr.stepwise import StepwiseSelection
from rmodels.selection.olsrr.subsets import AllSubsets, BestSubsets

# Each measure's title and the label of its axis, in the order that fills a page by columns.
_STEP_MEASURES = {
    "rsquare": ("R-Square", "R-Square"),
    "adjr": ("Adjusted R-Square", "Adj. R-Square"),
    "aic": ("Akaike Information Criteria", "AIC"),
    "rmse": ("Root Mean Squared Error", "RMSE"),
}
_SUBSET_MEASURES = {
    "rsquare": "R-Square", "adjr": "Adj. R-Square", "cp": "C(p)", "aic": "AIC", "sbic": "SBIC", "sbc": "SBC",
}  # fmt: skip
_DIRECTIONS = {"forward": "Forward Selection", "backward": "Backward Elimination", "both": "Both Direction Selection"}


def _pages(title: str, count: int) -> Iterator[Axes]:
    """Four panels to a page, by columns."""
    for at in range(count):
        if at % 4 == 0:
            figure = device().new_page()
            figure.suptitle(title)
        yield panel_in(figure, (2, 2), (at % 2, at % 4 // 2), (3.8, 4.5, 1.7, 0.7), (0, 0, 2, 0))


def _shown_if(wanted: bool, panels: Any) -> Any:
    """Panels that are not to be shown are taken from pyplot, and only returned."""
    from matplotlib import pyplot

    for ax in () if wanted else np.ravel(panels):
        pyplot.close(ax.figure)
    return panels


def _gray_panel(ax: Axes, x: object, y: object, title: str, **labels: str) -> Axes:
    open_panel(x, y, Style(ax=ax, las=1, cex_axis=0.85, **labels))
    ax.set(facecolor="#EBEBEB", axisbelow=True)
    ax.set_title(title, **font(ax, 1.15), x=0, ha="left")
    ax.grid(color="white")
    ax.spines[:].set_visible(False)
    ax.tick_params(length=2.5, pad=2)
    ax.locator_params("x", integer=True)
    ax.xaxis.labelpad = ax.yaxis.labelpad = 4
    return ax


def _steps_panel(
    ax: Axes, search: StepwiseSelection, measure: str, title: str, ylab: str, details: bool, digits: int
) -> Axes:
    start, *values = getattr(search.scores, measure).tolist()
    steps = np.arange(1.0, len(values) + 1)
    room = np.ptp(values) or abs(values[0]) / 10
    # Labels beside the points, as olsrr has them, run into each other. So the terms go along the axis.
    angle = 0 if len(steps) <= 3 else 40 if len(steps) <= 8 else 90
    headroom = 0.15 if not details else 1.3 if angle else 0.8
    ylim = (min(values) - 0.1 * room, max(values) + headroom * room)
    _gray_panel(ax, [0.6, len(steps) + 0.7], ylim, title, ylab=ylab)
    draw(ax, steps, np.array(values), Style(type="o", col="blue"))
    name_ticks(ax.xaxis, steps, (("+" if move.added else "-") + ":".join(move.term) for move in search.moves))
    slant: dict[str, Any] = {"rotation": angle, "rotation_mode": "anchor", "va": "center"} if angle else {}
    for label in ax.get_xticklabels():
        label.set(ha="right" if angle else "center", **slant)
    for step, value in zip(steps, values) if details else ():
        look: dict[str, Any] = font(ax, 0.75) | slant | {"ha": "left" if angle else "center"}
        ax.annotate(f"{value:.{digits}f}", (step, value), (0, 6), textcoords="offset points", **look)
    if details:
        first = "Full" if search.direction == "backward" else "Base"
        note = f"{first} Model  : {start + 0.0:z.{digits}f}\nFinal Model : {values[-1]:.{digits}f}"
        ax.text(0.97, 0.97, note, transform=ax.transAxes, ha="right", va="top", weight="bold", **font(ax, 0.8))
    return ax


@plots.register(StepwiseSelection)
def _plot_steps(
    search: StepwiseSelection, print_plot: bool = True, details: bool = True, digits: int = 3, ax: Axes | None = None
) -> Axes | list[Axes]:
    if not search.moves:
        raise FitError("the search added and removed no variables, so it has no steps to plot")
    if search.criterion != "p":
        measure, name = ("aic", "AIC") if search.criterion == "aic" else ("adjr", "Adj. R2")
        title = f"Stepwise {name} {_DIRECTIONS[search.direction]}"
        return _shown_if(print_plot, _steps_panel(new_panel(ax), search, measure, title, name, details, digits))
    if ax is not None:
        raise ArgumentError("'ax' holds one panel, and a search by p-value has four")
    direction = "Both Direction" if search.direction == "both" else search.direction.title()
    cells = zip(_pages(f"Stepwise {direction} Regression", 4), _STEP_MEASURES.items())
    panels = [_steps_panel(cell, search, measure, *names, details, digits) for cell, (measure, names) in cells]
    return _shown_if(print_plot, panels)


@plots.register(AllSubsets, BestSubsets)
def _plot_subsets(search: AllSubsets | BestSubsets, print_plot: bool = True) -> list[Axes]:
    is_all, sizes = isinstance(search, AllSubsets), np.count_nonzero(search.members >= 0, axis=1).astype(float)
    panels = list(_pages("All Possible Regression" if is_all else "Best Subset Regression", len(_SUBSET_MEASURES)))
    for ax, (measure, title) in zip(panels, _SUBSET_MEASURES.items()):
        values = np.asarray(getattr(search.scores, measure))
        if is_all and measure == "cp":  # olsrr shows how far Cp is from the number of predictors
            values, title = np.abs(values - sizes), "Cp"
        _gray_panel(ax, span(sizes, 0.06 * is_all), values, title)
        draw(ax, sizes, values, Style(col="blue", pch=16) if is_all else Style(type="o", col="blue"))
        if is_all:
            _mark_best(ax, sizes, values, -1 if measure in ("rsquare", "adjr") else 1)
    return _shown_if(print_plot, panels)


def _mark_best(ax: Axes, sizes: Floats, values: Floats, sign: int) -> None:
    """The best subset of each size, with its index."""
    order = np.lexsort((sign * values, sizes))
    best = order[np.unique(sizes[order], return_index=True)[1]]
    draw(ax, sizes[best], values[best], Style(col="red", pch=2, cex=2))
    for at in best:
        draw_text(ax, sizes[at], values[at], str(at + 1), 4, offset=0.7)


@plots.register(SubsetSearch)
def _plot_table(
    search: SubsetSearch,
    labels: Sequence[str] | None = None,
    main: object = None,
    scale: str = "bic",
    col: object = None,
    **options: object,
) -> Axes:
    """A row for each subset, the best on top and darkest, with its variables filled in."""
    from matplotlib.colors import to_rgba_array

    scale = choose(scale, ("bic", "Cp", "adjr2", "r2"), "scale")
    summary = search.summary()
    values = np.asarray(summary[{"Cp": "cp", "r2": "rsq"}.get(scale, scale)])
    losses = -values if scale.endswith("r2") else np.log(np.maximum(values, 1)) if scale == "Cp" else values
    order, has = np.argsort(-(values if scale == "Cp" else losses), kind="stable"), summary.which.to_numpy()
    names = list(search.xnames if labels is None else labels)
    if len(names) != has.shape[1]:
        raise ArgumentError(f"'labels' has {len(names)} names for {has.shape[1]} columns")
    shades = to_rgba_array([f"{at / 10}" for at in range(10)] if col is None else [colour(one) for one in each(col)])
    levels = np.nan_to_num((losses - losses.min()) / np.ptp(losses)) * len(shades)
    image = np.where(has[..., None], shades[np.minimum(levels.astype(int), len(shades) - 1)][:, None], 1.0)[order]
    edges = (0.5, has.shape[1] + 0.5, 0.5, len(has) + 0.5)
    style = style_of(options | {"main": main}, "plot").over(ylab=scale, las=2, xaxs="i", yaxs="i")
    ax = open_panel(edges[:2], edges[2:], style)
    if style.ax is None:  # the upright names need a deeper margin
        left, bottom, width, height = ax.get_position().bounds
        ax.set_position((left + 0.04 * width, bottom + 0.1 * height, 0.96 * width, 0.9 * height))
    ax.imshow(image, origin="lower", extent=edges, aspect="auto", interpolation="nearest")
    name_ticks(ax.xaxis, range(1, len(names) + 1), names)
    shown = [format_number(round_significant(value, 2)) for value in values[order]]
    name_ticks(ax.yaxis, range(1, len(has) + 1), shown)
    return ax
