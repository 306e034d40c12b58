"""The bootstrap, and simulation from a fit."""

__all__: list[str] = []
