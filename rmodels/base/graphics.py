"""The plots whose values scripts go on to use. They give R's values here, in place of their axes."""

from collections.abc import Callable
from functools import wraps

from rmodels import plots
from rmodels.core.boundary import has_effects
from rmodels.plots.device import open_devices
from rmodels.values.calling import R_FUNCTIONS, r_function
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.objects import InvisibleVector
from rmodels.values.rvector import RVector, integer


def _giving(draw: Callable[..., object], field: str) -> Callable[..., object]:
    @wraps(draw)
    def drawn(*args: object, **options: object) -> object:
        if not hasattr(result := draw(*args, **options), "figure"):  # nothing was drawn
            return as_r(result)
        value = as_vector(getattr(result, field))
        return InvisibleVector(value.array, value.kind, **value.fields())

    return drawn


@has_effects
@r_function
def dev_off() -> RVector:
    """Close the current device, and give the name and number of the next, as Rscript does."""
    plots.dev_off()
    formats = open_devices()
    return integer(len(formats) + 1, names=[formats[-1] if formats else "null device"])


R_FUNCTIONS.update(barplot=_giving(plots.barplot, "midpoints"), boxplot=_giving(plots.boxplot, "statistics"))
