"""The plots whose values scripts go on to use. They give R's values here, in place of their axes."""

from collections.abc import Callable
from functools import wraps

from rmodels import plots
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.objects import InvisibleVector


def _giving(draw: Callable[..., object], field: str) -> Callable[..., object]:
    @wraps(draw)
    def drawn(*args: object, **options: object) -> object:
        if not hasattr(result := draw(*args, **options), "figure"):  # nothing was drawn
            return as_r(result)
        value = as_vector(getattr(result, field))
        return InvisibleVector(value.array, value.kind, **value.fields())

    return drawn


R_FUNCTIONS.update(barplot=_giving(plots.barplot, "midpoints"), boxplot=_giving(plots.boxplot, "statistics"))
