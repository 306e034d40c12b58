"""Cleveland's (1979) weights against outliers, which `lowess` and `loess` share."""

import numpy as np

from rmodels.numerics import Floats


def outlier_limit(sizes: Floats) -> float:
    """Six times the median of the absolute residuals."""
    return 6 * float(np.median(sizes))


def bisquare_weights(sizes: Floats, limit: float) -> Floats:
    """Weights that fall from 1 to 0 as absolute residuals grow to the limit."""
    shares = sizes / limit
    weights = np.square(1 - shares * shares)
    weights[shares > 0.999] = 0
    weights[shares <= 0.001] = 1
    return weights
