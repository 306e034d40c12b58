"""Influence, collinearity, tests of terms and tests of assumptions."""

__all__: list[str] = []
