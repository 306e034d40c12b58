"""What the results of `prcomp` and `princomp` share, and what their summaries do."""

from typing import ClassVar

import numpy as np

from rmodels.core.types import MatrixLike
from rmodels.models.components.variables import Variables, on_index
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import format_numbers, round_decimals, undefined
from rmodels.printing.result import Plotted
from rmodels.printing.tables import Cells

_ROWS = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


class Components(Plotted):
    """Principal components, of which the first `kept` have axes and scores."""

    variables: Variables
    deviations: Floats
    centres: Floats | None
    scales: Floats | None
    kept: int
    prefix: ClassVar[str]

    @property
    def component_names(self) -> list[str]:
        return [f"{self.prefix}{number + 1}" for number in range(self.kept)]

    @property
    def center(self) -> NamedVector | Array | bool:
        return self.centres is not None and self.variables.vector(self.centres)

    @property
    def scale(self) -> NamedVector | Array | bool:
        return self.scales is not None and self.variables.vector(self.scales)

    def _new_scores(self, newdata: MatrixLike, axes: Floats) -> Matrix:
        values, index = self.variables.matching(newdata)
        centred = values if self.centres is None else values - self.centres
        return on_index((centred if self.scales is None else centred / self.scales) @ axes, index, self.component_names)


class Importance(Components):
    """Each component's standard deviation and share of the variance."""

    decimals: ClassVar[int | None] = None
    """To which the shares are rounded."""

    def _table(self) -> Floats:
        with np.errstate(invalid="ignore"):
            shares = undefined(self.deviations**2 / np.sum(self.deviations**2))
        rows = [shares.tolist(), shares.cumsum().tolist()]
        if self.decimals is not None:
            rows = [[round_decimals(share, self.decimals) for share in row] for row in rows]
        return np.array([self.deviations, *rows])

    @property
    def importance(self) -> Matrix:
        """All components, with names for those kept."""
        names = self.component_names + [""] * (len(self.deviations) - self.kept)
        return Matrix(self._table(), index=list(_ROWS), columns=names)

    def cells(self, digits: int | None = None) -> Cells:
        columns = self._table().T[: self.kept].tolist()
        return Cells(_ROWS, self.component_names, [format_numbers(column, digits) for column in columns])
