"""`tidy`, `glance` and `augment` giving tibbles, as they do in R."""

from collections.abc import Callable
from functools import wraps

from rmodels.base.boundary import WRAPPED
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.rvector import RVector
from rmodels.values.tibbles import made_tibble

__all__ = ["augment", "glance", "tidy"]


def _giving_tibble(function: Callable[..., RVector]) -> Callable[..., RVector]:
    @wraps(function)
    def called(x: object, *args: object, **kwargs: object) -> RVector:
        table = made_tibble(function(x, *args, **kwargs))
        names = dict(table.items())
        is_double = "r.squared" in names or ("sumsq" in names and R_FUNCTIONS["inherits"](x, "aov"))
        if "df" in names and is_double:  # which shows under the column's name
            table["df"] = table["df"].replace(kind="double")
        return table

    return called


augment, glance, tidy = (_giving_tibble(WRAPPED[name]) for name in __all__)
