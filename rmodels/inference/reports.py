"""Tables of coefficients, printed on their own."""

import sys
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import chosen_positions
from rmodels.core.boundary import has_effects, public
from rmodels.core.types import MatrixLike, Selection
from rmodels.core.verbs import call_verb, no_method
from rmodels.errors import ArgumentError
from rmodels.inference.coefficients import RegressionSummary
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.printing.render import index_text
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells, coefficient_cells
from rmodels.printing.text import say


def coefficient_matrix_cells(
    rows: Sequence[str],
    columns: Sequence[str],
    values: Floats,
    digits: int | None = None,
    signif_stars: bool | None = None,
    *,
    estimates: Sequence[int] | None = None,
    statistics: Sequence[int] | None = None,
    zapped: Sequence[int] = (),
    has_p_value: bool | None = None,
    shows_p_value: bool | None = None,
    na: str = "NA",
    eps: float = sys.float_info.epsilon,
) -> Cells:
    """Unless told otherwise, R takes the columns for estimates, then one statistic, and then perhaps p-values."""
    if has_p_value is None:
        has_p_value = len(columns) >= 4 and columns[-1].startswith(("Pr(", "p-v"))
    if shows_p_value and not has_p_value:
        raise ArgumentError("'P_values' is True, but 'has_Pvalue' is not")
    others = len(columns) - has_p_value
    if has_p_value and shows_p_value is not None and not shows_p_value:
        columns, values, has_p_value = columns[:-1], values[:, :-1], False
    if estimates is None:
        estimates = range(others - (1 if statistics is None else len(statistics)))
    if statistics is None:
        statistics = [at for at in [len(estimates)] if at < others]
    return coefficient_cells(
        rows, columns, values, digits, signif_stars,
        estimates=estimates, statistics=statistics, zapped=zapped, has_p_value=has_p_value, na=na, eps=eps,
    )  # fmt: skip


@has_effects
@public
def printCoefmat(
    x: MatrixLike,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool = True,
    *,
    cs_ind: Selection | None = None,
    tst_ind: Selection | None = None,
    zap_ind: Selection = (),
    P_values: bool | None = None,
    has_Pvalue: bool | None = None,
    eps_Pvalue: float = sys.float_info.epsilon,
    na_print: str = "NA",
) -> None:
    """Print a matrix as a summary prints its coefficients (R's `printCoefmat`).

    Args:
        x: The matrix, or a table of numbers.
        digits: The significant digits.
        signif_stars: Whether to mark small p-values.
        signif_legend: Whether to explain the marks.
        cs_ind: The columns of estimates and standard errors, from 1.
        tst_ind: The columns of test statistics.
        zap_ind: The columns in which rounding noise becomes zero.
        P_values: False leaves the p-values out.
        has_Pvalue: Whether the last column holds p-values. By default its name decides.
        eps_Pvalue: Smaller p-values are shown as below this.
        na_print: The text of a missing value.

    >>> printCoefmat(coef(summary(lm("mpg ~ 1", data=data("mtcars")))), signif_stars=False)
                Estimate Std. Error t value  Pr(>|t|)
    (Intercept)  20.0906     1.0654  18.857 < 2.2e-16
    """
    if np.ndim(x) != 2:  # type: ignore[arg-type]
        raise ArgumentError("'x' must be coefficient matrix/data frame")
    values = np.asarray(x, dtype=float)
    rows = [f"[{at + 1},]" for at in range(len(values))]
    columns = [f"[,{at + 1}]" for at in range(values.shape[1])]
    if isinstance(x, pd.DataFrame):
        rows, columns = rows if getattr(x, "_bracketed", False) else index_text(x.index), index_text(x.columns)
    cells = coefficient_matrix_cells(
        rows, columns, values, digits, signif_stars,
        estimates=None if cs_ind is None else chosen_positions(columns, cs_ind, "cs_ind"),
        statistics=None if tst_ind is None else chosen_positions(columns, tst_ind, "tst_ind"),
        zapped=chosen_positions(columns, zap_ind, "zap_ind"),
        has_p_value=has_Pvalue, shows_p_value=P_values, na=na_print, eps=eps_Pvalue,
    )  # fmt: skip
    say(cells.text(signif_legend))


def _five_decimals(value: float) -> str:
    return format_number(round_decimals(value, 5), nsmall=5)


@has_effects
@public
def sumary(object: Result, dispersion: float | None = None) -> None:
    """Print a short summary of an lm or glm (faraway's `sumary`).

    Args:
        object: The fit.
        dispersion: A glm's dispersion, if it is not the fit's own.

    >>> sumary(lm("mpg ~ 1", data=data("mtcars")))
                Estimate Std. Error t value  Pr(>|t|)
    (Intercept)  20.0906     1.0654  18.857 < 2.2e-16
    <BLANKLINE>
    n = 32, p = 1, Residual SE = 6.02695, R-Squared = 0
    """
    found = call_verb("summary", object, **({} if dispersion is None else {"dispersion": dispersion}))
    if not isinstance(found, RegressionSummary):
        no_method("sumary", object)
    table, (rank, residual_df, size) = found.table, found.df.tolist()
    text = coefficient_cells(table.kept_names, table.columns, table.values, signif_stars=False).text() + "\n"
    if "r_squared" in found.field_names():
        note = f"\nCoefficients: ({size - rank} not defined because of singularities)\n" if size > rank else ""
        say(
            f"{note}{text}n = {rank + residual_df}, p = {rank}, Residual SE = {_five_decimals(found['sigma'])}, "
            f"R-Squared = {format_number(round_decimals(found['r_squared'], 2))}\n"
        )
        return
    if found["dispersion"] != 1:
        text += f"Dispersion parameter = {_five_decimals(found['dispersion'])}\n"
    deviance, null = found["deviance"], found["null_deviance"]
    say(
        f"{text}n = {rank + residual_df} p = {rank}\nDeviance = {_five_decimals(deviance)} "
        f"Null Deviance = {_five_decimals(null)} (Difference = {_five_decimals(null - deviance)}) \n"
    )
