"""Marginal means, and comparisons that allow for their number."""

__all__: list[str] = []
