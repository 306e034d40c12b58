"""`tidy`, `glance` and `augment` giving tibbles, as they do in R."""

from collections.abc import Callable
from functools import wraps

from rmodels.base.boundary import WRAPPED
from rmodels.values.rvector import RVector
from rmodels.values.tibbles import made_tibble

__all__ = ["augment", "glance", "tidy"]


def _giving_tibble(function: Callable[..., RVector]) -> Callable[..., RVector]:
    @wraps(function)
    def called(*args: object, **kwargs: object) -> RVector:
        table = made_tibble(function(*args, **kwargs))
        if {"r.squared", "df"} <= dict(table.items()).keys():  # a double in R, as part of the F statistic
            table["df"] = table["df"].replace(kind="double")
        return table

    return called


augment, glance, tidy = (_giving_tibble(WRAPPED[name]) for name in __all__)
