"""`str_`: a value's type, size and first elements."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.describing.summaries import is_time
from rmodels.language.deparser import quoted
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.numbers import format_numbers, round_significant
from rmodels.printing.render import index_text, is_numbering, label_text
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.text import counted, pad_right, say, widest, width
from rmodels.values.inputs import is_foreign, snapshot, to_value
from rmodels.values.kinds import Factor, Logical, numbers

_SHOWN = {"int": 10, "short": 10, "num": 5, "logi": 6, "chr": 4}


@has_effects
@public
def str_(object: object) -> None:
    """Print the structure of a table, vector, matrix, dict or result (R's `str`).

    Args:
        object: The value to describe.

    >>> str_(data("cars"))
    'data.frame':	50 obs. of  2 variables:
     $ speed: num  4 4 7 7 8 9 10 10 10 11 ...
     $ dist : num  2 10 4 22 16 10 18 26 34 17 ...
    """
    say(structure_text(object))


def structure_text(x: Any, indent: str = " ", in_table: bool = False) -> str:
    if is_foreign(x):
        x = snapshot(x)
        x = pd.DataFrame(x) if isinstance(x, dict) else x
    if isinstance(x, pd.DataFrame) and not isinstance(x, Matrix):
        heading = f"'data.frame':\t{len(x)} obs. of  {counted(x.shape[1], 'variable')}{':' * bool(x.shape[1])}\n"
        return heading + _elements([(str(name), column) for name, column in x.items()], indent, in_table=True)
    if isinstance(x, Result):
        x = {name: value for name in x.field_names() if (value := x[name]) is not None}
    if isinstance(x, Mapping):
        return f"List of {len(x)}\n" + _elements([(str(name), item) for name, item in x.items()], indent)
    if isinstance(x, list | tuple) and not all(map(pd.api.types.is_scalar, x)):
        return f"List of {len(x)}\n" + _elements([("", item) for item in x], indent)
    if not (pd.api.types.is_list_like(x, allow_sets=False) or np.isscalar(x)):
        return " NULL\n" if x is None else f" {type(x).__name__}\n"
    if np.ndim(x) > 1:
        size = f"[{', '.join(f'1:{extent}' for extent in np.shape(x))}] "
        text = _vector(np.asarray(x).ravel("F"), size, indent)
        names = [None if is_numbering(axis) else index_text(axis) for axis in getattr(x, "axes", ())]
        return text + (f'{indent}- attr(*, "dimnames")={structure_text(names, indent + " ..")}' if any(names) else "")
    x = [x] if np.isscalar(x) else x
    size = " " if in_table else f"[1:{len(x)}] " if len(x) > 1 else ""
    if isinstance(x, NamedVector) and not in_table:
        names_text = _vector(x.row_names(), size, indent + " ..")
        return f' Named{_vector(x, size, indent)}{indent}- attr(*, "names")={names_text}'
    return _vector(x, size, indent)


def _elements(items: list[tuple[str, Any]], indent: str, in_table: bool = False) -> str:
    name_width = widest(name for name, _ in items)
    return "".join(
        f"{indent}$ {pad_right(name, name_width)}:{structure_text(item, indent + ' ..', in_table)}"
        for name, item in items
    )


def _vector(x: Any, size: str, indent: str) -> str:
    def line(kind: str, cells: list[str], most: int) -> str:
        if not len(x) and size != " ":
            return f" {kind}(0) \n"
        return f" {kind} {size if cells else ''}{' '.join(cells[:most])}{' ...' * (len(x) > most)}\n"

    first = x.iloc[:40] if isinstance(x, pd.Series) else x[:40]
    if is_time(x):
        times = pd.DatetimeIndex(first)
        kind, pattern = ("Date", '"%Y-%m-%d"') if times.dropna().is_normalized else ("POSIXct", '"%Y-%m-%d %H:%M:%S"')
        most = 2 if size == " " else 5
        dates = " ".join("NA" if pd.isna(time) else time.strftime(pattern) for time in times[:most])
        return f" {kind}{'' if size == ' ' else f'[1:{len(x)}]'}, format: {dates}{' ...' * (len(x) > most)}\n"
    is_typed = hasattr(x, "dtype") and x.dtype != object  # then the first elements tell the type of all
    value = to_value(first if is_typed else x, "x")
    if isinstance(value, Factor) and not value.is_text:
        size = ""  # R gives no length for a factor
        return line(_levels(value), [str(code + 1) if code >= 0 else "NA" for code in value.codes[:10]], _SHOWN["int"])
    if isinstance(value, Factor):
        cells = [quoted(value.levels[code]) if code >= 0 else "NA" for code in value.codes[:40]]
        room = settings["width"] - 7 - len(size)
        fitting = sum(end < room for end in accumulate(width(cell) + 1 for cell in cells))
        return line("chr", cells, max(1, fitting) if indent == " " else _SHOWN["chr"])
    values = numbers(value)[:10].tolist()
    if isinstance(value, Logical):
        return line("logi", [label_text(bool(each)) if each == each else "NA" for each in values], _SHOWN["logi"])
    if _is_integer(x):
        return line("int", [f"{each:.0f}" if each == each else "NA" for each in values], _SHOWN["int"])
    sizes = [abs(each) for each in values if each and each == each]
    is_short = all(1e-10 < each < 1e10 and abs(each - round_significant(each, 3)) <= 9e-16 * each for each in sizes)
    most = _SHOWN["short" if is_short else "num"]
    cells = [
        re.sub(r"(\.\d+)e\+00$|\.0*$|(\.\d*[1-9])0+$", r"\1\2", cell.strip())
        for cell in format_numbers(values[:most], 3)
    ]
    return line("num", cells, most)


def _is_integer(x: Any) -> bool:
    """pandas holds integers with gaps as floats, so whole numbers with a gap count too."""
    kind = "i" if isinstance(x, range) else getattr(getattr(x, "dtype", None), "kind", "O")
    values = numbers(to_value(x, "x"))
    present = values[~np.isnan(values)]
    has_gaps = kind == "f" and 0 < len(present) < len(values)
    return (kind in "iu" or (has_gaps and not (present % 1).any())) and np.abs(present).max(initial=0) < 2**31


def _levels(factor: Factor) -> str:
    count, mark = len(factor.levels), "<" if factor.ordered else ","
    ends = accumulate(width(level) + 3 for level in factor.levels)
    shown = next((at + 1 for at, end in enumerate(ends) if end > 13), count)
    listed = mark.join([*map(quoted, factor.levels[:shown]), *[".."] * (shown < count)])
    return f"{'Ord.factor' if factor.ordered else 'Factor'} w/ {counted(count, 'level')}{' ' * bool(count)}{listed}:"
