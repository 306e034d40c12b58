"""The plot of a bootstrap's replicates."""

import numpy as np

from rmodels.core.arguments import chosen_positions
from rmodels.errors import DataError
from rmodels.plots.device import own_grid, style_of
from rmodels.plots.distributions import draw_histogram, expected_scores, histogram
from rmodels.plots.panel import scatter
from rmodels.plots.style import Axes, line_look
from rmodels.plots.verb import plots
from rmodels.resampling.result import Bootstrap


@plots.register(Bootstrap)
def _replicates(result: Bootstrap, index: int | str = 1, nclass: int | None = None, **options: object) -> list[Axes]:
    """A histogram with a break at the original value, beside a normal Q-Q plot."""
    column = chosen_positions(result.labels, index, "index")[0]
    original, values = result.original[column], result.replicates[:, column]
    if not len(values := values[np.isfinite(values)]) or not np.ptp(values):
        raise DataError("all values of t* are equal or missing, so there is nothing to plot")
    width = np.ptp(values) / (nclass or np.clip(np.ceil(len(values) / 25), 10, 100))
    anchor = original if np.isfinite(original) else values.min()
    steps = np.arange(np.floor((values.min() - anchor) / width), np.ceil((values.max() - anchor) / width) + 1)
    style, dashed = style_of(options, "plot"), line_look(1, 2, 1)
    with own_grid(2):
        bins = histogram(values, anchor + width * steps)
        bars = draw_histogram(bins, False, style.over(main="Histogram of t", xlab="t*"))
        bars.axvline(anchor, **dashed)
        dots = scatter(expected_scores(values), values, style.over(xlab="Quantiles of Standard Normal", ylab="t*"))
        dots.axline((0, values.mean()), slope=values.std(ddof=1), **dashed)
    return [bars, dots]
