"""Kernel regression, smoothing splines and local regression."""

__all__: list[str] = []
