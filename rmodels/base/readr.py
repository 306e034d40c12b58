"""readr's readers: tibbles with the names as written, doubles for all numbers, and NA for empty cells."""

import re

from rmodels.core.boundary import has_effects
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector
from rmodels.values.tibbles import made_tibble

__all__ = ["read_csv", "read_delim", "read_tsv"]


def _typed(column: RVector) -> RVector:
    if column.kind == "integer":
        return column.replace(kind="double")
    texts = [text for text in column.tolist() if text is not None] if column.kind == "character" else []
    if texts and all(re.fullmatch(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return R_FUNCTIONS["as_Date"](column)
    if texts and all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})*(\.\d*)?|0(\.\d*)?", text) for text in texts):
        return R_FUNCTIONS["as_numeric"](R_FUNCTIONS["gsub"](",", "", column))
    return column


@has_effects
def read_delim(
    file: object,
    delim: str = ",",
    *,
    col_names: object = True,
    na: object = ("", "NA"),
    skip: int = 0,
    show_col_types: bool = True,
) -> RVector:
    """A delimited file as a tibble (readr's `read_delim`). The columns' types are never announced."""
    given = as_vector(col_names)
    has_header = given.kind == "logical" and bool(given)
    options = {"sep": delim, "header": has_header, "na_strings": as_vector(na).tolist(), "skip": skip}
    frame = R_FUNCTIONS["read_csv"](file, check_names=False, strip_white=True, **options)
    names = list(frame.names) if has_header else [f"X{at + 1}" for at in range(len(frame))]
    if given.kind == "character":
        names[: len(given)] = given.tolist()
    names = [name if name and names.count(name) == 1 else f"{name}...{at + 1}" for at, name in enumerate(names)]
    return made_tibble(frame.replace(list(map(_typed, frame.held)), names=names))


@has_effects
def read_csv(
    file: object, col_names: object = True, *, na: object = ("", "NA"), skip: int = 0, show_col_types: bool = True
) -> RVector:
    """A file with commas as a tibble (readr's `read_csv`)."""
    return read_delim(file, ",", col_names=col_names, na=na, skip=skip)


@has_effects
def read_tsv(
    file: object, col_names: object = True, *, na: object = ("", "NA"), skip: int = 0, show_col_types: bool = True
) -> RVector:
    """A file with tabs as a tibble (readr's `read_tsv`)."""
    return read_delim(file, "\t", col_names=col_names, na=na, skip=skip)
