"""R's functions on dates and times."""

from datetime import date

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.limits import check_size, longest_vector
from rmodels.errors import DataError
from rmodels.values.calling import r_function
from rmodels.values.coercion import times_of
from rmodels.values.conversion import as_value, from_value
from rmodels.values.kinds import Factor, Value, numbers, on_clock, on_one_clock, to_factor
from rmodels.values.operators import recycled
from rmodels.values.rvector import RVector, character, objects, picked
from rmodels.values.times import DATE, DAYS, MOMENT, SECONDS, Times, difference

_PERIODS = {"day": "D", "week": "W", "month": "M", "quarter": "Q", "year": "Y"}


@r_function
def as_Date(x: RVector, format: str | None = None, origin: RVector | None = None) -> RVector:
    """Dates from text, which has the year first unless `format` says otherwise, or from days since `origin`."""
    days = np.floor(on_clock(as_value(x), DATE, format).values)
    start = 0 if origin is None else on_clock(as_value(origin), DATE).values
    return from_value(Times(values=days + start, clock=DATE)).replace(names=x.names)


def _moments(x: RVector, tz: str | None, format: str | None = None) -> Times:
    from zoneinfo import ZoneInfo

    own = times_of(x).clock.zone if x.is_time else None
    return on_clock(as_value(x), MOMENT._replace(zone=ZoneInfo(tz) if tz else own), format)


@r_function
def as_POSIXct(x: RVector, tz: str | None = None, format: str | None = None) -> RVector:
    """Times from text, dates or seconds since 1970."""
    return from_value(_moments(x, tz, format))


def in_units(x: Times, units: str) -> Times:
    return x.on(DAYS._replace(unit=SECONDS[choose(units, list(SECONDS), "units")]))


@r_function
def difftime(time1: RVector, time2: RVector, tz: str | None = None, units: str = "auto") -> RVector:
    """The first time less the second, in some units."""
    clock, sides = on_one_clock(_moments(time1, tz), _moments(time2, tz))
    gaps = difference(clock or MOMENT, *recycled(*map(numbers, sides)))
    return from_value(gaps if units == "auto" else in_units(gaps, units))


def formatted(x: RVector, format: str | None) -> RVector:
    """R's `format` of dates and times. Each distinct one is written once."""
    if not x.is_time or "difftime" in x.classes:
        raise DataError("only dates and times can be written in this way")
    codes, distinct = pd.factorize(x.array)
    return character(picked(objects(times_of(x).replace(values=distinct).texts(format)), codes), names=x.names)


@r_function
def months(x: RVector, abbreviate: bool = False) -> RVector:
    """The name of each date's month."""
    return formatted(x, "%b" if abbreviate else "%B")


@r_function
def weekdays(x: RVector, abbreviate: bool = False) -> RVector:
    """The name of each date's day of the week."""
    return formatted(x, "%a" if abbreviate else "%A")


@r_function
def Sys_Date() -> RVector:
    """Today's date."""
    return as_Date(date.today().isoformat())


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
