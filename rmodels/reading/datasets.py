"""`data`: the data sets that ship with rmodels, and those of R's packages."""

import io
import json
from typing import Any, NoReturn

import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.errors import ArgumentError, DataError, suggestion
from rmodels.reading.packages import FOLDER, LAZY_DATA, MAX_UNPACKED_BYTES, objects_of, package_files
from rmodels.reading.r_files import as_data, as_plain, data_among
from rmodels.reading.readers import read_table
from rmodels.reading.serialized import Saved
from rmodels.reading.source import unpacked
from rmodels.values.rvector import r_list

_SIMULATED = {"lbwi": "Birth weights (simulated)", "gnp": "National product (simulated)"}


def _catalogue() -> dict[str, Any]:
    return json.loads((FOLDER / "catalogue.json").read_bytes())


def _not_found(name: str, known: list[str], package: str | None) -> NoReturn:
    others = [each for each, names in LAZY_DATA.items() if name in names and each not in (package, "car", "datasets")]
    hint = "; try " + " or ".join(f'data("{name}", package="{each}")' for each in others) if others else ""
    hint = hint or suggestion(name, known)
    if package is None:
        hint = (
            hint or '; data() lists those that ship, and package= fetches others, such as "MASS", "ISLR" or "faraway"'
        )
    raise ArgumentError(f"data set ‘{name}’ not found{f' in package ‘{package}’' if package else ''}{hint}")


def _chosen(name: str, objects: dict[str, Saved]) -> Any:
    """The object of that name, or all that a file of that name holds."""
    if name in objects or len(objects) == 1:
        return as_data(objects.get(name, next(iter(objects.values()))), name)
    found = data_among(objects)
    return r_list(found.values(), names=found)


def _shipped(name: str) -> Any:
    if name in _SIMULATED:
        return pd.read_csv(FOLDER / f"{name}.csv")
    catalogue = _catalogue()
    files = {entry["file"]: entry for entry in catalogue.values() if "file" in entry}
    if (entry := catalogue.get(name) or files.get(name)) is None:
        _not_found(name, [*catalogue, *_SIMULATED], None)
    if "file" in entry:
        return _chosen(name, objects_of(name, (FOLDER / f"{entry['file']}.rda").read_bytes()))
    factors = entry["factors"] or {}
    types = {column: pd.CategoricalDtype(each["levels"], each["ordered"]) for column, each in factors.items()}
    types |= dict.fromkeys(entry["doubles"], float) | {"Unnamed: 0": str}
    types |= dict.fromkeys(entry["integers_with_na"], "Int64")
    table = pd.read_csv(FOLDER / f"{name}.csv", dtype=types, keep_default_na=False, na_values="NA")
    return table.set_index("Unnamed: 0").rename_axis(None) if entry["named_rows"] else table


def _from_package(name: str, package: str) -> Any:
    files = package_files(package)
    if name not in files:  # it may share a file that has another name
        for file, (form, content) in files.items():
            if form in ("rda", "rdata") and name.encode() in unpacked(content, file, MAX_UNPACKED_BYTES):
                objects = objects_of(file, content)
                if name in objects:
                    return _chosen(name, objects)
        _not_found(name, list(files), package)
    form, content = files[name]
    if form == "r":
        raise DataError(f"‘{package}’ makes ‘{name}’ with R code, which is never run: save it from R with saveRDS()")
    if form in ("rda", "rdata"):
        return _chosen(name, objects_of(name, content))
    text = io.BytesIO(unpacked(content, name, MAX_UNPACKED_BYTES))
    read = vars(read_table)["keeping_integers"]
    return read(text, header=True, sep=";" if form == "csv" else "", stringsAsFactors=True)


def find_data(name: str | None, package: str | None) -> Any:
    """An R value, or a DataFrame whose integers stay integers where some are missing."""
    if not (isinstance(name, str | None) and isinstance(package, str | None)):
        raise ArgumentError("data() takes the name of one data set, and of one package")
    if package not in (None, "datasets"):
        if name is None:
            return pd.DataFrame({"Item": sorted(package_files(package), key=str.casefold)})
        return _from_package(name, package)
    if name is None:
        titles = {item: entry["title"] for item, entry in _catalogue().items()} | _SIMULATED
        return pd.DataFrame(sorted(titles.items(), key=lambda row: row[0].casefold()), columns=["Item", "Title"])
    return _shipped(name)


@has_effects
@public
def data(name: str | None = None, package: str | None = None) -> pd.DataFrame:
    """A fresh copy of a data set of R, or of one of its packages (R's `data`).

    Most are data frames. A matrix, a table or a list comes as rmodels gives those elsewhere.
    "lbwi" and "gnp" are the lecture's two tables. They are simulated stand-ins: see fixtures/README.md.

    Args:
        name: The name of the data set, such as "mtcars". Without it, the data sets are listed.
        package: A package on CRAN, such as "MASS". Its archive is downloaded once, and none of its code is run.

    >>> data("mtcars").shape
    (32, 11)
    """
    return as_plain(find_data(name, package))
