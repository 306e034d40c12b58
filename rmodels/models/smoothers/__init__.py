"""Scatterplot smoothers: local regression, kernel averages, smoothing splines, and regression bases."""

from rmodels.models.smoothers.scatter import ksmooth, lowess

__all__ = ["ksmooth", "lowess"]
