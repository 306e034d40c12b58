"""The table of the importance of components, which the summaries of `prcomp` and `princomp` share."""

from typing import ClassVar

import numpy as np

from rmodels.core.records import Record
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.numbers import format_numbers, round_decimals, undefined
from rmodels.printing.tables import Cells

_ROWS = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


class Importance(Record):
    """Each component's standard deviation and share of the variance."""

    deviations: Floats
    kept: int
    prefix: ClassVar[str]
    decimals: ClassVar[int | None] = None
    """To which the shares are rounded."""

    def default_digits(self) -> int | None:
        return None

    def _columns(self) -> dict[str, list[float]]:
        with np.errstate(invalid="ignore"):
            shares = undefined(self.deviations**2 / np.sum(self.deviations**2))
        rows = [shares.tolist(), shares.cumsum().tolist()]
        if self.decimals is not None:
            rows = [[round_decimals(share, self.decimals) for share in row] for row in rows]
        return {f"{self.prefix}{at + 1}": list(each) for at, each in enumerate(zip(self.deviations.tolist(), *rows))}

    @property
    def importance(self) -> Matrix:
        """All components, with names for those kept."""
        columns = self._columns()
        names = [name if at < self.kept else "" for at, name in enumerate(columns)]
        return Matrix(np.transpose(list(columns.values())), index=list(_ROWS), columns=names)

    def cells(self, digits: int | None = None) -> Cells:
        columns, digits = self._columns(), digits or self.default_digits()
        names = list(columns)[: self.kept]
        return Cells(_ROWS, names, [format_numbers(columns[name], digits) for name in names])
