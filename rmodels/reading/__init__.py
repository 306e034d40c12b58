"""Tables from files, and the data sets of R and its packages."""

from rmodels.reading.datasets import data
from rmodels.reading.foreign import read_dta, read_excel, read_sav
from rmodels.reading.r_files import load, readRDS
from rmodels.reading.readers import read_csv, read_csv2, read_delim, read_table

__all__ = [
    "data", "load", "readRDS", "read_csv", "read_csv2", "read_delim", "read_dta", "read_excel", "read_sav",
    "read_table",
]  # fmt: skip
