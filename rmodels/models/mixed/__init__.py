"""Linear and generalized linear mixed models."""

__all__: list[str] = []
