"""`rlm` and its result."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any, cast

import numpy as np

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, Selection, VectorLike
from rmodels.errors import ArgumentError, DataError, FitError, suggestion, warn
from rmodels.formulas.frame import build_frame
from rmodels.formulas.matrix import build_design
from rmodels.inference.estimates import Estimates
from rmodels.inference.prediction import HasLinearPredictor, linear_prediction
from rmodels.language.call import Call
from rmodels.models.glm.fit import starting_coefficients
from rmodels.models.glm.irls import held
from rmodels.models.lm.base import NormalModel, NumericModel
from rmodels.models.lm.fit import numeric_response
from rmodels.models.lm.prediction import labelled_prediction
from rmodels.models.rlm.high_breakdown import TUNING, s_estimate
from rmodels.models.rlm.m_estimation import Estimate, Method, Sample, m_estimate, standard_deviation
from rmodels.models.rlm.psi import psi_bisquare, psi_hampel, psi_huber
from rmodels.models.rlm.summary import RobustSummary, summarize
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import Solution
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, UnnamedRows
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, round_significant
from rmodels.printing.result import prints_if_unused
from rmodels.values.inputs import snapshot

_PSI: dict[str, Callable[..., object]] = {
    "psi.huber": psi_huber,
    "psi.hampel": psi_hampel,
    "psi.bisquare": psi_bisquare,
}
_OPTIONS = {
    "init": "ls", "psi": psi_huber, "scale_est": "MAD", "k2": 1.345, "maxit": 20, "acc": 1e-4, "test_vec": "resid",
}  # fmt: skip
_AFTER_OPTIONS = ("subset", "na_action", "method", "wt_method", "contrasts")


class RobustModel(NumericModel[NamedVector], NormalModel, HasLinearPredictor):
    """The result of `rlm`."""

    sample: Sample
    """The response here is less any offset."""
    least_squares: Solution
    estimate: Estimate
    psi: partial[Floats]
    s: float
    converged: bool

    r_fields = (
        "coefficients", "residuals", "wresid", "rank", "fitted_values", "df_residual", "w", "s", "psi", "weights",
        "conv", "converged", "call", "terms", "xlevels", "model",
    )  # fmt: skip
    # As in R, so that nothing mistakes this for a least-squares fit.
    df_residual = math.nan  # type: ignore[assignment]

    @cached_property
    def estimates(self) -> Estimates:
        return Estimates(
            names=self.design.names, values=self.estimate.coefficients, root=self.least_squares.covariance_root(),
            scale=standard_deviation(self.sample, self.estimate, self.psi) ** 2,
            residual_df=float(self.sample.counts.sum() - self.rank), joint_test="F",
        )  # fmt: skip

    @property
    def call_text(self) -> str:
        """R shows the options of the iteration before `subset` and the arguments after it."""
        arguments = self.call.arguments
        order = sorted(arguments, key=lambda name: _AFTER_OPTIONS.index(name) if name in _AFTER_OPTIONS else -1)
        return repr(Call("rlm", {name: arguments[name] for name in order}))

    @property
    def rank(self) -> int:
        return len(self.design.names)

    @cached_property
    def fitted_array(self) -> Floats:
        offset = self.response - self.sample.y
        return self.sample.x.times(self.estimate.coefficients) + offset

    @property
    def wresid(self) -> NamedVector:
        return self.frame.rows.vector(self.estimate.residuals)

    @property
    def w(self) -> NamedVector | UnnamedRows:
        """The weights of the last step. R keeps their names only under Hampel's psi."""
        weights = self.frame.rows.vector(self.estimate.down_weights * self.sample.counts)
        return weights if self.psi.func is psi_hampel else UnnamedRows(weights)

    @property
    def weights(self) -> Array:
        return (np.ones(len(self.frame)) if self.frame.weights is None else self.frame.weights.copy()).view(Array)

    @property
    def conv(self) -> Array:
        return np.array(self.estimate.changes).view(Array)

    def r_text(self, digits: int | None = None) -> str:
        steps, rows, note = len(self.estimate.changes), len(self.frame), self.frame.deleted_note
        ending = f"Converged in {steps} iterations" if self.converged else f"Ran {steps} iterations without convergence"
        return (
            f"Call:\n{self.call_text}\n{ending}\n\nCoefficients:\n"
            f"{named_vector_text(self.design.names, format_numbers(self.estimate.coefficients, digits))}\n"
            f"Degrees of freedom: {rows} total; {rows - self.rank} residual\n"
            + (note and f"  ({note})\n")
            + f"Scale estimate: {format_number(round_significant(self.s, 3))} \n"
        )

    @prints_if_unused
    @public
    def summary(self, method: str = "XtX", correlation: bool = False) -> RobustSummary:
        """The coefficients with their standard errors.

        Args:
            method: The errors rest on X'X with "XtX", and on the rows as psi weights them with "XtWX".
            correlation: Whether to print the correlations of the coefficients too.
        """
        return summarize(self, method, correlation)

    @public
    def vcov(self, method: str = "XtX") -> Matrix:  # type: ignore[override]
        """The covariance matrix of the coefficients.

        Args:
            method: It is "XtX" or "XtWX", as in `summary`.
        """
        summary = self.summary(method)
        return Matrix(summary.cov_unscaled.mul(summary.stddev**2))

    @public
    def predict(  # type: ignore[override]
        self, newdata: Data | None = None, se_fit: bool = False, interval: str = "none", level: float = 0.95
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones. As in R, the robust scale stands for a known sigma.

        Args:
            newdata: A table with the predictors.
            se_fit: Whether to give a list with the standard errors too.
            interval: "confidence" adds limits for the mean, and "prediction" adds limits for a new response.
            level: The confidence level of the limits.
        """
        interval = choose(interval, ("none", "confidence", "prediction"), "interval")
        frame = self.frame if newdata is None else self.frame.for_new_data(newdata)
        estimates = self.estimates.replace(scale=self.s**2)
        found = linear_prediction(self, frame, se_fit or interval != "none", estimates)
        noise: Floats | float = 0.0
        if interval == "prediction":
            noise = estimates.scale / self.weights if newdata is None else estimates.scale
            if newdata is not None:
                warn("Assuming constant prediction variance even though model fit is weighted")
        limits = None if interval == "none" else found.limits(estimates.df, level, noise)
        return labelled_prediction(found, limits, estimates, se_fit, 1 not in (len(frame), self.rank))

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix:
        """As in R, limits that are all NA. `confint_default` gives intervals from the normal distribution.

        Args:
            parm: The coefficients' names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        warn("an rlm fit has no residual degrees of freedom, so its limits are NA: use confint_default()")
        return self.estimates.replace(values=np.full(self.rank, np.nan)).intervals(parm, level)

    @public
    def extractAIC(self, scale: float = 0, k: float = 2) -> Array:
        """As in R, two NAs, since the fit has no residual degrees of freedom. `AIC` gives a number.

        Args:
            scale: It changes nothing.
            k: It changes nothing.
        """
        return np.full(2, np.nan).view(Array)


def _method(options: Mapping[str, object], is_mm: bool) -> Method:
    chosen: dict[str, Any] = _OPTIONS | dict(options)
    psi: Any = psi_bisquare if is_mm else chosen["psi"]
    psi = psi if callable(psi) else _PSI[choose(psi, list(_PSI), "psi")]
    tuning = {name: value for name, value in options.items() if name not in _OPTIONS}
    known = [*_OPTIONS, *_AFTER_OPTIONS, "data", "weights", *list(inspect.signature(psi).parameters)[1:]]
    for name in tuning:
        if name not in known:
            raise ArgumentError(f"unused argument '{name}' in rlm(){suggestion(name, known)}")
    for name in ("k2", "maxit", "acc", *(tuning if psi in _PSI.values() else ())):
        check_number(chosen[name], name, above=0)
    if is_mm and chosen.get("c", math.inf) <= TUNING:
        raise ArgumentError(f"'c' must be at least {TUNING} for an MM fit")
    scale_est = choose(chosen["scale_est"], ("MAD", "Huber", "proposal 2"), "scale_est")
    return Method(
        psi=partial(psi, **tuning),
        scale_est="fixed" if is_mm else scale_est,
        k2=chosen["k2"],
        maxit=int(chosen["maxit"]),
        acc=chosen["acc"],
        test_vec=choose(chosen["test_vec"], ("resid", "coef", "w"), "test_vec"),
    )


@records_call
def rlm(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    weights: VectorLike | None = None,
    *,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    method: str = "M",
    wt_method: str = "inv.var",
    contrasts: Contrasts | None = None,
    **options: object,
) -> RobustModel:
    """Fit a linear model by M-estimation, which limits the pull of outliers (MASS's `rlm`).

    Args:
        formula: The model, such as "y ~ x + group".
        data: The table that holds the variables.
        weights: Each row's weight, as R text or an array.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        method: "M" resists outliers in the response, and "MM" those in the predictors too.
        wt_method: "inv.var" reads the weights as inverse variances, and "case" reads them as counts.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.
        **options: These are `psi` (`psi_huber`, `psi_hampel` or `psi_bisquare`) and its tuning constants, `scale_est`
            ("MAD" or "Huber", with `k2`), `init` (starting coefficients), `maxit`, `acc` and `test_vec`.

    >>> coef(rlm("stack.loss ~ Air.Flow", data=data("stackloss")))
    (Intercept)    Air.Flow
     -45.011619    1.037152
    """
    is_mm = choose(method, ("M", "MM"), "method") == "MM"
    are_counts = choose(wt_method, ("inv.var", "case"), "wt_method") == "case" and weights is not None
    if is_mm and are_counts:
        raise ArgumentError('case weights are not supported for method = "MM"')
    chosen = _method(options, is_mm)
    frame = build_frame(formula, data, subset, weights, None, na_action)
    response, design, offset = numeric_response(frame), build_design(frame, contrasts), frame.offset
    if response.ndim > 1 or not design.names:
        raise DataError("rlm() needs one response, and at least one coefficient")
    y = response if offset is None else response - offset
    sample = Sample(x=held(design.on(frame)), y=y, weights=frame.weights, are_counts=are_counts)
    least_squares = sample.solve()
    if aliased := [name for name, value in zip(design.names, least_squares.coefficients) if np.isnan(value)]:
        raise FitError(
            "'x' is singular: singular fits are not implemented in 'rlm'; "
            f"the other columns determine {', '.join(aliased)}"
        )
    start, scale, init = least_squares.coefficients, None, options.get("init", "ls")
    if is_mm:
        start, scale = s_estimate(sample)
    elif isinstance(init, str):
        choose(init, ("ls",), "init")
    else:
        start = starting_coefficients(cast(VectorLike, getattr(init, "coefficients", init)), design.names)
    estimate = m_estimate(sample, start, chosen, scale)
    kept = options | {"method": method, "wt_method": wt_method, "contrasts": contrasts}
    return RobustModel(
        call=call,
        frame=frame,
        design=design,
        fitter=rlm,
        settings={name: snapshot(value) for name, value in kept.items()},
        sample=sample,
        response=response,
        nobs=len(frame) if frame.weights is None else int(np.count_nonzero(frame.weights)),
        least_squares=least_squares,
        estimate=estimate,
        s=estimate.scale,
        converged=estimate.converged,
        psi=chosen.psi,
    )
