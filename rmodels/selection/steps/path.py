"""The moves that `step` made, and the table of them that is its result's `anova`."""

from typing import NamedTuple

import numpy as np

from rmodels.language.formula import Formula
from rmodels.printing import render
from rmodels.printing.containers import Frame


class Visit(NamedTuple):
    move: str
    df_residual: float
    deviance: float
    criterion: float


class PathTable(Frame):
    """The table of `stepAIC`, which has a heading and leaves NA blank."""

    @property
    def _constructor(self) -> type:
        return PathTable

    def r_text(self, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
        cells = render.frame_cells(self, digits)
        columns = [["" if cell.strip() == "NA" else cell for cell in column] for column in cells.columns]
        return self._heading + cells._replace(columns=columns).text()


class SearchPath(NamedTuple):
    visits: tuple[Visit, ...]
    criterion: str
    ends: tuple[Formula, Formula]
    """The first model and the last."""
    made_by: str

    def table(self) -> Frame:
        moves, df, deviances, criteria = zip(*self.visits)
        columns = {
            "Step": moves,
            "Df": np.diff(df, prepend=np.nan),
            "Deviance": np.abs(np.diff(deviances, prepend=np.nan)),
            "Resid. Df": df,
            "Resid. Dev": deviances,
            self.criterion: criteria,
        }
        if self.made_by == "step":
            return Frame(columns)
        table = PathTable(columns | {"Df": np.abs(columns["Df"])})
        first, last = self.ends
        table._heading = (
            f"Stepwise Model Path \nAnalysis of Deviance Table\n\nInitial Model:\n{first}\n\nFinal Model:\n{last}\n\n\n"
        )
        return table
