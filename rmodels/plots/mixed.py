"""Plots of a mixed model's residuals and of its random effects."""

import numpy as np

from rmodels.errors import ArgumentError
from rmodels.models.mixed.base import MixedModel
from rmodels.models.mixed.components import ConditionalModes
from rmodels.plots.device import drawing, own_grid, style_of
from rmodels.plots.distributions import expected_scores
from rmodels.plots.panel import draw, draw_segments, name_ticks, open_panel, scatter
from rmodels.plots.style import Axes, Style, line_look
from rmodels.plots.verb import plots

_MOST_NAMED_LEVELS = 60


@plots.register(MixedModel)
def _residuals(fit: MixedModel, **options: object) -> Axes:
    style = style_of(options, "plot").over(xlab="fitted(.)", ylab='resid(., type = "pearson")')
    ax = scatter(fit.link.linkinv(fit.linear_predictor), fit.residual_array("pearson"), style)
    ax.axhline(0, **line_look(1, 1, 1))
    return ax


@plots.register(ConditionalModes)
def _effects(modes: ConditionalModes, **options: object) -> list[Axes]:
    """A normal Q-Q plot for a grouping with one effect, and otherwise each pair of effects."""
    style, panels = style_of(options, "plot"), []
    for group, table in modes.items():
        names, values = list(table.columns), table.to_numpy().T
        if len(names) == 1:
            panels.append((expected_scores(values[0]), values[0], style.over(main=group, xlab="qnorm", ylab=names[0])))
        for a, b in zip(*np.triu_indices(len(names), 1)):
            panels.append((values[b], values[a], style.over(main=group, xlab=names[b], ylab=names[a])))
    with own_grid(len(panels)):
        return [scatter(*panel) for panel in panels]


@drawing
def dotplot(x: ConditionalModes, **options: object) -> list[Axes]:
    """Each level's random effects with 95% intervals, in order of the first effect (lattice's `dotplot` of `ranef`).

    Args:
        x: The result of `ranef`.
        **options: Graphical parameters.

    >>> [ax.get_title() for ax in dotplot(ranef(lmer("extra ~ group + (1 | ID)", data=data("sleep"))))]
    ['ID']
    """
    if not isinstance(x, ConditionalModes):
        raise ArgumentError("dotplot() draws the result of ranef(): for other values, use dotchart()")
    style, panels = style_of(options, "dotplot").over(pch=16), []
    for group, table in x.items():
        values, heights = table.to_numpy(), np.arange(1.0, len(table) + 1)
        margins = 1.96 * x.condsd[group].to_numpy() if x.condsd else np.zeros(values.shape)
        order = np.argsort(values[:, 0], kind="stable")
        with own_grid(table.shape[1]):
            for name, centres, margin in zip(table.columns, values[order].T, margins[order].T):
                ends = centres - margin, centres + margin
                ax = open_panel(ends, [0.5, len(table) + 0.5], style.over(main=group, xlab=name, las=1))
                is_named = len(table) <= _MOST_NAMED_LEVELS
                name_ticks(ax.yaxis, heights if is_named else [], list(table.index[order]) if is_named else [])
                ax.axvline(0, **line_look("gray", 1, 1))
                draw_segments(ax, ends[0], heights, ends[1], heights, Style())
                panels.append(draw(ax, centres, heights, style))
    return panels
