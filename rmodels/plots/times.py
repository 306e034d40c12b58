"""Axes that show dates and times. Positions stay R's numbers, so that the line of a fit lands where it should."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.values.kinds import Factor, Value, on_clock
from rmodels.values.times import DATE, Times

if TYPE_CHECKING:
    from matplotlib.axis import Axis


def mark_times(axis: "Axis", value: Value, has_ticks: bool = True) -> None:
    """If the value holds times, remember their unit, and put the ticks at round dates."""
    from matplotlib import dates

    if not isinstance(value, Times):
        return
    vars(axis)["rmodels_clock"] = clock = value.clock
    if has_ticks and len(axis.get_ticklocs()) and not clock.is_difference:
        low, high = Times(values=np.sort(axis.get_view_interval()), clock=clock).stamps().to_pydatetime()
        locator = dates.AutoDateLocator(clock.zone, minticks=3, maxticks=7)
        days = np.array(
            [
                day
                for day in locator.tick_values(low, high)
                if low <= dates.num2date(day, clock.zone).replace(tzinfo=low.tzinfo) <= high
            ]
        )
        labels = dates.ConciseDateFormatter(locator, clock.zone).format_ticks(days)
        axis.set_ticks((days - dates.date2num(np.datetime64(0, "s"))) * DATE.unit / clock.unit, labels)


def along(axis: "Axis", value: Value) -> Value:
    """A value in the unit of the times that an axis shows."""
    clock = getattr(axis, "rmodels_clock", None)
    is_time = isinstance(value, Times) or (isinstance(value, Factor) and value.is_text)
    return on_clock(value, clock) if clock and is_time else value
