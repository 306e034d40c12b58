"""Tables from text files, and those that ship with rmodels."""

from rmodels.reading.datasets import data
from rmodels.reading.readers import read_csv, read_csv2, read_delim, read_table

__all__ = [
    "data", "read_csv", "read_csv2", "read_delim", "read_table",
]  # fmt: skip
