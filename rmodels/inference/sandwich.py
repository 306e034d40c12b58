"""Covariances that allow unequal error variances.

Each is B X' diag(omega) X B, where B is the inverse of X'WX and omega is a squared score residual with a
correction for its leverage (Zeileis 2004, "Econometric computing with HC and HAC covariance matrix estimators").
"""

from collections.abc import Callable

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.errors import some_of, warn
from rmodels.inference.deletion import Deletion
from rmodels.inference.regression import HasWorkingRegression
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix
from rmodels.printing.numbers import undefined

# The power of 1 - h that divides each squared residual, given the leverages over their mean.
_POWERS: dict[str, Callable[[Floats], Floats | float]] = {
    "HC2": lambda ratio: 1,
    "HC3": lambda ratio: 2,
    "HC4": lambda ratio: np.minimum(4, ratio),
    "HC4m": lambda ratio: np.minimum(1, ratio) + np.minimum(1.5, ratio),
    "HC5": lambda ratio: np.minimum(ratio, max(4, 0.7 * ratio.max())) / 2,
}
_HIGHEST_LEVERAGE = 1 - np.finfo(float).eps ** 0.5


@public
def vcovHC(x: HasWorkingRegression, type: str = "HC3") -> Matrix:
    """The heteroskedasticity-consistent covariance of an lm's or glm's coefficients (sandwich's `vcovHC`).

    Args:
        x: The fit.
        type: "HC0" (White's) to "HC5", "HC4m", or "const" for equal variances.

    >>> vcovHC(lm("dist ~ speed", data=data("cars")), type="HC1")
                (Intercept)      speed
    (Intercept)   31.992028 -2.1599931
    speed         -2.159993  0.1655692
    """
    kind = choose(type, ("HC3", "const", "HC", "HC0", "HC1", "HC2", "HC4", "HC4m", "HC5"), "type")
    rows = Deletion(x, "vcovHC")
    weights = rows.model.weights
    omega = np.square(rows.residuals("working")) * (1.0 if weights is None else weights[rows.used])
    if kind == "const":
        omega[:] = omega.sum() / rows.df
    else:
        _warn_of_full_leverage(rows, kind)
    if kind == "HC1":
        omega *= np.divide(len(omega), rows.df)
    elif kind in _POWERS:
        omega = np.where(rows.spare > 0, omega / rows.spare ** _POWERS[kind](rows.hat / rows.hat.mean()), np.nan)
    scales = np.zeros(len(rows.frame))
    scales[rows.used] = np.sqrt(omega)
    root, meat = rows.solution.covariance_root(), np.zeros((rows.rank, rows.rank))
    for span, block in rows.model.rows.blocks():
        scores = (root.T @ block.T) * scales[span]  # in orthonormal coordinates, which keeps the digits
        meat += scores @ scores.T
    root, names = root[rows.solution.kept], rows.coefficient_names
    return Matrix(undefined(root @ meat @ root.T), index=names, columns=names, copy=False)


def _warn_of_full_leverage(rows: Deletion, kind: str) -> None:
    if len(full := np.flatnonzero(rows.hat > _HIGHEST_LEVERAGE)):
        trouble = (
            "are numerically unstable for hat values close to 1 (and undefined if exactly 1)"
            if kind in _POWERS
            else "become (close to) singular if hat values are (close to) 1"
        )
        warn(f"{kind} covariances {trouble} as for observation(s) {some_of(rows.rows.names(full), 10)}")


@public
def hccm(model: HasWorkingRegression, type: str = "hc3") -> Matrix:
    """`vcovHC` under car's name, with the types "hc0" to "hc4" (car's `hccm`).

    Args:
        model: An lm or glm.
        type: The correction for leverage.

    >>> hccm(lm("dist ~ speed", data=data("cars"))).loc["speed"]
    (Intercept)       speed
     -2.3898767   0.1827881
    """
    return vcovHC(model, choose(type, ("hc3", "hc0", "hc1", "hc2", "hc4"), "type").upper())
