"""Ridge, lasso and elastic-net paths."""

__all__: list[str] = []
