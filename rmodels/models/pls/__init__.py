"""Principal component regression and partial least squares."""

__all__: list[str] = []
