"""The criterion that `extractAIC` and `step` share."""

import numpy as np

from rmodels.numerics import Floats, Integers


def selection_criterion(
    rss: Floats | float, rank: Integers | float, rows: int, scale: float = 0, k: float = 2
) -> Floats:
    """The AIC that `step` uses for linear models, or Mallows' Cp when `scale` is the error variance."""
    misfit = rss / scale - rows if scale > 0 else rows * np.log(rss / rows)
    return np.add(misfit, k * rank)
