"""Analysis of variance for designed experiments."""

__all__: list[str] = []
