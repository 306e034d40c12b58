"""Plots of marginal means and of simultaneous intervals, and `pairs`, which is both a plot and a comparison."""

import inspect
from typing import Any, overload

import numpy as np

from rmodels.comparisons.bases import Fit
from rmodels.comparisons.cells import Combinations
from rmodels.comparisons.contrasts import pairwise
from rmodels.comparisons.general import GeneralHypotheses, SimultaneousIntervals
from rmodels.comparisons.grid import EmmGrid, EmmList
from rmodels.comparisons.layout import LIMITS, GridSummary
from rmodels.comparisons.means import marginal, read_specs
from rmodels.comparisons.reference import grid_of
from rmodels.comparisons.summaries import Settings, Summariser
from rmodels.core.boundary import has_effects, public
from rmodels.core.types import MatrixLike
from rmodels.core.verbs import verb
from rmodels.errors import ArgumentError
from rmodels.language.formula import Formula
from rmodels.language.nodes import names_in
from rmodels.numerics import Floats, Integers
from rmodels.plots import scatters
from rmodels.plots.device import own_grid, style_of, unechoed
from rmodels.plots.panel import draw_segments, font, name_ticks, open_panel
from rmodels.plots.style import PARAMETERS, Axes, line_look
from rmodels.plots.verb import plots


@overload
def pairs(x: EmmGrid | EmmList, *args: object, **options: object) -> EmmGrid: ...  # type: ignore[overload-overlap]
@overload
def pairs(x: MatrixLike | Formula, *args: object, **options: object) -> np.ndarray: ...
@has_effects
@verb
def pairs(x: Any, *args: Any, **options: Any) -> object:
    """All pairwise comparisons of marginal means, or a matrix of scatter plots of a table (R's `pairs`).

    Args:
        x: The result of `emmeans` or `emtrends`, or else what is to be drawn.
        *args: For marginal means, `reverse`, which subtracts the other way round.
        **options: For marginal means, those of `contrast`, such as `adjust`, `by` and `simple`.

    >>> predict(pairs(emmeans(lm("weight ~ group", data=data("PlantGrowth")), "group")))
    [1]  0.371 -0.494 -0.865

    """
    return pairwise(x, *args, **options) if isinstance(x, EmmGrid | EmmList) else scatters.pairs(x, *args, **options)


pairs.__doc__ = f"{inspect.getdoc(pairs)}\n\n{inspect.getdoc(scatters.pairs)}".replace(
    " (R's `pairs`).\n\nArgs:\n    x: Give", ":\n    x: Give"
)


def _labels(rows: Combinations, names: list[str]) -> np.ndarray:
    return np.array([" ".join(parts) for parts in zip(*map(rows.texts, names))] or [""] * rows.count)


def _intervals(grid: EmmGrid) -> tuple[Summariser, Floats]:
    """The summary, and the estimates with their limits in three rows."""
    found = Summariser(grid.with_options(infer=(True, False)))
    return found, np.array([found.columns[name] for name in (found.heading, *LIMITS) if name in found.columns])


def _title(grid: EmmGrid, rows: Integers) -> str | None:
    return ", ".join(f"{name}: {grid.combinations.texts(name)[rows[0]]}" for name in grid.by) or None


@plots.register(EmmGrid, EmmList)
def _plot_means(
    x: EmmGrid | EmmList, horizontal: bool = True, CIs: bool = True, **options: object
) -> Axes | list[Axes]:
    grid = grid_of(x, {name: options.pop(name) for name in ("by", *Settings._fields) if name in options})
    (found, values), style = _intervals(grid), style_of(options, "plot")
    names = [name for name in grid.combinations.levels if name not in grid.by]
    labels, groups, panels = _labels(grid.combinations, names), grid.combinations.groups(grid.by), []
    turn = 1 if horizontal else -1
    xlab, ylab = (found.heading, ":".join(names))[::turn]
    with own_grid(len(groups)):
        for rows in groups:
            places, (middle, lower, upper) = np.arange(1.0, len(rows) + 1), values[:, rows]
            own = style.over(xlab=xlab, ylab=ylab, main=_title(grid, rows), las=1)
            across, up = (values, [0.5, len(rows) + 0.5])[::turn]
            panels.append(ax := open_panel(across, up, own))
            name_ticks(ax.yaxis if horizontal else ax.xaxis, places, labels[rows].tolist())
            if CIs:
                (ax.hlines if horizontal else ax.vlines)(places, lower, upper, color="blue", alpha=0.25, linewidth=9)
            ax.plot(*(middle, places)[::turn], "ko")
    return panels if grid.by else panels[0]


@plots.register(GeneralHypotheses)
def _plot_hypotheses(x: GeneralHypotheses, **options: object) -> Axes:
    intervals = x if isinstance(x, SimultaneousIntervals) else x.confint()
    title = f"{100 * intervals.level:g}% {'family-wise ' * intervals.is_familywise}confidence level"
    style, table = style_of(options, "plot").over(main=title, xlab="Linear Function", las=1), intervals.table
    heights = np.arange(len(table), 0.0, -1)
    ax = open_panel(table, [0.5, len(table) + 0.5], style)
    name_ticks(ax.yaxis, heights, x.statements.names)
    lower, upper = table[:, 1:].clip(*ax.get_xlim()).T
    draw_segments(ax, lower, heights, upper, heights, style)
    for places, marker in zip(table.T, ("o", "$($", "$)$")):
        ax.plot(
            places, heights, "k", linestyle="", marker=marker, markersize=5 if marker == "o" else 9, markeredgewidth=0
        )
    ax.axvline(0, **line_look(1, 2, 0.5))
    return ax


@has_effects
@public
@unechoed
def emmip(
    object: Fit | EmmGrid, formula: str | Formula, CIs: bool = False, plotit: bool = True, **options: object
) -> Axes | list[Axes] | GridSummary:
    """An interaction plot of marginal means (emmeans' `emmip`).

    Args:
        object: A fit, or a grid.
        formula: As in "a ~ b | c": a line for each level of `a`, along `b`, in a panel for each level of `c`.
        CIs: Whether to draw confidence intervals.
        plotit: False gives the table of what would be drawn.
        **options: Those of `ref_grid`, such as `at` and `type`, and graphical parameters.

    >>> len(emmip(lm("breaks ~ wool * tension", data=data("warpbreaks")), "wool ~ tension").lines)
    2
    """
    graphical = {name: options.pop(name) for name in list(options) if name in PARAMETERS and name != "type"}
    left, along, by = read_specs(formula)
    if not along:
        raise ArgumentError('emmip() needs a variable for the horizontal axis, as in "a ~ b"')
    traces = list(names_in(left)) if left else []
    grid = marginal(grid_of(object, options), traces + along, by)
    (found, values), rows = _intervals(grid), grid.combinations
    if not plotit:
        columns = {name: rows.column(name) for name in rows.levels} | {"yvar": values[0]}
        columns |= {name: found.columns[name] for name in ("SE", "df")} | (
            {"LCL": values[1], "UCL": values[2]} if CIs else {}
        )
        columns |= {"tvar": _labels(rows, traces) if traces else np.full(rows.count, "1"), "xvar": _labels(rows, along)}
        return GridSummary.of(columns, "yvar", by, Summariser(grid.with_options(infer=(CIs, False))).notes)
    is_numeric = len(along) == 1 and rows.levels[along[0]].dtype != np.object_
    x = rows.column(along[0]) if is_numeric else rows.keys(along) + 1.0
    ylab = found.heading if grid.scale and grid.settings.type == "response" else "Linear prediction"
    style = style_of(graphical, "emmip").over(
        xlab=along[0] if is_numeric else f"Levels of {':'.join(along)}", ylab=ylab
    )
    lines, names, groups, panels = rows.keys(traces), _labels(rows, traces), rows.groups(by), []
    dodged = x + (0.1 * (lines - lines.mean()) / (lines.max() + 1) if CIs and not is_numeric else 0)
    with own_grid(len(groups)):
        for group in groups:
            extent = x if is_numeric else [0.5, x.max() + 0.5]
            panels.append(ax := open_panel(extent, values if CIs else values[0], style.over(main=_title(grid, group))))
            if not is_numeric:
                ticks, firsts = np.unique(x, return_index=True)
                name_ticks(ax.xaxis, ticks, _labels(rows, along)[firsts].tolist())
            for line in np.unique(lines[group]):
                on = group[lines[group] == line]
                ax.plot(dodged[on], values[0, on], "-" if is_numeric else "o-", color=f"C{line}", label=names[on[0]])
                if CIs:
                    ax.vlines(dodged[on], *values[1:, on], color=f"C{line}", alpha=0.5, linewidth=4)
            if traces:
                key = ax.legend(title=":".join(traces), frameon=False)
                for text in (key.get_title(), *key.get_texts()):
                    text.set(**font(ax))
    return panels if by else panels[0]
