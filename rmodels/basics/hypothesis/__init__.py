"""Classical tests."""

__all__: list[str] = []
