"""emmeans' tables: a block for each group, with notes below."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Self

import numpy as np

from rmodels.printing.containers import Frame
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers, round_significant, zap_small
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.printing.text import justified

LIMITS = ("lower.CL", "upper.CL", "asymp.LCL", "asymp.UCL")
_STATISTICS = ("t.ratio", "z.ratio", "F.ratio")


class GridSummary(Frame):
    """A DataFrame of marginal means, contrasts or joint tests, which prints as emmeans does."""

    _metadata: ClassVar = [*Frame._metadata, "_estimate", "_by", "_notes", "_digits"]
    _estimate = ""
    _by: Sequence[str] = ()
    _notes: Sequence[str] = ()
    _digits: int | None = None

    @classmethod
    def of(cls, columns: Mapping[str, object], estimate: str, by: Sequence[str], notes: Sequence[str]) -> Self:
        table = cls(columns)
        table._estimate, table._by, table._notes = estimate, tuple(by), tuple(notes)
        return table

    def in_full(self) -> Self:
        """Print all of the usual digits, and not just those that the errors warrant."""
        self._digits = settings["digits"]
        return self

    def _arrays(self) -> dict[str, np.ndarray]:
        return {str(name): column.to_numpy() for name, column in self.items()}

    def cells(self, digits: int | None = None) -> Cells:
        texts = _formatted(self._arrays(), self._estimate, digits)
        return Cells([""] * len(self), list(texts), list(texts.values()))

    def r_text(self, digits: int | None = None) -> str:  # type: ignore[override]
        if self.empty:
            return super().r_text(digits)
        return table_text(self._arrays(), self._estimate, self._by, self._notes, digits or self._digits)


def table_text(
    columns: Mapping[str, np.ndarray], estimate: str, by: Sequence[str], notes: Sequence[str], digits: int | None
) -> str:
    texts, by = _formatted(columns, estimate, digits), [name for name in by if name in columns]
    blocks: dict[str, list[int]] = {}
    for row in range(len(next(iter(texts.values())))):
        blocks.setdefault(", ".join(f"{name} = {texts[name][row]}" for name in by), []).append(row)
    shown = {}
    for name in (name for name in texts if name not in by):
        is_text = columns[name].dtype.kind not in "fiu"
        heading, *cells = justified([name, *texts[name]], right=False)[0] if is_text else (name, *texts[name])
        shown[heading] = cells
    parts = (
        (title and f"{title}:\n")
        + matrix_text([""] * len(rows), list(shown), [[cells[row] for row in rows] for cells in shown.values()])
        + "\n"
        for title, rows in blocks.items()
    )
    return "".join(parts) + "".join(f"{note} \n" for note in notes)


def _formatted(columns: Mapping[str, np.ndarray], estimate: str, digits: int | None) -> dict[str, list[str]]:
    columns = dict(columns)
    if "SE" in columns and not digits:
        columns["SE"] = np.array([round_significant(error, 3) for error in columns["SE"].tolist()])
    if not digits:
        has_both = estimate in columns and "SE" in columns
        digits = _useful_digits(columns[estimate], columns["SE"]) if has_both else settings["digits"]
    texts = {}
    for name, column in columns.items():
        values = column.tolist()
        if column.dtype.kind not in "fiu":
            texts[name] = list(map(str, values))
        elif name == "p.value":
            texts[name] = ["NA" if p != p else "<0.0001" if p < 0.0001 else f"{p:.4f}" for p in values]
        elif name in _STATISTICS:
            texts[name] = format_numbers(column.round(3).tolist(), 15, nsmall=3)
        elif name in ("df", "df2"):
            texts[name] = format_numbers(column.round(2).tolist(), digits)
        else:
            texts[name] = format_numbers(zap_small(values, 7) if name in (estimate, *LIMITS) else values, digits)
    if estimate in columns:
        texts[estimate] = ["nonEst" if text.endswith("NA") else text for text in texts[estimate]]
    return texts


def _useful_digits(estimates: np.ndarray, errors: np.ndarray) -> int:
    """Enough to show the width of the narrowest interval, and at least three."""
    known = errors > 0
    ratios = (np.abs(estimates[known]) + 2 * errors[known]) / (4 * errors[known])
    return int(np.clip(np.round(1.51 + np.log10(np.nanmax(ratios, initial=1))), 3, 15))
