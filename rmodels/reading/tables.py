"""One table from a file of any kind that rmodels reads."""

from pathlib import Path

import pandas as pd

from rmodels.errors import DataError
from rmodels.reading.foreign import read_dta, read_excel, read_sav
from rmodels.reading.r_files import load, readRDS
from rmodels.reading.readers import read_csv

_READERS = {
    ".rds": readRDS, ".rdata": load, ".rda": load, ".xlsx": read_excel, ".xlsm": read_excel, ".xls": read_excel,
    ".dta": read_dta, ".sav": read_sav, ".zsav": read_sav,
}  # fmt: skip


def read_any(path: str | Path) -> pd.DataFrame:
    """The ending of the name chooses the reader. Any other ending means text."""
    found = _READERS.get(Path(path).suffix.lower(), read_csv)(path)  # type: ignore[operator]
    objects = found if isinstance(found, dict) else {"": found}
    tables = {name: each for name, each in objects.items() if isinstance(each, pd.DataFrame)}
    if len(tables) != 1:
        held = f"several data frames ({', '.join(tables)}): take one from load()" if tables else "no data frame"
        raise DataError(f"'{path}' holds {held}")
    return next(iter(tables.values()))
