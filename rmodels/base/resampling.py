"""`boot` for a statistic that is written as in R: it gets R's values, and positions from 1."""

import inspect
from collections.abc import Callable
from functools import wraps

from rmodels import resampling
from rmodels.core.boundary import has_effects, records_call
from rmodels.language.call import Call
from rmodels.numerics import Integers
from rmodels.resampling.statistic import called
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.objects import given, giving_r_values

_plain = inspect.unwrap(resampling.boot)


@wraps(_plain)
def _boot(call: Call, /, data: object, statistic: Callable[..., object], *others: object, **options: object) -> object:
    chosen = inspect.signature(_plain).bind(call, data, statistic, *others, **options).arguments

    def from_one(values: object, positions: Integers, **further: object) -> object:
        return called(statistic, further, values, positions + 1)

    takes_positions = chosen.get("stype", "i") == "i" and not chosen.get("sim", "").startswith("pa")
    return _plain(
        call, given(data), from_one if takes_positions and callable(statistic) else statistic, *others, **options
    )


R_FUNCTIONS["boot"] = has_effects(giving_r_values(records_call(_boot)))
