"""Reading delimited files."""

__all__: list[str] = []
