"""Choosing terms: step, olsrr's searches and best subsets."""

__all__: list[str] = []
