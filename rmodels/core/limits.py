"""The sizes past which input is refused, before the memory is taken."""

from contextvars import ContextVar

from rmodels.core.arguments import check_count, check_number
from rmodels.errors import LimitError

MOST_REPEATS = 100_000
MAX_TERMS = 20_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_MADE_LENGTH = 50_000_000


def check_size(what: str, size: float, limit: int, cure: str = "") -> None:
    if not size <= limit:
        raise LimitError(f"{what} would be {size:,.0f}, past the limit of {limit:,}{cure and '; ' + cure}")


longest_vector = ContextVar("longest_vector", default=MAX_CELLS)
"""What a function that makes a vector of any length may make. It is lower while a formula is evaluated."""


def check_repeats(value: object, argument: str, least: int = 1) -> int:
    """A count of passes, restarts or resamples."""
    count = check_count(value, argument, least)
    check_number(value, argument, most=MOST_REPEATS)
    return count
