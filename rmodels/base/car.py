"""car's `logit`, which differs from faraway's at 0 and 1, and on percentages."""

import numpy as np
from scipy import special

from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike
from rmodels.errors import DataError, warn
from rmodels.inference.transformations import Transformed, labelled_like, numbers_in
from rmodels.printing.text import tell
from rmodels.values.objects import giving_r_values

__all__ = ["logit"]


@giving_r_values
@public
def logit(p: MatrixLike, percents: bool | None = None, adjust: float | None = None) -> Transformed:
    """The log odds of proportions or percentages, which are first squeezed into (`adjust`, 1 - `adjust`)."""
    chances = numbers_in(p, "p")
    if percents is None and (percents := bool((chances > 1).any())):
        tell("Note: largest value of p > 1 so values of p interpreted as percents")
    chances = chances / (100 if percents else 1)
    if ((chances < 0) | (chances > 1)).any():
        raise DataError(f"p must be in the range 0 to {100 if percents else 1}")
    if adjust is None and np.isin(chances, (0, 1)).any():
        adjust = 0.025
        warn("proportions remapped to (0.025, 0.975)")
    return labelled_like(p, special.logit(0.5 + (1 - 2 * (adjust or 0)) * (chances - 0.5)))
