"""The limit on how often an argument may ask for work to be repeated."""

from typing import Any

from rmodels.syntax.arguments import check_count, check_number

MOST_REPEATS = 100_000


def check_repeats(value: Any, argument: str, least: int = 1) -> int:
    """A count of passes, restarts or resamples."""
    count = check_count(value, argument, least)
    check_number(value, argument, most=MOST_REPEATS)
    return count
