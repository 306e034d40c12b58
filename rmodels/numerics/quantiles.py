"""Sample quantiles."""

from collections.abc import Sequence

import numpy as np

from rmodels.numerics import Floats

QUARTILES = (0.0, 0.25, 0.5, 0.75, 1.0)


def quantiles(values: Floats, probabilities: Sequence[float] | Floats = QUARTILES) -> list[float]:
    """R's default (type 7) quantiles of at least one value, none missing.

    R's order of operations is kept, because it decides whether a quantile ties with a value.
    """
    ordered = np.sort(values)  # with numpy's vectorised sort, faster than a partition at several places
    found = []
    for probability in probabilities:
        whole, part = divmod(1 + (len(ordered) - 1) * float(probability), 1)
        low = ordered.item(int(whole) - 1)
        high = ordered.item(int(whole)) if part else low
        found.append(low if high == low else (1 - part) * low + part * high)
    return found
