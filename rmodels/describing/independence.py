"""`summary` of a contingency table."""

from functools import reduce

import numpy as np
from scipy import special

from rmodels.printing.numbers import format_number, format_p_values, undefined, zap_small
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells


class TableSummary(Result):
    """The summary of a `table`, which tests its factors for independence if there are several."""

    _call: str
    n_vars: int
    n_cases: float
    statistic: float
    parameter: int
    approx_ok: bool
    p_value: float

    def cells(self, digits: int | None = None) -> Cells:
        digits = digits or max(1, settings["digits"] - 3)
        statistic = format_number(zap_small([self.statistic], digits)[0])
        (p_value,) = format_p_values([self.p_value], digits, eps=0)
        return Cells.of_row({"Chisq": statistic, "df": str(self.parameter), "p-value": p_value})

    def r_text(self, digits: int | None = None) -> str:
        text = f"Call: {self._call}\n" if self._call else ""
        text += f"Number of cases in table: {self.n_cases:.10g} \nNumber of factors: {self.n_vars} \n"
        if self.n_vars == 1:
            return text
        text += "Test for independence of all factors:\n"
        text += f"\t{self.cells(digits).equations()}\n"
        return text if self.approx_ok else text + "\tChi-squared approximation may be incorrect\n"


def table_summary(counts: np.ndarray, call: str) -> TableSummary:
    total, axes = counts.sum(), set(range(counts.ndim))
    expected = total * reduce(np.multiply.outer, [counts.sum(tuple(axes - {axis})) / total for axis in sorted(axes)])
    statistic = undefined(((counts - expected) ** 2 / expected).sum())
    df = counts.size - 1 - sum(size - 1 for size in counts.shape)
    return TableSummary(
        _call=call,
        n_vars=counts.ndim,
        n_cases=total.item(),
        statistic=statistic,
        parameter=df,
        approx_ok=bool((expected >= 5 - 1e-12).all()),
        p_value=float(special.chdtrc(df, statistic)),
    )
