"""All the measures of influence in one table, with the influential rows marked."""

import re

import numpy as np
from scipy import special

from rmodels.core.boundary import public
from rmodels.errors import FitError
from rmodels.formulas.matrix import INTERCEPT
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.language.call import Call
from rmodels.printing.abbreviation import abbreviate
from rmodels.printing.containers import Frame, Matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers, round_decimals
from rmodels.printing.render import frame_text, made_unique
from rmodels.printing.result import Plotted, Result, prints_if_unused
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells


class _Measures(Result):
    _values: Matrix
    _marks: Matrix
    call: Call

    r_fields = ("infmat", "is_inf", "call")

    @property
    def infmat(self) -> Matrix:
        return self._values.copy()

    @property
    def is_inf(self) -> Matrix:
        return self._marks.copy()

    def cells(self, digits: int | None = None) -> Cells:
        return self._values.cells(digits or max(3, settings["digits"] - 4))


class InfluenceMeasures(_Measures, Plotted):
    """The result of `influence_measures`."""

    def r_text(self, digits: int | None = None) -> str:
        names = made_unique([re.sub(r"[^\w.]", ".", name) for name in self._values.columns])
        table = Frame(self._values.to_numpy(), index=self._values.row_names(), columns=names)
        table["inf"] = np.where(self._marks.to_numpy().any(axis=1), "*", " ")
        digits = digits or max(3, settings["digits"] - 4)
        return _heading("Influence measures of", self.call) + "\n" + frame_text(table, digits)

    @prints_if_unused
    @public
    def summary(self) -> "InfluentialRows":
        """Only the rows that some measure marks."""
        marked = self._marks.to_numpy().any(axis=1)
        return InfluentialRows(_values=self.infmat[marked], _marks=self.is_inf[marked], call=self.call)


def _heading(title: str, call: Call) -> str:
    return f"{title}\n\t {' '.join(str(call).splitlines())} :\n"


class InfluentialRows(_Measures):
    """The summary of `influence_measures`: the rows that some measure marks."""

    def r_text(self, digits: int | None = None) -> str:
        heading = _heading("Potentially influential observations of", self.call)
        if not (count := len(self.infmat)):
            return heading + "NONE\n"
        digits = digits or max(2, settings["digits"] - 5)
        cells = format_numbers([round_decimals(value, digits) for value in self.infmat.to_numpy().ravel("F")])
        cells = [cell + "_*" * bool(mark) for cell, mark in zip(cells, self.is_inf.to_numpy().ravel("F"))]
        columns = [cells[start : start + count] for start in range(0, len(cells), count)]
        return heading + "\n" + matrix_text(self.infmat.row_names(), list(self.infmat), columns, right=False)


@public
def influence_measures(model: HasWorkingRegression) -> InfluenceMeasures:
    """DFBETAS, DFFITS, covariance ratios, Cook's distances and leverages (R's `influence.measures`).

    The fields are `infmat` and `is_inf`, and `summary` shows only the rows that are marked.

    Args:
        model: An lm or glm.

    >>> measures = influence_measures(lm("dist ~ speed", data=data("cars")))
    >>> int(measures.is_inf.any(axis=1).sum())
    5
    """
    rows = Deletion(model, "influence_measures")
    rank, count = rows.rank, np.count_nonzero(rows.hat)
    if count <= rank:
        raise FitError(f"too few cases i with h_ii > 0), n < k: there are {count} rows for {rank} coefficients")
    short = abbreviate(["1_" if name == INTERCEPT else name for name in rows.coefficient_names])
    names = [*(f"dfb.{name}" for name in short), "dffit", "cov.r", "cook.d", "hat"]
    columns = (rows.dfbetas(), rows.dffits(), rows.covariance_ratio(), rows.cooks_distance(), rows.hat)
    values = rows.labelled(np.column_stack(columns), [0.0] * rank + [np.nan, 1.0, np.nan, 0.0], names)
    # The cut-offs of Belsley, Kuh and Welsch (1980), and the median of F for Cook's distance.
    share = rank / (count - rank)
    bounds = [1.0] * rank + [3 * np.sqrt(share), 3 * share, special.fdtri(rank, count - rank, 0.5), 3 * rank / count]
    marks = (values - ([0.0] * rank + [0.0, 1.0, 0.0, 0.0])).abs() > bounds
    return InfluenceMeasures(_values=values, _marks=marks, call=rows.model.fit.call)
