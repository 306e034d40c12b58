"""The criterion that `extractAIC` and `step` share."""

import numpy as np
from numpy.typing import ArrayLike

from rmodels.numerics import Floats


def selection_criterion(rss: Floats | float, rank: ArrayLike, rows: int, scale: float, k: float) -> Floats:
    """The AIC that `step` uses for linear models, or Mallows' Cp when `scale` is the error variance."""
    misfit = rss / scale - rows if scale > 0 else rows * np.log(rss / rows)
    return misfit + np.multiply(k, rank)
