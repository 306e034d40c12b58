"""One term at a time: `drop1`, `add1`, `step` and `stepAIC`."""

from rmodels.selection.steps import generalized, linear

__all__ = ["generalized", "linear"]  # each registers its kind of fit
