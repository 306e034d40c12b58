"""Generalized additive models, as mgcv fits them."""

__all__: list[str] = []
