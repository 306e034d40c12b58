"""Results as plain DataFrames, as broom gives them."""

__all__: list[str] = []
