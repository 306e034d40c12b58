"""Dates, times and the differences between them, as numbers that know their unit."""

from datetime import UTC, tzinfo
from typing import NamedTuple

import numpy as np
import pandas as pd

from rmodels.core.records import Record
from rmodels.errors import DataError
from rmodels.numerics import Floats
from rmodels.printing.render import time_texts

SECONDS = {"secs": 1.0, "mins": 60.0, "hours": 3600.0, "days": 86400.0, "weeks": 604800.0}
_EPOCH = np.datetime64(0, "s")
_SECOND = np.timedelta64(1, "s")


class Clock(NamedTuple):
    """How numbers stand for times: R's class, the seconds in one unit, and the time zone if there is one."""

    kind: str
    unit: float
    zone: tzinfo | None = None

    @property
    def is_difference(self) -> bool:
        return self.kind == "difftime"


DATE, MOMENT, DAYS = Clock("Date", SECONDS["days"]), Clock("POSIXct", 1.0), Clock("difftime", SECONDS["days"])


class Times(Record):
    """As in R, dates count in days since 1970 and times in seconds."""

    values: Floats
    clock: Clock

    @classmethod
    def of(cls, stamps: pd.DatetimeIndex) -> "Times":
        """pandas has one type for dates and times. Without a time zone, all at midnight are dates."""
        universal = stamps if stamps.tz is None else stamps.tz_convert(None)
        times = cls(values=(universal.to_numpy() - _EPOCH) / _SECOND, clock=MOMENT._replace(zone=stamps.tz))
        return times if stamps.tz is not None or np.nansum(times.values % DATE.unit) else times.on(DATE)

    @classmethod
    def of_cells(cls, cells: "np.ndarray | pd.api.extensions.ExtensionArray") -> "Times":
        try:
            return cls.of(pd.DatetimeIndex(cells if cells.dtype.kind == "M" else np.asarray(cells)))
        except ValueError:  # several time zones
            return cls.of(pd.DatetimeIndex(pd.to_datetime(np.asarray(cells), utc=True)))

    @classmethod
    def of_text(cls, spelt: tuple[str, ...], format: str | None = None) -> "Times":
        """Without a `format`, the year must come first. With one, text that does not fit it is missing."""
        texts = np.array(spelt, dtype=object)
        if format is not None:
            return cls.of(pd.DatetimeIndex(pd.to_datetime(texts, format=_spelt_out(format), errors="coerce")))
        stamps = pd.DatetimeIndex(pd.to_datetime(texts, format="ISO8601", errors="coerce"))
        if wrong := [text for text in texts[stamps.isna()] if text]:
            raise DataError(
                f"character string is not in a standard unambiguous format: {wrong[0]!r}; "
                'write it as "2024-01-31", or give as.Date() a format'
            )
        return cls.of(stamps)

    def stamps(self) -> pd.DatetimeIndex | pd.TimedeltaIndex:
        known = np.isfinite(self.values)
        microseconds = np.rint(np.where(known, self.values, 0) * self.clock.unit * 1e6).astype("timedelta64[us]")
        microseconds[~known] = np.timedelta64("NaT", "us")
        if self.clock.is_difference:
            return pd.TimedeltaIndex(microseconds)
        stamps = pd.DatetimeIndex(_EPOCH + microseconds)
        return stamps if self.clock.zone is None else stamps.tz_localize(UTC).tz_convert(self.clock.zone)

    def on(self, clock: Clock) -> "Times":
        """The same times on another clock. A time with no zone is what the wall clock shows in the other's."""
        if clock == self.clock:
            return self
        if clock.is_difference != self.clock.is_difference:
            raise DataError(f'a "{self.clock.kind}" cannot stand for a "{clock.kind}"')
        times = self
        if (clock.zone is None) != (self.clock.zone is None):
            is_summer = np.ones(len(self.values), bool)
            times = Times.of(self.stamps().tz_localize(clock.zone, ambiguous=is_summer, nonexistent="shift_forward"))
        return Times(values=times.values * times.clock.unit / clock.unit, clock=clock)

    def texts(self, format: str | None = None) -> list[str]:
        """R's `as.character`, or its `format`."""
        if self.clock.kind == "Date" and (self.values % 1 > 0).any():
            return self.replace(values=np.floor(self.values)).texts(format)
        return time_texts(self.stamps()) if format is None else self.stamps().strftime(_spelt_out(format)).tolist()


def _spelt_out(format: str) -> str:
    return format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S")


def difference(clock: Clock, first: Floats, second: Floats) -> Times:
    """Dates differ by days. Times differ by the largest unit, up to days, that the smallest difference fills."""
    gaps = Times(values=first - second, clock=DAYS._replace(unit=clock.unit))
    if clock.kind == "Date":
        return gaps
    least = np.fmin.reduce(np.abs(gaps.values), initial=np.inf)
    return gaps.on(DAYS._replace(unit=max([1.0, *(unit for unit in SECONDS.values() if unit <= min(least, 86400))])))
