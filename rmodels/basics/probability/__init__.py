"""Distributions, and R's stream of random numbers."""

__all__: list[str] = []
