"""`plot`, which draws each kind of result in its own way."""

from typing import Any

from rmodels.core.boundary import has_effects
from rmodels.core.dispatch import Implementations
from rmodels.core.verbs import verb

plots = Implementations("plot")


@has_effects
@verb
def plot(x: object, /, *args: object, **options: object) -> Any:
    """Draw a result, a formula or points (R's `plot`).

    >>> plot("dist ~ speed", data=data("cars")).get_xlabel()
    'speed'
    """
    return plots.call(x, args, options)
