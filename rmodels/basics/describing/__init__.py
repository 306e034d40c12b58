"""Summaries, tables and correlations of data."""

__all__: list[str] = []
