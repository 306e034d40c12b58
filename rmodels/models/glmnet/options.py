"""glmnet's arguments, checked."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rmodels.core.arguments import check_number, choose, chosen_positions
from rmodels.core.limits import check_size
from rmodels.core.records import Record
from rmodels.core.types import Selection, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.models.glm.fit import control_entries
from rmodels.models.glmnet.observations import Observations
from rmodels.numerics import Floats

MAX_LAMBDAS = 100_000
_CONTROL = {
    "thresh": 1e-7, "maxit": 100_000, "dfmax": np.inf, "pmax": np.inf, "fdev": 1e-5, "devmax": 0.999, "mnlam": 5,
    "eps": 1e-6,
}  # fmt: skip
_FEWEST_NAIVE_COLUMNS = 500


class Options(Record):
    """What the fit on all rows and the fit on each fold have in common."""

    alpha: float
    nlambda: int
    lambda_min_ratio: float | None
    lambdas: Floats | None
    standardize: bool
    intercept: bool
    factors: Floats
    """They average 1, and are then made infinite for the columns that are left out."""
    lower: Floats
    upper: Floats
    by_covariance: bool
    control: dict[str, float]


def read_options(
    seen: Observations,
    *,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: VectorLike | None = None,
    standardize: bool = True,
    intercept: bool | None = None,
    exclude: Selection | None = None,
    penalty_factor: VectorLike | None = None,
    lower_limits: VectorLike = -np.inf,
    upper_limits: VectorLike = np.inf,
    type_gaussian: str | None = None,
    control: Mapping[str, Any] | None = None,
    thresh: float | None = None,
    dfmax: float | None = None,
    pmax: float | None = None,
    maxit: int | None = None,
) -> Options:
    width = seen.x.shape[1]
    alpha = check_number(alpha, "alpha")
    if not 0 <= alpha <= 1:
        warn("alpha >1; set to 1" if alpha > 1 else "alpha<0; set to 0")
    check_size("the number of lambdas", check_number(nlambda, "nlambda", 1), MAX_LAMBDAS)
    if lambda_min_ratio is not None and check_number(lambda_min_ratio, "lambda_min_ratio", 0) >= 1:
        raise ArgumentError("lambda.min.ratio should be less than 1")
    lambdas = None if lambda_ is None else -np.sort(-as_numbers(lambda_, "lambda_"), axis=None)
    if lambdas is not None and not (len(lambdas) and lambdas[-1] >= 0 and lambdas[0] < np.inf):
        raise ArgumentError("lambdas should be non-negative and finite, and at least one")
    lower, upper = _limits(lower_limits, "lower.limits", width), _limits(upper_limits, "upper.limits", width)
    if not lower.max() <= 0:
        raise ArgumentError("Lower limits should be non-positive")
    if not upper.min() >= 0:
        raise ArgumentError("Upper limits should be non-negative")
    direct = {"thresh": thresh, "dfmax": dfmax, "pmax": pmax, "maxit": maxit}
    rules = _control({name: value for name, value in direct.items() if value is not None} | control_entries(control))
    if not (lower.all() and upper.all()):  # a path can stand still against a limit of zero, and then go on
        rules["fdev"] = 0
    method = type_gaussian or ("covariance" if width < _FEWEST_NAIVE_COLUMNS else "naive")
    return Options(
        alpha=min(max(alpha, 0.0), 1.0),
        nlambda=int(nlambda),
        lambda_min_ratio=lambda_min_ratio,
        lambdas=lambdas,
        standardize=bool(standardize),
        intercept=(seen.design is None or seen.design.intercept) if intercept is None else bool(intercept),
        factors=_factors(penalty_factor, exclude, seen),
        lower=lower,
        upper=upper,
        by_covariance=seen.family == "gaussian" and choose(method, ("covariance", "naive"), "type_gaussian") != "naive",
        control=rules,
    )


def _limits(given: VectorLike, name: str, width: int) -> Floats:
    limits = as_numbers(given, name).ravel()
    if len(limits) not in (1, width):
        raise ArgumentError(f"Require length 1 or nvars {name}: there are {len(limits)} for {width} columns")
    return np.full(width, limits)


def _control(given: Mapping[str, Any]) -> dict[str, float]:
    for name in given.keys() - _CONTROL.keys():
        raise ArgumentError(f"unknown control parameter '{name}'{suggestion(str(name), _CONTROL)}")
    rules = _CONTROL | {
        name: value if isinstance(value, float) and value == np.inf else check_number(value, name, 0)
        for name, value in given.items()
        if value is not None
    }
    if not rules["thresh"]:
        raise ArgumentError("'thresh' must be above 0")
    return rules if "pmax" in given else rules | {"pmax": 2 * rules["dfmax"] + 20}


def _factors(given: VectorLike | None, exclude: Selection | None, seen: Observations) -> Floats:
    width = seen.x.shape[1]
    factors = np.ones(width) if given is None else np.maximum(as_numbers(given, "penalty_factor").ravel(), 0)
    if len(factors) != width or np.isnan(factors).any():
        raise ArgumentError(
            f"the length of penalty.factor does not match the number of variables: it needs {width} numbers"
        )
    if exclude is not None:
        factors[chosen_positions(seen.names or [f"V{at + 1}" for at in range(width)], exclude, "exclude")] = np.inf
    total = np.where(np.isinf(factors), 1, factors).sum()
    if not total:
        raise ArgumentError("All penalty factors are <= 0")
    return factors * width / total
