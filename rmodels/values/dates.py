"""R's functions on dates and times, as a formula may call them."""

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import DataError
from rmodels.values.kinds import Factor, Value, numbers, on_clock, on_one_clock, to_factor
from rmodels.values.operators import recycled
from rmodels.values.rvector import RVector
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


def calendar_sequence(start: RVector, stop: float | None, by: str, count: int | None) -> RVector:
    """Dates a step such as "2 weeks" apart. As in R, a month after 31 January is early in March."""
    number, _, unit = by.rpartition(" ")
    steps = {"days": (1, 0), "weeks": (7, 0), "months": (0, 1), "quarters": (0, 3), "years": (0, 12)}
    days, months = (int(number or 1) * each for each in steps[choose(unit, list(steps), "by")])
    if "Date" not in start.classes or (stop is None) == (count is None) or not days + months:
        raise DataError("a sequence by the calendar needs a Date, and exactly one of 'to' and 'length.out'")
    first = start.item()
    most = abs(stop - first) // abs(days + 28 * months) + 1 if stop is not None else count or 0
    check_size("the length of seq()", most, longest_vector.get())
    month, at = np.datetime64(int(first), "D").astype("M8[M]"), np.arange(int(most))
    openings = (month + months * at).astype("M8[D]").astype(float)
    cells = first + days * at + openings - openings[:1]
    return start.replace(cells if stop is None else cells[(stop - cells) * (days + months) >= 0], names=None)
