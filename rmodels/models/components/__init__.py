"""Principal components."""

__all__: list[str] = []
