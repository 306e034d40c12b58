"""Nonlinear least squares and robust regression."""

__all__: list[str] = []
