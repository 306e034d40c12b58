"""Axes that show dates and times. Positions stay R's numbers, so that the line of a fit lands where it should."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.numerics import Floats
from rmodels.plots.panel import open_panel
from rmodels.plots.style import Axes, Style
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, Value, numbers, on_clock
from rmodels.values.times import DATE, Times

if TYPE_CHECKING:
    from matplotlib.axis import Axis


def mark_times(axis: "Axis", value: Value | None, has_ticks: bool = True) -> None:
    """If the value holds times, remember their unit, and put the ticks at round dates."""
    from matplotlib import dates

    if not isinstance(value, Times):
        return
    vars(axis)["rmodels_clock"] = clock = value.clock
    if has_ticks and len(axis.get_ticklocs()) and not clock.is_difference:
        low, high = Times(values=np.sort(axis.get_view_interval()), clock=clock).stamps().to_pydatetime()
        locator = dates.AutoDateLocator(clock.zone, minticks=3, maxticks=7)
        days = np.asarray(locator.tick_values(low, high))
        days = days[[low <= dates.num2date(day, clock.zone).replace(tzinfo=low.tzinfo) <= high for day in days]]
        labels = dates.ConciseDateFormatter(locator, clock.zone).format_ticks(days)
        axis.set_ticks((days - dates.date2num(np.datetime64(0, "s"))) * DATE.unit / clock.unit, labels)


def mark_axes(ax: Axes, x: Value, y: Value | None = None) -> Axes:
    mark_times(ax.xaxis, x)
    mark_times(ax.yaxis, y)
    return ax


def open_panel_for(x: object, y: object, style: Style, *shown: Value) -> Axes:
    """Start a plot whose axes show these variables. An axis of times may have dates as its limits."""
    for name, given, value in zip(("xlim", "ylim"), (style.xlim, style.ylim), shown):
        if given is not None and isinstance(value, Times):
            style = style.replace(**{name: numbers(on_clock(to_value(given, name), value.clock))})
    return mark_axes(open_panel(x, y, style), *shown)


def along(axis: "Axis", value: Value) -> Value:
    """A value in the unit of the times that an axis shows."""
    clock = getattr(axis, "rmodels_clock", None)
    is_time = isinstance(value, Times) or (isinstance(value, Factor) and value.is_text)
    return on_clock(value, clock) if clock and is_time else value


def places_along(given: object, name: str, axis: "Axis | None" = None) -> Floats:
    value = to_value(given, name)
    return numbers(value if axis is None else along(axis, value), f"'{name}'").flatten()


def corners_along(
    ax: Axes, name: str, x0: object, y0: object, x1: object, y1: object
) -> tuple[Floats, Floats, Floats, Floats]:
    """Two points for each shape, recycled. The second shares with the first whatever it leaves out."""
    given = (x0, y0, x0 if x1 is None else x1, y0 if y1 is None else y1)
    ends = [places_along(places, name, axis) for places, axis in zip(given, (ax.xaxis, ax.yaxis) * 2)]
    left, low, right, high = (np.resize(values, max(map(len, ends))) for values in ends)
    return left, low, right, high
