"""The readers of other programs' files. Each file holds `d`, and lies beside `path`."""

from benchmarks.jobs import Job

LARGEST = 10_000


def write_copies(d, path):
    import rdata

    d.to_excel(path.with_suffix(".xlsx"), index=False)
    d.to_stata(path.with_suffix(".dta"), write_index=False)
    rdata.write_rds(path.with_suffix(".rds"), d)


def reader(function, package, suffix):
    r = f'dim({package}::{function}(sub("csv$", "{suffix}", path)))'
    return Job(function, r, f'{function}(path.with_suffix(".{suffix}")).shape', LARGEST)


JOBS = [reader("readRDS", "base", "rds"), reader("read_excel", "readxl", "xlsx"), reader("read_dta", "haven", "dta")]
