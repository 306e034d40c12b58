"""Plots that point out a fit's outliers and its rows of high leverage or influence (Fox 2016, chapter 11)."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from rmodels.core.arguments import choose
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.plots.device import device, drawing, panel_in, style_of
from rmodels.plots.marks import Labelling, Settings, gridded, head_page
from rmodels.plots.panel import draw_rule, draw_segments, font, marker_look, open_panel
from rmodels.plots.style import Axes, Style, colour, each, line_look
from rmodels.printing.containers import Frame


@drawing
def influencePlot(
    model: HasWorkingRegression, scale: float = 10, *, id: Settings = True, fill: bool = True, **options: object
) -> Frame | None:
    """Studentised residuals against leverages, with Cook's distances as areas (car's `influencePlot`).

    It gives the labelled rows, which are the most extreme by each of the three.

    Args:
        model: An lm or glm.
        scale: The size of the largest circle.
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        fill: Whether to shade the circles by their distances.
        **options: Graphical parameters, which `help(par)` explains.

    >>> influencePlot(lm("dist ~ speed", data=data("cars"))).row_names()
    ['1', '2', '23', '49']
    """
    rows, marks = Deletion(model, "influencePlot"), Labelling.of(id, "noteworthy")
    style = style_of(options, "influencePlot").over(xlab="Hat-Values", ylab="Studentized Residuals")
    hat, residuals, distances = rows.hat, rows.studentized(), rows.cooks_distance()
    ax, shares = open_panel(hat, residuals, style), np.nan_to_num(distances / np.nanmax(distances))
    areas = shares * marker_look(ax, 1, 1, 1, scale * 0.75)["markersize"] ** 2
    shades = np.column_stack((np.tile((0, 0, 1), (len(hat), 1)), shares * fill / 2))
    ax.scatter(hat, residuals, areas, facecolors=shades, edgecolors=colour(each(style.col)[0]), linewidths=0.75)
    for height in (-2, 0, 2):
        draw_rule(ax, Style(lty=2), height, 0)
    for times in (2, 3):
        ax.axvline(times * rows.rank / len(hat), **line_look(1, 2, 1))
    key = f"Cook's D: 0 to {np.nanmax(distances):.3g}"
    ax.annotate(key, (0, 1), (0, 4), "axes fraction", "offset points", **font(ax))
    chosen = np.sort(marks.extreme(np.abs(residuals), hat, distances))
    names = marks.draw(ax, hat, residuals, chosen, rows.rows.names)
    table = {"StudRes": residuals[chosen], "Hat": hat[chosen], "CookD": distances[chosen]}
    if marks.labels is None:
        return Frame(table, rows.rows.index[chosen]).numbered_by(rows.rows.numbered_by) if len(chosen) else None
    return Frame(table, names)


@drawing
def influenceIndexPlot(
    model: HasWorkingRegression,
    vars: str | Sequence[str] = ("Cook", "Studentized", "Bonf", "hat"),
    id: Settings = True,
    grid: bool = True,
    **options: object,
) -> list[Axes]:
    """Measures of influence against the rows' numbers, one above another (car's `influenceIndexPlot`).

    Args:
        model: An lm or glm.
        vars: Some of "Cook", "Studentized", "Bonf" (the Bonferroni p-value of an outlier) and "hat".
        id: Whether to label extreme points, or settings such as `{"n": 3, "cex": 0.7}`.
        grid: Whether to draw a grid.
        **options: Graphical parameters, which `help(par)` explains.

    >>> [ax.get_ylabel() for ax in influenceIndexPlot(lm("dist ~ speed", data=data("cars")), ["Cook", "hat"])]
    ["Cook's distance", 'hat-values']
    """
    rows, marks, style = (
        Deletion(model, "influenceIndexPlot"),
        Labelling.of(id),
        style_of(options, "influenceIndexPlot"),
    )
    residuals = rows.studentized()
    tails = special.stdtr(rows.df - 1 if rows.model.is_linear else np.inf, -np.abs(residuals))
    measures = {
        "cook": ("Cook's distance", distances := rows.cooks_distance(), distances),
        "studentized": ("Studentized residuals", residuals, np.abs(residuals)),
        "bonf": ("Bonferroni p-value", np.minimum(2 * len(tails) * tails, 1), np.abs(residuals)),
        "hat": ("hat-values", rows.hat, rows.hat),
    }
    chosen = [measures[choose(str(name).lower(), tuple(measures), "vars")] for name in each(vars)]
    style.check_room(len(chosen), ": give an array of them, or choose one with 'vars'")
    x, panels = np.arange(1, len(residuals) + 1, dtype=float), []
    page = device().new_page() if style.ax is None else None
    for at, (name, y, sizes) in enumerate(chosen):
        own, is_last = style.replace(ylab=name, main=None), at == len(chosen) - 1
        if page is not None:
            own = own.replace(ax=panel_in(page, (len(chosen), 1), (at, 0), (0.5, 4.5, 0.5, 1), (4, 0, 3, 0)))
        panels.append(ax := gridded(x, y, own.over(xlab="Index" if is_last else None), grid))
        ax.tick_params(labelbottom=is_last)
        draw_segments(ax, x, float(name.startswith("Bonf")), x, y, style)
        marks.draw(ax, x, y, marks.extreme(sizes), rows.rows.names)
    head_page(panels[0], style.over(main="Diagnostic Plots").main, style)
    return panels
