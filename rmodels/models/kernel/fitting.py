"""`npreg`: a kernel regression from given bandwidths, or from the arguments that choose them."""

from rmodels.core.boundary import records_call
from rmodels.core.matching import passes_on
from rmodels.core.types import Data, FormulaLike, MatrixLike, VectorLike
from rmodels.errors import ArgumentError
from rmodels.language.call import Call
from rmodels.models.kernel.bandwidth import Bandwidths, bandwidths_for, npregbw
from rmodels.models.kernel.regression import KernelRegression, evaluate
from rmodels.values.inputs import to_value
from rmodels.values.kinds import numbers


@records_call
@passes_on(npregbw)
def npreg(
    call: Call,
    /,
    formula: FormulaLike | Bandwidths | None = None,
    data: Data | None = None,
    newdata: Data | None = None,
    y_eval: bool = False,
    *,
    bws: VectorLike | Bandwidths | None = None,
    txdat: MatrixLike | None = None,
    tydat: VectorLike | None = None,
    exdat: MatrixLike | None = None,
    eydat: VectorLike | None = None,
    gradients: bool = False,
    residuals: bool = False,
    **options: object,
) -> KernelRegression:
    """Fit a kernel regression (`npreg` in R's package np).

    Args:
        formula: The response and the predictors, or the result of `npregbw`.
        data: The table that holds the variables.
        newdata: The rows at which to evaluate the fit. The default is the training rows.
        y_eval: Whether to measure the fit against the response in `newdata`.
        bws: The result of `npregbw`, or bandwidths to use as they are.
        txdat: The predictors, in place of a formula.
        tydat: The response that goes with `txdat`.
        exdat: Another name for `newdata`.
        eydat: The response at the new points.
        gradients: It has no effect, since gradients are always available.
        residuals: It has no effect, since residuals are always available.
        **options: Any arguments of `npregbw`.

    >>> fit = npreg("dist ~ speed", data=data("cars"), regtype="ll", bws=3)
    >>> predict(fit, newdata={"speed": [10, 20]})
    [1] 21.88117 59.02846
    """
    if txdat is not None or tydat is not None:
        options |= {"xdat": txdat, "ydat": tydat}
        call = call.updated(xdat=call.arguments.get("txdat"))
    chosen = bandwidths_for(call, formula, data, bws, options)
    points = exdat if newdata is None else newdata
    observed: object = eydat
    if y_eval and points is not None:
        observed = chosen.frame.for_new_data(points, [str(chosen.frame.terms.response)]).response
    if observed is None:
        return evaluate(chosen, points)
    if points is None:
        raise ArgumentError("'eydat' is the response at new points, so it needs 'exdat' or 'newdata'")
    return evaluate(chosen, points, numbers(to_value(observed, "eydat"), "'eydat'").flatten())
