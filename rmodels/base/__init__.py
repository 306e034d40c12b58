"""All of rmodels giving R's values, and R's base functions. Start with `from rmodels.base import *`."""

# Importing a module registers its functions.
import rmodels.evaluation.functions  # noqa: F401
from rmodels.base import arrangements, console, control, data_files, factors, graphics, variables  # noqa: F401
from rmodels.base.control import MISSING
from rmodels.values.calling import R_FUNCTIONS, named
from rmodels.values.constants import CONSTANTS

globals().update(R_FUNCTIONS | CONSTANTS)
__all__ = ["MISSING", "named", *R_FUNCTIONS, *CONSTANTS]
