"""The plots whose values scripts go on to use. They give R's values here, in place of their axes."""

from collections.abc import Callable
from functools import wraps

import numpy as np

from rmodels import plots
from rmodels.core.boundary import has_effects
from rmodels.core.limits import MAX_COLUMNS
from rmodels.errors import ArgumentError
from rmodels.plots import panel
from rmodels.plots.device import open_devices
from rmodels.values.calling import R_FUNCTIONS, r_function
from rmodels.values.coercion import numbers_of
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.objects import InvisibleVector
from rmodels.values.rvector import RVector, double, integer


def _giving(draw: Callable[..., object], field: str) -> Callable[..., object]:
    @wraps(draw)
    def drawn(*args: object, **options: object) -> object:
        if not hasattr(result := draw(*args, **options), "figure"):  # nothing was drawn
            return as_r(result)
        value = as_vector(getattr(result, field))
        return InvisibleVector(value.array, value.kind, **value.fields())

    return drawn


@r_function
def pretty(x: RVector, n: int = 5) -> RVector:
    """About `n` + 1 round numbers, equally spaced, that cover the values."""
    cells = numbers_of(x, "pretty")
    finite = cells[np.isfinite(cells)]
    if not len(finite):
        return double([])
    if x.is_time or finite.min() == finite.max() or not 1 <= n <= MAX_COLUMNS:
        raise ArgumentError(f"pretty() needs two different numbers, and an 'n' from 1 to {MAX_COLUMNS}")
    return double(panel.pretty(finite.min(), finite.max(), n))


@has_effects
@r_function
def dev_off() -> RVector:
    """Close the current device, and give the name and number of the next, as Rscript does."""
    plots.dev_off()
    formats = open_devices()
    return integer(len(formats) + 1, names=[formats[-1] if formats else "null device"])


@wraps(plots.barplot)
def _barplot(height: object, *args: object, **options: object) -> object:
    """R gives the midpoints as one column, unless the heights are a matrix."""
    middles = _giving(plots.barplot, "midpoints")(height, *args, **options)
    if isinstance(middles, RVector) and len(as_vector(height).dim or ()) < 2:
        return InvisibleVector(middles.array, middles.kind, dim=(len(middles), 1))
    return middles


R_FUNCTIONS.update(barplot=_barplot, boxplot=_giving(plots.boxplot, "statistics"))
