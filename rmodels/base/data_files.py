"""Data sets and files as R's values, with all that pandas would lose."""

import inspect

from rmodels import reading
from rmodels.core.boundary import has_effects
from rmodels.describing import structure
from rmodels.reading.datasets import find_data
from rmodels.reading.r_files import data_among, object_in, workspace_in
from rmodels.values.calling import R_FUNCTIONS, r_function, register
from rmodels.values.objects import giving_r_values
from rmodels.values.rvector import RVector, r_list


@has_effects
@r_function
def data(name: str | None = None, package: str | None = None) -> object:
    """A data set of R or of one of its packages, or a list of their names (R's `data`)."""
    return find_data(name, package)


def _path(file: object) -> object:
    return file.item() if isinstance(file, RVector) else file


@has_effects
@r_function
def load(file: object) -> RVector:
    """The objects in an .RData or .rda file, as a list (R's `load`). It assigns no variables."""
    found = data_among(workspace_in(_path(file)))  # type: ignore[arg-type]
    return r_list(found.values(), names=found)


@has_effects
@r_function
def readRDS(file: object) -> RVector | None:
    """The object in an .rds file (R's `readRDS`)."""
    return object_in(_path(file))  # type: ignore[arg-type]


for _reader in (reading.read_csv, reading.read_csv2, reading.read_delim, reading.read_table):
    R_FUNCTIONS[_reader.__name__] = giving_r_values(vars(_reader)["keeping_integers"])
has_effects(register("str_", inspect.unwrap(structure.str_)))
