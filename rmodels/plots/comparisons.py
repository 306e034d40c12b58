"""The plot of Tukey's intervals."""

import numpy as np

from rmodels.models.aov.tukey import TukeyIntervals
from rmodels.plots.device import style_of
from rmodels.plots.panel import draw_segments, name_ticks, open_panel
from rmodels.plots.style import Axes, line_look
from rmodels.plots.verb import plots


@plots.register(TukeyIntervals)
def _plot(intervals: TukeyIntervals, **options: object) -> list[Axes]:
    style = style_of(options, "plot").over(main=f"{100 * intervals.conf_level:g}% family-wise confidence level")
    style.check_room(len(intervals.comparisons), ", and the intervals have one for each term")
    panels = []
    for term, (names, table) in intervals.comparisons.items():
        heights = np.arange(len(names), 0.0, -1)
        own = style.over(xlab=f"Differences in mean levels of {term}")
        panels.append(ax := open_panel(table[:, 1:3], [0.5, len(names) + 0.5], own))
        name_ticks(ax.yaxis, heights, names)
        draw_segments(ax, table[:, 1], heights, table[:, 2], heights, style)
        for places in table[:, :3].T:
            draw_segments(ax, places, heights - 0.1, places, heights + 0.1, style)
        ax.axvline(0, **line_look(1, 2, 0.5))
    return panels
