"""The Durbin-Watson test.

The statistic is e'Ae / e'e, where e'Ae sums the squared differences of neighbouring residuals. With normal
errors it is distributed as sum(v z^2) / sum(z^2), where v are the eigenvalues of A on the residuals' space.
"""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import records_call
from rmodels.core.limits import check_size
from rmodels.core.types import Data, FormulaLike, VectorLike
from rmodels.diagnostics.fits import least_squares_fit, variables_on_rows
from rmodels.errors import ArgumentError, DataError, FitError, warn
from rmodels.hypothesis.inputs import p_value
from rmodels.hypothesis.result import HypothesisTest
from rmodels.language.call import Call
from rmodels.language.deparser import deparse_lines
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.values.inputs import to_value
from rmodels.values.kinds import Factor, length, numbers

MAX_EXACT_ROWS = 2000
_ALTERNATIVES = {"greater": "greater than 0", "two.sided": "not 0", "less": "less than 0"}


@records_call
def dwtest(
    call: Call,
    /,
    formula: FormulaLike,
    order_by: VectorLike | None = None,
    alternative: str = "greater",
    iterations: int = 15,
    exact: bool | None = None,
    tol: float = 1e-10,
    data: Data | None = None,
) -> HypothesisTest:
    """Test a fit, or a formula on `data`, for autocorrelated errors (lmtest's `dwtest`).

    Args:
        formula: An `lm` fit, or a formula.
        order_by: The order of the rows in time, as values or a formula such as "~ year".
        alternative: The autocorrelation is "greater" than 0, "less" than 0, or either ("two.sided").
        iterations: The number of nodes in the quadrature for the exact p-value.
        exact: Whether the p-value is exact, as it is by default below 100 rows, or from a normal approximation.
        tol: Eigenvalues up to this size count as zero.
        data: The table that holds the formula's variables.

    >>> rprint(dwtest(lm("dist ~ speed", data=data("cars"))).p_value)
    [1] 0.09521709
    """
    alternative = choose(alternative, tuple(_ALTERNATIVES), "alternative")
    iterations, tol = int(check_number(iterations, "iterations", 1, 1000)), check_number(tol, "tol", 0)
    fit = least_squares_fit(formula, data, "dwtest")
    if fit.frame.weights is not None and not np.allclose(fit.frame.weights, 1):
        raise ArgumentError("weighted regressions are not supported by dwtest()")
    if fit.df_residual < 2:
        raise FitError(f"not enough observations: the fit has {fit.df_residual} residual degrees of freedom")
    order = slice(None) if order_by is None else _row_order(fit, order_by, data)
    residuals, basis = fit.residual_array[order], fit.rows.times(fit.solution.covariance_root())[order]
    statistic = float(np.square(np.diff(residuals)).sum() / (residuals @ residuals))
    tails = None
    if len(residuals) < 100 if exact is None else exact:
        check_size("the number of rows in an exact test", len(residuals), MAX_EXACT_ROWS, "use exact=False")
        tails = _exact_tails(_eigenvalues(basis, tol) - statistic, iterations)
        if not 0 <= tails[0] <= 1:
            warn("exact p value cannot be computed (not in [0,1]), approximate p value will be used")
            tails = None
    below, above = tails or _normal_tails(basis, statistic)
    return HypothesisTest(
        method="Durbin-Watson test",
        data_name="".join(deparse_lines(call.arguments["formula"])),
        statistics={"DW": statistic},
        alternative=f"true autocorrelation is {_ALTERNATIVES[alternative]}",
        p_value=p_value(alternative, above, below),  # positive autocorrelation makes the statistic small
    )


def _row_order(fit: LinearModel, order_by: VectorLike, data: Data | None) -> Integers:
    if isinstance(order_by, str):
        frame = variables_on_rows(fit, order_by if "~" in order_by else f"~ {order_by}", data)
        value = list(frame.values.values())[-1]
    else:
        value = to_value(order_by, "order_by")
    if length(value) != len(fit.frame):
        raise DataError(f"'order_by' has {length(value)} values for the {len(fit.frame)} rows that the fit used")
    return np.argsort(value.codes if isinstance(value, Factor) else numbers(value).ravel(), kind="stable")


def _eigenvalues(basis: Floats, tol: float) -> Floats:
    """With differences D and an orthonormal basis Q of the design, they are those of D (I - QQ') D'."""
    size, steps = len(basis) - 1, np.diff(basis, axis=0)
    values = np.asarray(np.linalg.eigvalsh(2 * np.eye(size) - np.eye(size, k=-1) - steps @ steps.T), float)
    return values[values > tol]


def _exact_tails(weights: Floats, nodes: int) -> tuple[float, float]:
    """The chances that sum(weights z^2) is below and above zero, each from the side with fewer weights."""
    if np.count_nonzero(weights > 0) < np.count_nonzero(weights < 0):
        above = _chance_positive(weights, nodes)
        return 1 - above, above
    below = _chance_positive(-weights, nodes)
    return below, 1 - below


def _chance_positive(weights: Floats, nodes: int) -> float:
    """Pan's (1964) method: an alternating sum of integrals between successive pairs of positive weights.

    The integrand is y^(n/2 - 1) / sqrt(|prod(y - weights)|) / pi. Gauss-Chebyshev nodes absorb its poles at both
    ends of each interval. A last weight without a partner is paired with zero.
    """
    ends = np.sort(weights[weights > 0])[::-1]
    upper, lower = np.append(ends, [0.0] * (len(ends) % 2)).reshape(-1, 2).T[:, :, None]
    angles = (np.arange(nodes) + 0.5) * np.pi / nodes
    y = (upper + lower) / 2 + (upper - lower) / 2 * np.cos(angles)
    logs = np.array([np.log(np.abs(1 - weights / row[:, None])).sum(axis=1) for row in y]).reshape(y.shape)
    integrals = (np.exp(-logs / 2) * (upper - lower) / 2 * np.sin(angles) / y).mean(axis=1)
    return float(integrals[::2].sum() - integrals[1::2].sum())


def _normal_tails(basis: Floats, statistic: float) -> tuple[float, float]:
    """By the mean and variance in Durbin and Watson (1971), from the sums of the eigenvalues and their squares."""
    count, df = len(basis), len(basis) - basis.shape[1]
    steps = np.diff(basis, axis=0)
    products = steps.T @ steps
    bends = np.diff(steps, axis=0, prepend=0.0, append=0.0)
    total = 2 * (count - 1) - np.trace(products)
    squares = 2 * (3 * count - 4) - 2 * np.vdot(bends, bends) + np.vdot(products, products)
    score = (statistic - total / df) / np.sqrt(2 * (squares - total**2 / df) / (df * (df + 2)))
    return special.ndtr(score), special.ndtr(-score)
