"""olsrr's report on one linear model, and its table of variance inflation."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_level
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data
from rmodels.errors import ArgumentError
from rmodels.formulas.matrix import DesignMatrix
from rmodels.inference.collinearity import inflation_factors
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.models.lm.fit import LinearModel, lm
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, solve_reduced, squared
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Frame, Matrix, NamedVector, named
from rmodels.printing.numbers import format_number, round_decimals, undefined
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.printing.text import pad_left, widest
from rmodels.selection.olsrr.candidates import Candidates, linear_model
from rmodels.selection.olsrr.layout import Column, Table, centre, each_fixed, fixed, labels_column
from rmodels.selection.pool import net_response

_LEGEND = (
    " RMSE: Root Mean Square Error \n MSE: Mean Square Error \n MAE: Mean Absolute Error \n"
    " AIC: Akaike Information Criteria \n SBC: Schwarz Bayesian Criteria \n"
)


class RegressionReport(Result):
    """The result of `ols_regress`. As in olsrr, `rss` is the regression's sum of squares and `ess` the errors'."""

    model: LinearModel
    r: float
    rsq: float
    adjr: float
    rmse: float
    cv: float
    mse: float
    mae: float
    aic: float
    sbc: float
    sbic: float
    prsq: float
    error_df: int
    model_df: int
    total_df: int
    ess: float
    rss: float
    tss: float
    rms: float
    ems: float
    f: float
    p: float
    n: int
    conf_level: float
    _estimates: dict[str, Floats]

    def _named(self, column: str) -> NamedVector:
        return named(self._estimates[column], self.model.design.names)

    @property
    def betas(self) -> NamedVector:
        return self._named("Beta")

    @property
    def sbetas(self) -> NamedVector:
        return self._named("Std. Beta").iloc[int(self.model.design.intercept) :]

    @property
    def std_errors(self) -> NamedVector:
        return self._named("Std. Error")

    @property
    def tvalues(self) -> NamedVector:
        return self._named("t")

    @property
    def pvalues(self) -> NamedVector:
        return self._named("Sig")

    @property
    def conf_lm(self) -> Matrix:
        return self.model.estimates.intervals(None, self.conf_level)

    def cells(self, digits: int | None = None) -> Cells:
        return self._estimates_table().cells()

    def r_text(self, digits: int | None = None) -> str:
        estimates = self._estimates_table().text("Parameter Estimates", overhang=1)
        return f"{self._summary_text()}{_LEGEND}\n{self._anova_text()}\n{estimates}"

    def _summary_text(self) -> str:
        left = each_fixed((self.r, self.rsq, self.adjr, self.prsq, self.mae), 3)
        right = each_fixed((self.rmse, self.mse, self.cv, self.aic, self.sbc), 3)
        first = ("R", "R-Squared", "Adj. R-Squared", "Pred R-Squared", "MAE")
        second = ("RMSE", "MSE", "Coef. Var", "AIC", "SBC")
        lines = [
            f"{name:24}{value:>{widest(left)}}{'':7}{other_name:19}{other:>{widest(right)}} "
            for name, value, other_name, other in zip(first, left, second, right)
        ]
        rule = "-" * len(lines[0])
        return "\n".join((centre("Model Summary", len(rule)) + " ", rule, *lines, rule, ""))

    def _anova_text(self) -> str:
        df = [str(each) for each in (self.model_df, self.error_df, self.total_df)]
        ratio = format_number(round_decimals(undefined(self.f), 3), 15)  # unlike the rest, it ignores options(digits=)
        columns = [
            labels_column("", ("Regression", "Residual", "Total")),
            Column("Squares", each_fixed((self.rss, self.ess, self.tss), 3), pad_left, above="Sum of"),
            Column("DF", df, pad_left, room=widest(df) + 4),
            Column("Mean Square", [*each_fixed((self.rms, self.ems), 3), ""], pad_left),
            Column("F", (ratio, "", ""), room=max(len(ratio), len(fixed(self.f, 3)))),
            Column("Sig.", (fixed(self.p, 4), "", ""), pad_left, room=6),
        ]
        return Table(columns).text("ANOVA", overhang=1)

    def _estimates_table(self) -> Table:
        design, aliased = self.model.design, np.isnan(self._estimates["Beta"])
        columns = [Column("model", design.names, pad_left)]
        for heading, values in self._estimates.items():
            cells = ["NA" if is_aliased else cell for cell, is_aliased in zip(each_fixed(values, 3), aliased)]
            if heading == "Std. Beta" and design.intercept:
                cells[0] = ""
            columns.append(Column(heading, cells, centre if heading in ("t", "Sig") else pad_left))
        return Table(columns)


def _with_constant(rows: DesignMatrix, response: Floats, triangle: Floats) -> Floats:
    """The triangle of a constant, the predictors and the response, given that of the rows and the response."""
    if rows.has_intercept:
        return triangle
    widened = DenseRows(np.column_stack((np.ones(rows.shape[0]), rows.dense())), has_intercept=True)
    return reduce_rows(widened, response, rows.frame.weights)


def _standardized(candidates: Candidates, centres_variables: bool) -> Floats:
    """The coefficients in standard deviations of their columns and the response."""
    fit, frame = candidates.full, candidates.full.frame
    coefficients, response = fit.solution.coefficients, net_response(frame)
    rows, triangle = fit.rows, squared(fit.triangle)
    if centres_variables and fit.design.intercept:
        used = {label for term in fit.terms.terms for label in term}
        centred = {label: x - x.mean() for label in used if isinstance(x := frame.values[label], np.ndarray)}
        rows = fit.design.on(frame.replace(values=frame.values | centred))
        triangle = reduce_rows(rows, response, frame.weights)
        coefficients = solve_reduced(triangle, len(coefficients), candidates.pool.tol, fit.nobs).coefficients
    spreads = np.linalg.norm(_with_constant(rows, response, triangle)[1:, 1:], axis=0)
    return coefficients * np.append([np.nan] * fit.design.intercept, spreads[:-1] / spreads[-1])


def report(fit: LinearModel, conf_level: float = 0.95, iterm: bool | None = None) -> RegressionReport:
    candidates = Candidates(fit)
    terms, solution, weights = candidates.terms, fit.solution, fit.frame.weights
    scores = candidates.score_each([terms])
    errors, limits = fit.estimates.errors(), fit.estimates.intervals(None, conf_level).to_numpy()
    statistics = solution.coefficients / errors
    model_df = fit.rank - fit.design.intercept
    explained = np.float64(max(candidates.total - fit.deviance, 0.0) if model_df else 0.0)
    ratio = explained / model_df / fit.dispersion
    return RegressionReport(
        model=fit,
        r=float(np.sqrt(max(scores.rsquare[0], 0.0))),
        rsq=float(scores.rsquare[0]),
        adjr=float(scores.adjr[0]),
        rmse=float(scores.rmse[0]),
        cv=float(100 * np.sqrt(fit.dispersion) / np.average(fit.response, weights=weights)),
        mse=fit.deviance / fit.nobs,
        mae=float(np.abs(fit.weighted_residuals).sum() / fit.nobs),
        aic=float(scores.aic[0]),
        sbc=float(scores.sbc[0]),
        sbic=float(scores.sbic[0]),
        prsq=float(candidates.predicted_r_squared(terms)),
        error_df=fit.df_residual,
        model_df=model_df,
        total_df=model_df + fit.df_residual,
        ess=fit.deviance,
        rss=float(explained),
        tss=candidates.total,
        rms=float(explained / model_df),
        ems=fit.dispersion,
        f=float(ratio),
        p=float(special.fdtrc(model_df, fit.df_residual, ratio)),
        n=fit.nobs,
        conf_level=conf_level,
        _estimates={
            "Beta": solution.coefficients,
            "Std. Error": errors,
            "Std. Beta": _standardized(candidates, any(len(term) > 1 for term in terms) if iterm is None else iterm),
            "t": statistics,
            "Sig": 2 * special.stdtr(fit.df_residual, -np.abs(statistics)),
            "lower": limits[:, 0],
            "upper": limits[:, 1],
        },
    )


@records_call
def ols_regress(
    call: Call,
    /,
    object: LinearModel | str | Formula,
    data: Data | None = None,
    conf_level: float = 0.95,
    iterm: bool = False,
) -> RegressionReport:
    """A report on an `lm` fit, or on a formula and `data` (olsrr's `ols_regress`).

    Args:
        object: An `lm` fit, or a formula.
        data: The table that holds the formula's variables.
        conf_level: The confidence level of the coefficients' limits.
        iterm: Whether variables are centred before their products are standardized. They always are for a fit that has
            interactions.

    >>> rprint(ols_regress("mpg ~ disp + hp + wt", data=data("mtcars")).prsq)
    [1] 0.7678953
    """
    level = check_level(conf_level, "conf_level")
    if isinstance(object, str | Formula):
        written = {"formula": call.arguments["object"]} | ({} if data is None else {"data": call.arguments["data"]})
        return report(lm.__wrapped__(Call("lm", written), object, data), level, bool(iterm))  # type: ignore[attr-defined]
    if data is not None:
        raise ArgumentError("'data' goes with a formula: a fit keeps its own")
    return report(object, level)


@public
def ols_vif_tol(model: LinearModel) -> Frame:
    """The tolerance and variance inflation factor of each column of a fit (olsrr's `ols_vif_tol`).

    Args:
        model: An `lm` fit.

    >>> ols_vif_tol(lm("mpg ~ disp + hp + wt", data=data("mtcars")))
      Variables Tolerance      VIF
    1      disp 0.1365278 7.324517
    2        hp 0.3654126 2.736633
    3        wt 0.2064146 4.844618
    """
    fit = linear_model(model)
    names = fit.design.names[fit.design.intercept :]
    if not names:
        raise ArgumentError("the model has no predictors")
    factors = inflation_factors(_with_constant(fit.rows, net_response(fit.frame), squared(fit.triangle))[:-1, :-1])
    return Frame({"Variables": names, "Tolerance": 1 / factors, "VIF": factors})
