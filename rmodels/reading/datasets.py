"""The tables that ship with the package."""

import json
from pathlib import Path

import pandas as pd

from rmodels.core.boundary import public
from rmodels.errors import ArgumentError, suggestion

_FOLDER = Path(__file__).parent.parent / "datasets"
_SIMULATED = ("lbwi", "gnp")


@public
def data(name: str) -> pd.DataFrame:
    """A fresh copy of one of the data frames of R's datasets package (R's `data`).

    "lbwi" and "gnp" are the lecture's two tables. They are simulated stand-ins: see fixtures/README.md.

    Args:
        name: The name of the data set, such as "mtcars".

    >>> data("mtcars").shape
    (32, 11)
    """
    catalogue = json.loads((_FOLDER / "catalogue.json").read_text(encoding="utf-8"))
    if name in _SIMULATED:
        return pd.read_csv(_FOLDER / f"{name}.csv")
    if name not in catalogue:
        raise ArgumentError(f"data set ‘{name}’ not found{suggestion(str(name), (*catalogue, *_SIMULATED))}")
    entry = catalogue[name]
    factors = entry["factors"] or {}
    types = {column: pd.CategoricalDtype(each["levels"], each["ordered"]) for column, each in factors.items()}
    types |= dict.fromkeys(entry["doubles"], float) | {"Unnamed: 0": str}
    table = pd.read_csv(_FOLDER / f"{name}.csv", dtype=types, keep_default_na=False, na_values="NA")
    return table.set_index("Unnamed: 0").rename_axis(None) if entry["named_rows"] else table
