"""The Bonferroni test of the largest studentised residuals."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_count, check_number
from rmodels.core.boundary import public
from rmodels.errors import FitError
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.numerics import Floats
from rmodels.printing.containers import NamedVector
from rmodels.printing.numbers import format_number, format_numbers, round_significant
from rmodels.printing.result import Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.values.labels import RowLabels


class OutlierTest(Result):
    """The result of `outlierTest`."""

    rows: RowLabels
    table: Floats
    """Three rows: the residuals, their p-values, and those corrected."""
    signif: bool
    cutoff: float

    r_fields = ("rstudent", "p", "bonf_p", "signif", "cutoff")

    @property
    def rstudent(self) -> NamedVector:
        return self.rows.vector(self.table[0])

    @property
    def p(self) -> NamedVector:
        return self.rows.vector(self.table[1])

    @property
    def bonf_p(self) -> NamedVector:
        return self.rows.vector(self.table[2])

    def cells(self, digits: int | None = None) -> Cells:
        residuals, *p_values = self.table.tolist()
        rounded = ([round_significant(value, digits or 5) for value in column] for column in p_values)
        columns = [format_numbers(column, settings["digits"]) for column in (residuals, *rounded)]
        return Cells(self.rows.names(), ("rstudent", "unadjusted p-value", "Bonferroni p"), columns)

    def r_text(self, digits: int | None = None) -> str:
        table = self.cells(digits).text()
        if self.signif:
            return table
        cutoff = format_number(self.cutoff)
        return f"No Studentized residuals with Bonferroni p < {cutoff}\nLargest |rstudent|:\n{table}"


@public
def outlierTest(
    model: HasWorkingRegression, cutoff: float = 0.05, n_max: float = 10, order: bool = True
) -> OutlierTest:
    """Test the studentised residuals, with Bonferroni's correction for their number (car's `outlierTest`).

    Args:
        model: An lm or glm.
        cutoff: Rows with a corrected p-value up to this are shown. If there is none, the most extreme row is.
        n_max: The most rows to show.
        order: Whether the most extreme rows come first.

    >>> outlierTest(lm("dist ~ speed", data=data("cars")))
    No Studentized residuals with Bonferroni p < 0.05
    Largest |rstudent|:
       rstudent unadjusted p-value Bonferroni p
    49 3.184993          0.0025707      0.12853
    """
    cutoff = cutoff if cutoff == np.inf else check_number(cutoff, "cutoff", 0)
    n_max = n_max if n_max == np.inf else check_count(n_max, "n_max")
    rows = Deletion(model, "outlierTest")
    residuals = rows.studentized()
    if not (count := int(np.count_nonzero(residuals == residuals))):
        raise FitError(f"no row has a studentized residual: the fit has {rows.df} residual degrees of freedom")
    # Only the most extreme rows can be shown in order, so the others need no p-value.
    sizes = np.nan_to_num(np.abs(residuals), nan=-1.0)
    most = int(min(n_max, count)) if order else count
    chosen = np.flatnonzero(sizes >= np.partition(sizes, -most)[-most])
    if order:
        chosen = chosen[np.argsort(-sizes[chosen], kind="stable")]
    tails = special.stdtr(rows.df - 1, -sizes[chosen]) if rows.model.is_linear else special.ndtr(-sizes[chosen])
    corrected = 2 * tails * count
    shown = np.flatnonzero(corrected <= cutoff)[: int(min(n_max, count))]
    if not (signif := len(shown) > 0):
        shown = np.argmax(sizes[chosen], keepdims=True)
    table = np.array([residuals[chosen], 2 * tails, np.where(corrected > 1, np.nan, corrected)])[:, shown]
    return OutlierTest(rows=rows.rows.take(chosen[shown]), table=table, signif=signif, cutoff=cutoff)
