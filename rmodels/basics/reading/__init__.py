"""Reading tables from text files."""

from rmodels.basics.reading.readers import read_csv, read_csv2, read_delim, read_table

__all__ = ["read_csv", "read_csv2", "read_delim", "read_table"]
