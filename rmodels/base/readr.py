"""readr's readers: tibbles with the names as written, doubles for all numbers, and NA for empty cells."""

import re
from collections.abc import Callable, Mapping
from functools import wraps

from rmodels.base.boundary import WRAPPED
from rmodels.core.boundary import has_effects
from rmodels.errors import ArgumentError
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector
from rmodels.values.tibbles import made_tibble

__all__ = ["read_csv", "read_delim", "read_excel", "read_tsv"]


_CONVERTERS = {"c": "as_character", "d": "as_numeric", "i": "as_integer", "l": "as_logical", "f": "fct_inorder"}


def _guessed(column: RVector, text: RVector) -> RVector:
    """R's own reading of a column, but for what readr takes otherwise."""
    if column.is_numeric and any(re.match(r"0\d", cell or "") for cell in text.held):  # a code, such as 007
        return text
    if column.kind == "integer":
        return column.replace(kind="double")
    texts = [text for text in column.tolist() if text is not None] if column.kind == "character" else []
    if texts and all(re.fullmatch(r"\d{4}-\d\d-\d\d", text) for text in texts):
        return R_FUNCTIONS["as_Date"](column)
    if texts and all(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})*(\.\d*)?|0(\.\d*)?", text) for text in texts):
        return R_FUNCTIONS["as_numeric"](R_FUNCTIONS["gsub"](",", "", column))
    return column


def _letters(col_types: object, names: list[str]) -> list[str]:
    """Each column's type, from a letter for each or from a dict of letters. "?" is a guess."""
    if isinstance(col_types, Mapping):
        letters = [col_types.get(name, col_types.get(".default", "?")) for name in names]
    else:
        letters = list("".join(as_vector(col_types).tolist()) or "?" * len(names))
    if len(letters) != len(names) or not set(letters) <= {*_CONVERTERS, "?"}:
        raise ArgumentError(f"'col_types' must give one of the letters c, d, i, l, f and ? for {len(names)} columns")
    return letters


def _reader(separator: str) -> Callable[..., RVector]:
    @has_effects
    def read(
        file: object,
        *,
        col_names: object = True,
        col_types: object = None,
        na: object = ("", "NA"),
        skip: int = 0,
        show_col_types: bool = True,
    ) -> RVector:
        """A delimited file as a tibble. The columns' types are never announced."""
        given = as_vector(col_names)
        has_header = given.kind == "logical" and bool(given)
        options = {"sep": separator, "header": has_header, "na_strings": as_vector(na).tolist(), "skip": skip}
        options |= {"check_names": False, "strip_white": True}
        frame = R_FUNCTIONS["read_csv"](file, **options)
        texts = R_FUNCTIONS["read_csv"](file, colClasses="character", **options)
        names = list(frame.names) if has_header else [f"X{at + 1}" for at in range(len(frame))]
        if given.kind == "character":
            names[: len(given)] = given.tolist()
        names = [name if name and names.count(name) == 1 else f"{name}...{at + 1}" for at, name in enumerate(names)]
        columns = [
            _guessed(column, text) if letter == "?" else R_FUNCTIONS[_CONVERTERS[letter]](text)
            for column, text, letter in zip(frame.held, texts.held, _letters(col_types, names))
        ]
        return made_tibble(frame.replace(columns, names=names))

    return read


read_csv, read_tsv = _reader(","), _reader("\t")


@has_effects
def read_delim(file: object, delim: str, **options: object) -> RVector:
    """A file with any separator as a tibble (readr's `read_delim`)."""
    return _reader(delim)(file, **options)


@wraps(WRAPPED["read_excel"])
def read_excel(*args: object, **kwargs: object) -> RVector:
    frame = WRAPPED["read_excel"](*args, **kwargs)
    return made_tibble(frame.replace([x.replace(kind="double") if x.is_numeric else x for x in frame.held]))
