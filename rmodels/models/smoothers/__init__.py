"""Scatterplot smoothers: local regression, kernel averages, smoothing splines, and regression bases."""

from rmodels.models.smoothers.bases import BasisMatrix, bs, ns, poly
from rmodels.models.smoothers.loess_fit import Loess, LoessSummary, loess, loess_control
from rmodels.models.smoothers.scatter import ksmooth, lowess
from rmodels.models.smoothers.spline_fit import SmoothingSpline, smooth_spline

__all__ = [
    "BasisMatrix", "Loess", "LoessSummary", "SmoothingSpline", "bs", "ksmooth", "loess", "loess_control", "lowess",
    "ns", "poly", "smooth_spline",
]  # fmt: skip
