"""The criterion that `extractAIC` and `step` share."""

from typing import TypeVar

import numpy as np

from rmodels.numerics import Floats, Integers

Sums = TypeVar("Sums", float, Floats)


def selection_criterion(rss: Sums, rank: float | Floats | Integers, rows: int, scale: float = 0, k: float = 2) -> Sums:
    """The AIC that `step` uses for linear models, or Mallows' Cp when `scale` is the error variance."""
    misfit = rss / scale - rows if scale > 0 else rows * np.log(rss / rows)
    return np.add(misfit, k * rank)
