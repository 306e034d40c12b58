"""Generalized linear models and their families."""

__all__: list[str] = []
