"""`ftable` for R's values, where any array with names counts as a table."""

from functools import wraps

from rmodels.describing import flat
from rmodels.describing.margins import as_table_
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.objects import giving_r_values
from rmodels.values.rvector import RVector


@wraps(flat.ftable)
def _ftable(*args: object, **options: object) -> object:
    given = (as_table_(x) if isinstance(x, RVector) and x.dim and not x.is_list else x for x in args)
    return giving_r_values(flat.ftable)(*given, **options)


R_FUNCTIONS["ftable"] = _ftable
