"""The profile of a response across one factor, with a line for each level of another."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import DataError
from rmodels.language.call import Call
from rmodels.plots import additions
from rmodels.plots.device import style_of, unechoed
from rmodels.plots.panel import name_axis, open_panel, span
from rmodels.plots.scatters import draw_columns
from rmodels.plots.style import PARAMETERS, Axes, recycled
from rmodels.values.inputs import to_value
from rmodels.values.kinds import text_as_number, to_factor


@has_effects
@records_call
@unechoed
@passes_on(PARAMETERS)
def interaction_plot(
    call: Call,
    /,
    x_factor: VectorLike,
    trace_factor: VectorLike,
    response: VectorLike,
    fun: Callable[..., object] | None = None,
    type: str = "l",
    legend: bool = True,
    trace_label: str | None = None,
    fixed: bool = False,
    *,
    leg_bg: VectorLike = "none",
    leg_bty: str = "n",
    xtick: bool = False,
    **options: object,
) -> Axes:
    """Plot the mean response for each combination of two factors (R's `interaction.plot`).

    Args:
        x_factor: Its levels go across.
        trace_factor: Each of its levels gets a line.
        response: These are the values to summarise.
        fun: It summarises the values of a cell. The default is their mean.
        type: "l" draws lines, "p" points, and "b" or "o" both.
        legend: False leaves out the legend.
        trace_label: This is the title of the legend.
        fixed: True lists the levels in their own order, and False in the order in which the lines end.
        leg_bg: This colour fills the legend's box.
        leg_bty: "o" draws a box round the legend.
        xtick: True draws ticks at the levels.
        **options: These are graphical parameters, which `help(par)` explains.

    >>> teeth = data("ToothGrowth")
    >>> interaction_plot(teeth["dose"], teeth["supp"], teeth["len"]).lines[0].get_ydata().round(2).tolist()
    [13.23, 22.7, 26.06]
    """
    across, traces = to_factor(to_value(x_factor, "x_factor")), to_factor(to_value(trace_factor, "trace_factor"))
    values, count = pd.Series(sample(response, "response")), len(traces.levels)
    if not len(across.codes) == len(traces.codes) == len(values):
        raise DataError("'x_factor', 'trace_factor' and 'response' must have the same length")
    summarize = fun or np.mean
    cells = values.groupby([across.codes, traces.codes]).agg(lambda cell: np.asarray(summarize(cell.to_numpy())).item())
    heights = cells.unstack().reindex(index=range(len(across.levels)), columns=range(count)).to_numpy(float)
    places = np.array([text_as_number(level) if across.ordered else np.nan for level in across.levels])
    places = np.arange(1.0, len(places) + 1) if np.isnan(places).any() else places
    (low, high), summary = span(places), "mean" if fun is None else call.text_of("fun")
    style = style_of(options, "interaction_plot").over(
        type=type, col=1, lty=list(range(count, 0, -1)), pch=list("1234567890abcdefghijklmnopqrstuvwxyz"),
        xlab=call.text_of("x_factor"), ylab=f"{summary} of  {call.text_of('response')}",
        xlim=(low - 0.2 * (high - low) / len(places), high + (0.3 if legend else 0.05) * (high - low)),
    )  # fmt: skip
    ax = draw_columns(open_panel(places, heights, style), places[:, None], heights, style)
    name_axis(ax, False, places, across.levels, style)
    if not xtick:
        ax.xaxis.set_tick_params(length=0)
    if legend:
        order = range(count) if fixed else np.argsort(-heights[-1], kind="stable")
        keys = ["col"] + ["lty", "lwd"] * (type != "p") + ["pch"] * (type in "pbo")
        looks = {key: [recycled(getattr(style, key), count)[at] for at in order] for key in keys}
        title = call.text_of("trace_factor") if trace_label is None else trace_label
        names = [traces.levels[at] for at in order]
        additions.legend("topright", legend=names, title=title, bty=leg_bty, bg=leg_bg, ax=ax, **looks)  # type: ignore[arg-type]
    return ax
