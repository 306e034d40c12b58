"""`table` and `ftable` for R's values, of which pandas would lose too much."""

from functools import wraps

import numpy as np

from rmodels.describing import counts, flat
from rmodels.describing.margins import as_table_
from rmodels.values.calling import R_FUNCTIONS, Named
from rmodels.values.conversion import from_value
from rmodels.values.lists import coded
from rmodels.values.objects import giving_r_values
from rmodels.values.rvector import RVector, is_nan, objects


@wraps(flat.ftable)
def _ftable(*args: object, **options: object) -> object:
    given = (as_table_(x) if isinstance(x, RVector) and x.dim and not x.is_list else x for x in args)
    return giving_r_values(flat.ftable)(*given, **options)


def _labelled(x: object, counts_missing: bool) -> object:
    """Doubles as a factor, where R's labels are not those of pandas' numbers: for 1e+05 and for NaN."""
    if isinstance(x, Named):
        return x._replace(value=_labelled(x.value, counts_missing))
    if isinstance(x, RVector) and x.is_frame:
        return x.replace(objects(_labelled(column, counts_missing) for column in x.array))
    if not isinstance(x, RVector) or x.kind != "double" or x.is_time:
        return x
    counts_nan = counts_missing and is_nan(x.array).any()
    if not counts_nan and not (np.abs(x.array) >= 1e5).any():
        return x
    found = coded(x)
    return from_value(found.with_levels(each for each in found.levels if counts_nan or each not in (None, "NaN")))


@wraps(counts.table)
def _table(*args: object, **options: object) -> object:
    if "exclude" in options and options["exclude"] is None:  # not even NA is excluded
        options.setdefault("useNA", "ifany")
    counts_missing = bool(options.get("useNA", "no") != "no")
    named = {name: x if name == "exclude" else _labelled(x, counts_missing) for name, x in options.items()}
    return giving_r_values(counts.table)(*(_labelled(x, counts_missing) for x in args), **named)


R_FUNCTIONS.update(table=_table, ftable=_ftable)
