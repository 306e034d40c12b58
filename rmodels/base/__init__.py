"""All of rmodels giving R's values, and R's base functions. Start with `from rmodels.base import *`."""

# Importing a module registers its functions.
import rmodels.evaluation.functions  # noqa: F401
from rmodels.base import (  # noqa: F401
    arrangements,
    console,
    control,
    data_files,
    expressions,
    factors,
    graphics,
    in_data,
    resampling,
    tables,
    tidyverse,
    variables,
    writing,
)
from rmodels.base.boundary import WRAPPED
from rmodels.base.control import MISSING
from rmodels.values import algebra, grouping, merging, patterns, reshaping  # noqa: F401
from rmodels.values import attributes as _attributes  # noqa: F401
from rmodels.values.calling import R_FUNCTIONS, named
from rmodels.values.constants import CONSTANTS
from rmodels.values.places import at
from rmodels.values.types import SPECIAL_VALUES

_constants = CONSTANTS | SPECIAL_VALUES
for _constant in _constants.values():
    if hasattr(type(_constant), "is_constant"):
        _constant.is_constant = True
_exported = (
    WRAPPED
    | R_FUNCTIONS
    | _constants
    | {"MISSING": MISSING, "T": True, "F": False, "at_part": variables.at_part, "at": at, "named": named}
)
globals().update(_exported)
__all__ = [*_exported]
