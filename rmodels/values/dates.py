"""R's functions on dates and times, as a formula may call them."""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.errors import DataError
from rmodels.values.kinds import Factor, Value, numbers, on_clock, on_one_clock, to_factor
from rmodels.values.operators import recycled
from rmodels.values.times import DATE, DAYS, MOMENT, SECONDS, Times, difference

_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


def as_date(x: Value, format: str | None = None, origin: Value | None = None) -> Times:
    days = on_clock(x, DATE, format).values
    return Times(values=np.floor(days) + (0 if origin is None else on_clock(origin, DATE).values), clock=DATE)


def as_time(x: Value, tz: str | None = None, format: str | None = None) -> Times:
    """R's `as.POSIXct`."""
    from zoneinfo import ZoneInfo

    own = x.clock.zone if isinstance(x, Times) else None
    return on_clock(x, MOMENT._replace(zone=ZoneInfo(tz) if tz else own), format)


def in_units(x: Times, units: str) -> Times:
    return x.on(DAYS._replace(unit=SECONDS[choose(units, list(SECONDS), "units")]))


def difftime(time1: Value, time2: Value, tz: str | None = None, units: str = "auto") -> Times:
    clock, sides = on_one_clock(as_time(time1, tz), as_time(time2, tz))
    gaps = difference(clock or MOMENT, *recycled(*map(numbers, sides)))
    return gaps if units == "auto" else in_units(gaps, units)


def formatted(x: Value, format: str | None = None) -> Factor:
    """R's `format`, for dates and times."""
    if not isinstance(x, Times) or x.clock.is_difference:
        raise DataError("only dates and times can be formatted in a formula")
    distinct, codes = np.unique(x.values, return_inverse=True)
    known = distinct[~np.isnan(distinct)]
    return Factor.of_text(np.where(codes < len(known), codes, -1), x.replace(values=known).texts(format))


def cut_times(x: Times, breaks: Value) -> Factor:
    """Periods, each named by its first day. `breaks` is a unit of the calendar, or the periods' limits."""
    if isinstance(breaks, Factor) and (unit := _PERIODS.get(breaks.levels[0].removesuffix("s"))):
        return to_factor(Times.of(x.stamps().tz_localize(None).to_period(unit).to_timestamp()))
    if not isinstance(breaks, Times | Factor):
        raise DataError(f"invalid specification of 'breaks': give dates, or one of {', '.join(_PERIODS)}")
    edges = np.sort(on_clock(breaks, x.clock).values)
    codes = np.searchsorted(edges, x.values, side="right") - 1
    return Factor(codes=np.where(codes < len(edges) - 1, codes, -1), levels=tuple(x.replace(values=edges[:-1]).texts()))
