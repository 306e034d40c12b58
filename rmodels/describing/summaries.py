"""`summary` of a vector, factor, matrix or data frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_count
from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.numerics.quantiles import quantiles
from rmodels.printing.containers import NamedVector
from rmodels.printing.export import Exported
from rmodels.printing.layout import matrix_text, named_vector_text
from rmodels.printing.numbers import format_numbers, round_significant, zap_small
from rmodels.printing.result import Printed, match_field
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells
from rmodels.printing.text import justified, pad_right, widest, width
from rmodels.values.inputs import as_table, is_foreign, snapshot, to_value
from rmodels.values.kinds import Factor, Logical, numbers
from rmodels.values.statistics import trimmed_mean

MISSING = "NA's"
_NAMES = ("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
Entries = dict[str, Any]


def _entries(x: Any, name: str, maxsum: int, digits: int | None) -> Entries:
    """One vector's summary: floats for numbers, counts for a factor, and text for the rest."""
    value = to_value(x, name)
    if isinstance(value, Factor):
        if value.is_text:
            return {"Length": str(len(value.codes)), "Class": "character", "Mode": "character"}
        return _level_counts(value, maxsum)
    values = numbers(value).ravel()
    present = values[~np.isnan(values)]
    missing = len(values) - len(present)
    if isinstance(value, Logical):
        counts = {"FALSE": len(present) - int(present.sum()), "TRUE": int(present.sum()), MISSING: missing}
        return {"Mode": "logical"} | {label: str(count) for label, count in counts.items() if count}
    found: list[Any] = quantiles(present) if len(present) else [np.nan] * 5
    found.insert(3, trimmed_mean(present))
    if is_time(x) and len(present):
        times = pd.DatetimeIndex(x).dropna().tz_localize(None)
        found = [*times.to_series().quantile([0, 0.25, 0.5]), times.mean(), *times.to_series().quantile([0.75, 1])]
        found = [f"{time:%Y-%m-%d}" if times.is_normalized else f"{time:%Y-%m-%d %H:%M:%S}" for time in found]
    elif digits:
        found = [round_significant(each, digits) for each in found]
    return dict(zip(_NAMES, found)) | ({MISSING: missing} if missing else {})


def is_time(x: Any) -> bool:
    kind = getattr(getattr(x, "dtype", None), "kind", "O")
    return kind == "M" or (kind == "O" and np.ndim(x) == 1 and pd.api.types.infer_dtype(x).startswith("date"))


def _level_counts(factor: Factor, maxsum: int) -> Entries:
    missing, *counts = np.bincount(factor.codes + 1, minlength=len(factor.levels) + 1).tolist()
    pairs, room = list(zip(factor.levels, counts)), maxsum - (missing > 0)
    if len(pairs) > room:
        pairs.sort(key=lambda pair: -pair[1])
        pairs[room - 1 :] = [("(Other)", sum(count for _, count in pairs[room - 1 :]))]
    return dict(pairs) | ({MISSING: missing} if missing else {})


def _cells(entries: Entries, digits: int) -> list[str]:
    """The values as text. The count of missing numbers keeps out of their format."""
    values = list(entries.values())
    if values and isinstance(values[0], float):
        count = len(values) - (MISSING in entries)
        zapped = np.array(values, dtype=float)  # R zaps beside that count too
        zapped[np.isfinite(zapped)] = zap_small(zapped[np.isfinite(zapped)], digits + 4)
        shown = format_numbers(zapped[:count], digits)
        return shown + [f"{missing:.0f}" for missing in values[count:]]
    return [str(value) for value in values]


class VectorSummary(NamedVector):
    """A vector's summary, which prints with few digits."""

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        entries = dict(zip(self.index.tolist(), self.tolist()))
        cells = _cells(entries, digits or fewer_digits())
        if isinstance(entries.get("Min."), str):
            cells = [f'"{cell}"' for cell in cells]
        if MISSING not in entries:
            cells = ["" if cell.strip() in ("NA", "NaN") else cell for cell in cells]
        return named_vector_text(list(entries), cells)


def _vector(entries: Entries) -> NamedVector:
    is_counts = all(isinstance(value, int) for value in entries.values())
    return (NamedVector if is_counts else VectorSummary)(list(entries.values()), index=list(entries))


class FrameSummary(Printed, Exported):
    """The summaries of a table's columns. `s["x"]` is that of one."""

    def __init__(self, columns: Mapping[str, Entries], digits: int) -> None:
        self._columns, self._digits = columns, digits

    def __getitem__(self, name: str) -> NamedVector:
        return _vector(self._columns[match_field(str(name), list(self._columns), "the summary")])

    def cells(self, digits: int | None = None) -> Cells:
        height = max(map(len, self._columns.values()), default=0)
        names, columns = [], []
        for name, entries in self._columns.items():
            cells, label_width = _cells(entries, digits or self._digits), widest(entries)
            if "Min." not in entries or all(isinstance(value, int) for value in entries.values()):
                cells, _ = justified(cells, right=isinstance(next(iter(entries.values()), 0), int))
            lines = [f"{pad_right(label, label_width)}:{cell}  " for label, cell in zip(entries, cells)]
            names.append(" " * int(label_width - width(name) / 2) + name)
            columns.append(lines + [""] * (height - len(lines)))
        return Cells([""] * height, names, columns)

    def r_text(self, digits: int | None = None) -> str:
        if not self._columns:
            return "< table of extent 0 x 0 >\n"
        return matrix_text(*self.cells(digits)[:3], right=False)


@public
def summary(x: object, maxsum: int | None = None, digits: int | None = None) -> NamedVector | FrameSummary:
    """The quartiles and mean of numbers, or the counts of a factor's levels.

    Args:
        x: A vector, matrix or table.
        maxsum: The most levels to show. The default is 100 for a factor, and 7 in a table.
        digits: The number of significant digits.
    """
    x = snapshot(x) if is_foreign(x) else x
    if isinstance(x, np.ndarray) and x.ndim == 2:
        x = pd.DataFrame(np.asarray(x))
    maxsum = None if maxsum is None else check_count(maxsum, "maxsum", 2)
    digits = None if digits is None else check_count(digits, "digits")
    if isinstance(x, pd.DataFrame | Mapping):
        table = as_table(x)
        columns = {name: _entries(table.raw(name), name, maxsum or 7, 12) for name in table.names}
        return FrameSummary(columns, digits or fewer_digits())
    if not (pd.api.types.is_list_like(x) or np.isscalar(x)):
        no_method("summary", x)
    return _vector(_entries(x, "x", maxsum or 100, digits))
