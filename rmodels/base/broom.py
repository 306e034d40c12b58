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
        if {"df", "r.squared"} <= names.keys() or {"df", "meansq"} <= names.keys():  # its type shows in the print
            is_whole = "meansq" in names and not R_FUNCTIONS["inherits"](x, "aov") and not (names["df"].array % 1).any()
            table["df"] = names["df"].replace(kind="integer" if is_whole else "double")
        return table

    return called


augment, glance, tidy = (_giving_tibble(WRAPPED[name]) for name in __all__)
