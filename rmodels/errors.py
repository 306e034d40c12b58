"""The package's exceptions and warnings, and the helpers that word them."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from types import FrameType

__all__ = [
    "ArgumentError", "DataError", "FieldError", "FitError", "FormulaError", "LimitError", "RModelsError",
    "RModelsWarning",
]  # fmt: skip


class RModelsError(Exception):
    """Base of every error that rmodels raises on purpose."""


class FormulaError(RModelsError, ValueError):
    """R text that cannot be read or evaluated."""


class DataError(RModelsError, ValueError):
    """Data that the model cannot use."""


class ArgumentError(RModelsError, TypeError, ValueError):
    """An unknown argument, or a value that the argument cannot take."""


class FitError(RModelsError, ArithmeticError):
    """A fit or a statistic that cannot be computed."""


class LimitError(RModelsError, ValueError):
    """Input past one of the limits in docs/limits.md."""


class FieldError(RModelsError, AttributeError, KeyError):
    """A field that the result does not have."""

    __str__ = Exception.__str__  # KeyError would put quotes around the message


class RModelsWarning(UserWarning):
    """What R reports with `warning()`."""


_PLUMBING = frozenset(
    ("rmodels", "functools", "concurrent", "threading", "multiprocessing", "joblib", "pandas", "polars", "numpy")
)


def package_of(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "").partition(".")[0]


def is_internal(frame: FrameType) -> bool:
    """Whether a stack frame runs rmodels' own code, or code that only hands a call on, as `DataFrame.pipe` does."""
    return _is_plumbing(frame.f_globals.get("__name__", ""))


@cache
def _is_plumbing(module: str) -> bool:
    return module.partition(".")[0] in _PLUMBING


def warn(message: str) -> None:
    """Warn at the user's line, however deep in the package the cause was found."""
    frame, level = sys._getframe(), 1
    while frame.f_back is not None and is_internal(frame):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RModelsWarning, stacklevel=level)


def suggestion(name: str, known: Iterable[object]) -> str:
    """'; did you mean ...?' with the nearest known name, or nothing if none is near."""
    import difflib

    by_folded = {str(candidate).casefold(): candidate for candidate in known}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    nearest = nearest or [candidate for candidate in by_folded if name and candidate.startswith(name.casefold())]
    return f"; did you mean '{by_folded[nearest[0]]}'?" if nearest else ""


def some_of(items: Sequence[object], most: int = 5) -> str:
    """The first few items, and a count of the rest."""
    shown = ", ".join(str(item) for item in items[:most])
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"
