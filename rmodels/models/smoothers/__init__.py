"""Scatterplot smoothers: local regression, kernel averages, smoothing splines, and regression bases."""

from rmodels.models.smoothers import (
    loess_verbs,  # noqa: F401 (they register the verbs)
    spline_verbs,  # noqa: F401 (they register the verbs)
)
from rmodels.models.smoothers.bases import bs, ns, poly
from rmodels.models.smoothers.loess_fit import loess, loess_control
from rmodels.models.smoothers.scatter import ksmooth, lowess
from rmodels.models.smoothers.spline_fit import smooth_spline

__all__ = ["bs", "ksmooth", "loess", "loess_control", "lowess", "ns", "poly", "smooth_spline"]
