"""Any number, list, array, Series or DataFrame as R would print it."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, matched_keywords, public
from rmodels.language.caller import Place
from rmodels.language.deparser import backticked, quoted
from rmodels.language.digits import number_as_text
from rmodels.printing.layout import matrix_text, named_vector_text, omitted, shown_entries, vector_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.settings import checked_setting, settings
from rmodels.printing.tables import Cells
from rmodels.printing.text import counted, say, width

_SCALARS = (str, int, float, np.generic, type(None), type(pd.NA))
_EMPTY_TYPES = {"b": "logical", "i": "integer", "u": "integer", "f": "numeric"}


@has_effects
@public
def rprint(x: object, digits: int | None = None, **options: object) -> None:
    """Print anything as R would (R's `print`).

    Args:
        x: The value to print.
        digits: The number of significant digits. The default is the option's.
        **options: These are the other arguments of R's print method, such as `signif_stars` or `row_names`.

    >>> rprint([1.5, 20, None])
    [1]  1.5 20.0   NA
    """
    say(render(x, None if digits is None else checked_setting("digits", digits), **options))


def render(x: object, digits: int | None = None, **options: object) -> str:
    """R's text for a value, with its final newline. A class chooses its own by defining `r_text`."""
    printer = getattr(type(x), "r_text", None) or _printer_for(x)
    options = options and matched_keywords(printer, options, "rprint")
    with np.errstate(all="ignore"):
        return printer(x, digits, **options)


def _printer_for(x: object) -> Callable[..., str]:
    if isinstance(x, pd.DataFrame):
        return frame_text
    if isinstance(x, pd.Series):
        return series_text
    if type(x).__module__.startswith("polars.") and hasattr(x, "to_numpy"):
        return _polars_text
    if isinstance(x, Mapping):
        return list_text
    if isinstance(x, list | tuple) and not all(isinstance(item, _SCALARS) for item in x):
        return list_text
    if x is not None and isinstance(x, (*_SCALARS, list, tuple, range, np.ndarray, pd.Index, pd.Categorical)):
        return array_text
    return lambda x, digits: "NULL\n" if x is None else f"{x!r}\n"


def _polars_text(x: Any, digits: int | None = None, **options: Any) -> str:
    is_table = hasattr(x, "columns")
    return render(pd.DataFrame(x.to_dict(as_series=False)) if is_table else pd.Series(x.to_list()), digits, **options)


def label_text(value: object) -> str:
    """A name or level, as R's `as.character` gives it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, tuple):  # a label of a MultiIndex
        return ".".join(map(label_text, value))
    if value is None or value is pd.NA or value != value:
        return "<NA>"
    if isinstance(value, date | np.datetime64):
        return time_texts(pd.DatetimeIndex([value]))[0]
    return number_as_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def time_texts(times: pd.DatetimeIndex) -> list[str]:
    """Dates, with the time of day where that is not midnight."""
    return [str(time.tz_localize(None)).removesuffix(" 00:00:00") if time == time else "<NA>" for time in times]


def has_numbered_columns(x: pd.DataFrame) -> bool:
    """Whether integers only count the columns, as an array's do, and are not names, as years are."""
    return is_numbering(x.columns) and not (len(x.columns) and x.columns.min() > 1 and not hasattr(x, "r_text"))


def numbering_of(x: pd.Series | pd.DataFrame) -> pd.Index | None:
    """The index whose positions, from 1, are the row numbers of `x`, or None if those are its labels plus one.

    Labels from 1 to n, as R writes them, print as they are. The rows after the first of another table look the same,
    and are told apart by finding that table among the caller's variables.
    """
    if hasattr(type(x), "r_text"):
        return x._numbered_by
    index = x.index
    if not (is_numbering(index) and len(index) and index[0] == 1 and index.equals(pd.RangeIndex(1, len(x) + 1))):
        return None
    first = x if x.ndim == 1 else x.iloc[:, 0] if x.shape[1] else pd.Series()
    for _, whole in Place.here().variables():
        if isinstance(whole, pd.Series | pd.DataFrame) and len(whole) > len(x) and is_numbering(whole.index):
            column = whole if whole.ndim == 1 else whole.get(first.name)
            if whole.index[0] == 0 and isinstance(column, pd.Series) and column.iloc[1 : len(x) + 1].equals(first):
                return None
    return index


def is_numbering(index: pd.Index) -> bool:
    """Whether an index only counts rows, and so is shown from 1."""
    return index.dtype.kind in "iu" and index.name is None


def index_text(index: pd.Index, numbered_by: pd.Index | None = None) -> list[str]:
    """Row labels as R shows them. With `numbered_by`, they are positions in that index."""
    if numbered_by is not None and (positions := numbered_by.get_indexer(index)).min(initial=0) >= 0:
        index = pd.Index(positions)
    if not is_numbering(index):
        return [label if type(label) is str else label_text(label) for label in index.tolist()]
    return made_unique([str(number + 1) for number in index.tolist()])


def made_unique(names: Sequence[str], separator: str = ".") -> list[str]:
    """Repeats get `.1`, `.2` and so on (R's `make.unique`)."""
    taken = set(names)
    if len(taken) == len(names):
        return list(names)
    suffixes: dict[str, int] = {}
    unique = []
    for name in names:
        candidate, suffix = name, suffixes.get(name)
        while suffix is not None and candidate in taken:
            suffix += 1
            candidate = f"{name}{separator}{suffix}"
        suffixes[name] = suffix or 0
        taken.add(candidate)
        unique.append(candidate)
    return unique


def format_cells(values: Any, digits: int | None = None, quote: bool = False) -> tuple[list[str], bool]:
    """The cells of one vector, and whether they are text."""
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return format_numbers(values, digits), False
    kind = "categorical" if isinstance(values, pd.Categorical) else pd.api.types.infer_dtype(values)
    missing = np.asarray(pd.isna(values)).tolist()
    if kind.startswith("date"):
        values = pd.Series(values).astype(str)
    items = values.tolist()
    if kind in ("floating", "mixed-integer-float", "decimal", "integer-na"):
        numbers = [np.nan if gone and not isinstance(x, float) else float(x) for x, gone in zip(items, missing)]
        return format_numbers(numbers, digits), False
    if kind in ("integer", "boolean", "empty"):
        return ["NA" if gone else label_text(item) for item, gone in zip(items, missing)], False
    na = "NA" if quote else "<NA>"
    return [na if gone else cell_text(item, quote) for item, gone in zip(items, missing)], True


def cell_text(item: object, quote: bool) -> str:
    text = label_text(item)
    if quote:
        return quoted(text)
    return text if text.isprintable() and "\\" not in text else quoted(text, "\0")[1:-1]


def values_text(values: Any, names: Sequence[str] | None, digits: int | None, quote: bool = True) -> str:
    """A vector or a factor, with or without names."""
    is_factor = isinstance(values.dtype, pd.CategoricalDtype)
    levels = levels_text(list(map(label_text, values.dtype.categories)), values.dtype.ordered) if is_factor else ""
    if not len(values):
        kind = "factor" if is_factor else _EMPTY_TYPES.get(values.dtype.kind, "character")
        return f"{kind}(0)\n{levels}"
    shown = shown_entries(len(values))
    cells, is_text = format_cells(values[:shown], digits, quote and not is_factor)
    text = vector_text(cells, not is_text) if names is None else named_vector_text(names[:shown], cells)
    return text + omitted(len(values) - shown, "entries") + levels


def levels_text(levels: Sequence[str], ordered: bool) -> str:
    separator = " < " if ordered else " "
    room = settings["width"] - 15
    ends = np.cumsum([width(level) + len(separator) for level in levels])
    if len(levels) <= 1 or ends[-1] <= room:
        return f"Levels: {separator.join(levels)}\n"
    fitting = max(1, int(np.argmax(ends > room)))
    shown = [*levels[: max(1, fitting - 1)], "...", *([levels[-1]] if fitting > 1 else [])]
    return f"{len(levels)} Levels: {separator.join(shown)}\n"


def series_values(x: pd.Series) -> np.ndarray | pd.api.extensions.ExtensionArray:
    """numpy's array for plain values, and pandas' for times, factors and the like. It must not be changed."""
    return x.to_numpy() if isinstance(x.dtype, np.dtype) and x.dtype.kind not in "mM" else x.array


def shows_names(x: pd.Series) -> bool:
    """A column of a table has no names, as in R. Any other Series with labels shows them."""
    return not is_numbering(x.index) and (x.name is None or x.index.name is not None)


def series_text(x: pd.Series, digits: int | None = None, quote: bool = True) -> str:
    return values_text(series_values(x), index_text(x.index) if shows_names(x) else None, digits, quote)


def array_text(x: Any, digits: int | None = None, quote: bool = True) -> str:
    if isinstance(x, pd.Categorical):
        return values_text(x, None, digits)
    if isinstance(x, list | tuple):
        # R's c(1, 2) is a vector of doubles.
        x = np.array([float(item) if type(item) is int else item for item in x], dtype=object if x else float)
    values = np.atleast_1d(np.asarray(x))
    if values.ndim == 1:
        return values_text(values, None, digits, quote)
    if values.ndim > 2:
        pages = (array_text(values[:, :, at], digits, quote) for at in range(values.shape[2]))
        return "".join(f", , {at + 1}\n\n{page}\n" for at, page in enumerate(pages))
    return table_text(pd.DataFrame(values), None, digits, quote)


def bracketed_rows(numbers: Sequence[int]) -> list[str]:
    # R leaves room for one row more than there are, so that 9 rows have the margin of 10.
    label_width = len(str(max(len(numbers), max(numbers, default=0)) + 1)) + 3
    return [f"[{number + 1},]".rjust(label_width) for number in numbers]


def _shown_rows(x: pd.DataFrame) -> int:
    return min(len(x), settings["max_print"] // max(1, len(x.columns)))


def table_text(x: pd.DataFrame, row_names: Sequence[str] | None, digits: int | None, quote: bool = True) -> str:
    """A matrix. Without `row_names`, rows are labelled `[1,]`."""
    if x.shape == (0, 0):
        return "<0 x 0 matrix>\n"
    shown, columns = _shown_rows(x), x.columns
    formatted = [format_cells(column, digits, quote) for column in x.values[:shown].T]
    names = [f"[,{at + 1}]" for at in columns] if has_numbered_columns(x) else index_text(columns)
    titled = columns.name is not None
    text = matrix_text(
        (bracketed_rows(x.index.tolist()) if row_names is None else row_names)[:shown],
        names,
        [cells for cells, _ in formatted],
        right=not any(is_text for _, is_text in formatted),
        row_title=str(x.index.name or "") if titled else None,
        column_title=str(x.columns.name) if titled else None,
    )
    return text + omitted(len(x) - shown, "rows")


def frame_cells(x: pd.DataFrame, digits: int | None = None) -> Cells:
    columns = [format_cells(series_values(column), digits)[0] for _, column in pd.DataFrame(x).items()]
    names = [f"V{at + 1}" for at in x.columns] if has_numbered_columns(x) else index_text(x.columns)
    return Cells(index_text(x.index, numbering_of(x)), names, columns)


def frame_text(x: pd.DataFrame, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
    """A data frame."""
    if not x.shape[1]:
        return f"data frame with 0 columns and {counted(len(x), 'row')}\n"
    shown = _shown_rows(x)
    labels, names, columns, _ = frame_cells(x if shown == len(x) else x.iloc[:shown], digits)
    if not len(x):
        return vector_text(names, right=False) + "<0 rows> (or 0-length row.names)\n"
    text = matrix_text(labels if row_names else [""] * shown, names, columns, right)
    return text + omitted(len(x) - shown, "rows")


def list_text(x: Any, digits: int | None = None, prefix: str = "") -> str:
    """A list, with `$name` or `[[1]]` over each element."""
    if not len(x):
        return "named list()\n" if isinstance(x, Mapping) else "list()\n"
    if isinstance(x, Mapping):
        tagged = [(f"{prefix}${backticked(str(name))}", item) for name, item in x.items()]
    else:
        tagged = [(f"{prefix}[[{at + 1}]]", item) for at, item in enumerate(x)]
    shown = shown_entries(len(tagged))
    text = "".join(f"{tag}\n{_element_text(item, digits, tag)}\n" for tag, item in tagged[:shown])
    return text + omitted(len(tagged) - shown, "entries")


def attributes_text(attributes: Mapping[str, object], digits: int | None) -> str:
    tagged = ((f'attr(,"{name}")', item) for name, item in attributes.items())
    return "".join(f"{tag}\n{_element_text(item, digits, tag)}" for tag, item in tagged)


def _element_text(item: object, digits: int | None, tag: str) -> str:
    return list_text(item, digits, tag) if _printer_for(item) is list_text else render(item, digits)
