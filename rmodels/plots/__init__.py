"""Figures with R's layout, on matplotlib."""

__all__: list[str] = []
