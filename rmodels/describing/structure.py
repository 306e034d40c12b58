"""`str_`: a value's type, size and first elements."""

import re
from collections.abc import Mapping
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.boundary import has_effects, public
from rmodels.language.deparser import quoted
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.numbers import format_numbers, round_significant
from rmodels.printing.render import label_text
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.text import counted, pad_right, say, widest, width
from rmodels.values.coercion import times_of
from rmodels.values.conversion import as_r
from rmodels.values.rvector import RVector, character, frame_of, r_list

_SHOWN = {"int": 10, "short": 10, "num": 5, "logi": 6, "chr": 4}
_MOST_ELEMENTS = 99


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


def structure_text(x: object) -> str:
    return _structure(_as_described(x), " ")


def _as_described(x: Any) -> Any:
    """pandas holds integers with gaps as floats, so there whole numbers with a gap count as integers."""
    if isinstance(x, Result):
        x = {name: value for name in x.field_names() if (value := x[name]) is not None}
    if isinstance(x, Mapping):
        return r_list(map(_as_described, x.values()), names=map(str, x))
    if not isinstance(value := as_r(x), RVector) or value is x:
        return value
    if value.is_frame:
        return frame_of(map(_whole_as_integers, value.array), value.names)  # type: ignore[arg-type]
    keeps_names = isinstance(x, NamedVector | Matrix) or not isinstance(x, pd.Series)
    return _whole_as_integers(value if keeps_names else value.replace(names=None))


def _whole_as_integers(x: RVector) -> RVector:
    if x.kind != "double" or x.classes:
        return x
    present = x.array[~x.missing()]
    is_whole = 0 < len(present) < len(x) and not (present % 1).any() and np.abs(present).max() < 2**31
    return x.replace(kind="integer") if is_whole else x


def _structure(x: Any, indent: str, in_table: bool = False) -> str:
    if isinstance(x, Result):
        x = _as_described(x)
    if not isinstance(x, RVector):
        return " NULL\n" if x is None else f" {type(x).__name__}\n"
    attributes = dict(x.attributes)
    if x.classes[:1] == ("tbl_df",):
        text = f"tibble [{x.nrow:,} × {len(x)}] (S3: tbl_df/tbl/data.frame)\n" + _elements(x, indent)
    elif x.is_frame:
        others = [f"‘{name}’" for name in x.classes if name != "data.frame"]
        text = f"Classes {', '.join(others)} and " * bool(others) + f"'data.frame':\t{x.nrow} obs. of  "
        text += f"{counted(len(x), 'variable')}{':' * bool(len(x))}\n" + _elements(x, indent, in_table=True)
    elif x.is_list:
        text = f"List of {len(x)}\n" + _elements(x, indent) if len(x) else " list()\n"
        attributes |= {"class": character(x.classes)} if x.classes else {}
    else:
        text = _vector(x, indent, in_table)
        attributes = {name: each for name, each in attributes.items() if name not in ("tsp", "tzone")}
        if x.dimnames is not None:
            sides = [None if side is None else character(side) for side in x.dimnames]
            attributes = {"dimnames": r_list(sides, names=x.titles)} | attributes
        elif x.names is not None:
            attributes = {"names": character(x.names)} | attributes
    return text + "".join(
        f'{indent}- attr(*, "{name}")={_structure(value, indent + " ..")}' for name, value in attributes.items()
    )


def _elements(x: RVector, indent: str, in_table: bool = False) -> str:
    name_width = widest(name for name, _ in x.items())
    lines = [
        f"{indent}$ {pad_right(name, name_width)}:{_structure(item, indent + ' ..', in_table)}"
        for name, item in x.items()[:_MOST_ELEMENTS]
    ]
    return "".join(lines) + f"{indent} [list output truncated]\n" * (len(x) > _MOST_ELEMENTS)


def _size(x: RVector, in_table: bool) -> str:
    if x.dim is not None:
        extents = ", ".join(f"1:{extent}" if extent > 1 else "1" if extent else "0 " for extent in x.dim)
        return f"[{extents}{'(1d)' * (len(x.dim) == 1)}] "
    return " " if in_table else f"[1:{len(x)}] " if len(x) > 1 else ""


def _vector(x: RVector, indent: str, in_table: bool) -> str:
    size, first = _size(x, in_table), x.take(np.arange(min(len(x), 40)))
    prefix = f"'{x.classes[0]}' " if x.classes and not x.is_factor else ""
    prefix += "Named " * (x.names is not None and x.dim is None and not x.is_factor)

    def line(kind: str, cells: list[str], most: int) -> str:
        if not len(x) and not in_table and x.dim is None:
            return f" {kind}(0) \n"
        heading = f"{prefix}{kind} {size if cells else ''}"
        if isinstance(period := x.attributes.get("tsp"), RVector):
            start, end = (format_numbers([time], 3)[0] for time in period.array[:2].tolist())
            heading = f"Time-Series {size}from {start} to {end}: "
        return f" {heading}{' '.join(cells[:most])}{' ...' * (len(x) > most)}\n"

    if x.is_time and "difftime" not in x.classes:
        pattern = '"%Y-%m-%d"' if "Date" in x.classes else '"%Y-%m-%d %H:%M:%S"'
        most = 2 if in_table else 5
        dates = " ".join("NA" if pd.isna(time) else time.strftime(pattern) for time in times_of(first).stamps()[:most])
        return f" {x.classes[0]}{'' if in_table else f'[1:{len(x)}]'}, format: {dates}{' ...' * (len(x) > most)}\n"
    if x.kind == "character":
        cells = ["NA" if cell is None else quoted(cell) for cell in first.array]
        room = settings["width"] - 8 - len(size) - len("Named ") * (x.names is not None)
        fitting = sum(end < room for end in accumulate(width(cell) + 1 for cell in cells))
        return line("chr", cells, max(1, fitting) if indent == " " else _SHOWN["chr"])
    values = first.array[:10].tolist()
    if x.kind == "logical":
        return line("logi", [label_text(bool(each)) if each == each else "NA" for each in values], _SHOWN["logi"])
    if x.kind == "integer":
        size = "" if x.is_factor else size  # R gives no length for a factor
        cells = [str(int(each)) if each == each else "NA" for each in values]
        return line(_levels(x) if x.is_factor else "int", cells, _SHOWN["int"])
    sizes = [abs(each) for each in values if each and each == each]
    is_short = all(1e-10 < each < 1e10 and abs(each - round_significant(each, 3)) <= 9e-16 * each for each in sizes)
    most = _SHOWN["short" if is_short else "num"]
    cells = [
        re.sub(r"(\.\d+)e\+00$|\.0*$|(\.\d*[1-9])0+$", r"\1\2", cell.strip())
        for cell in format_numbers(values[:most], 3)
    ]
    return line("num", cells, most)


def _levels(factor: RVector) -> str:
    levels = ["NA" if level is None else quoted(level) for level in factor.levels or ()]
    count, mark = len(levels), "<" if factor.is_ordered else ","
    ends = accumulate(width(level) + 1 for level in levels)
    shown = next((at + 1 for at, end in enumerate(ends) if end > 13), count)
    listed = mark.join([*levels[:shown], *[".."] * (shown < count)])
    return f"{'Ord.factor' if factor.is_ordered else 'Factor'} w/ {counted(count, 'level')}{' ' * bool(count)}{listed}:"
