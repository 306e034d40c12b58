"""K-fold cross-validation of a generalized linear model (Davison and Hinkley 1997, section 6.4).

R evaluates the formula afresh on each training set. Where that cannot change what the columns span, giving the
held-out rows zero weight in the fit's own design is the same thing, and much quicker.
"""

from collections.abc import Callable, Iterator
from typing import SupportsFloat

import numpy as np
import pandas as pd

from rmodels.core.boundary import records_call
from rmodels.core.pairing import check_pairing
from rmodels.core.types import Data
from rmodels.distributions import sample
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.call import Call
from rmodels.language.nodes import Apply, Chain, Node, Unary
from rmodels.language.parser import parse
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glm.irls import held, irls
from rmodels.numerics import Booleans, Floats, Integers
from rmodels.printing.containers import Array, NamedList
from rmodels.values.inputs import as_table

_ROW_BY_ROW = frozenset(("I", "abs", "as.factor", "cbind", "exp", "factor", "log", "log10", "log2", "offset", "sqrt"))


def _mean_squared_error(y: Floats, yhat: Floats) -> float:
    return float(np.square(y - yhat).sum()) / len(y)


@records_call
def cv_glm(
    call: Call,
    /,
    data: Data,
    glmfit: GeneralizedModel,
    cost: Callable[[Floats, Floats], SupportsFloat] = _mean_squared_error,
    K: int | None = None,
) -> NamedList:
    """The prediction error of a glm by `K`-fold cross-validation, or leaving out one row at a time (boot's `cv.glm`).

    `delta` holds the raw estimate and one adjusted for the smaller training sets. The folds are R's after the same
    `set_seed`.

    Args:
        data: The table that the model was fitted to.
        glmfit: The result of `glm`.
        cost: A function of the responses and the predicted means. The default is the mean squared error.
        K: The number of folds. The default is one for each row.

    >>> cars = data("cars")
    >>> cv_glm(cars, glm("dist ~ speed", data=cars)).delta
    [1] 246.4054 246.2067
    """
    if not isinstance(glmfit, GeneralizedModel):
        raise ArgumentError(f"'glmfit' must be the result of glm(), not {type(glmfit).__name__}")
    if not callable(cost):
        raise ArgumentError(f"'cost' must be a function of the responses and predictions; did you mean K={cost!r}?")
    table, y = as_table(data).frame(), glmfit.response.y
    check_pairing({"glmfit": glmfit.frame.rows.index, "data": data})
    if len(table) != len(y):
        raise DataError(
            f"'data' has {len(table)} rows, and the fit used {len(y)}: drop the rows that are incomplete or "
            "outside the subset, and fit again"
        )
    count = _fold_count(len(y), len(y) if K is None else K)
    folds = np.asarray(sample(np.tile(np.arange(count), -(-len(y) // count)), len(y)))
    error, bias = 0.0, float(cost(y.copy(), glmfit.estimate.mu.copy()))
    for left_out, means in _fold_means(glmfit, table, folds):
        share = np.count_nonzero(left_out) / len(y)
        error += share * float(cost(y[left_out], means[left_out]))
        bias -= share * float(cost(y.copy(), means))
    return NamedList(call=call, K=count, delta=np.array([error, error + bias]).view(Array))


def _fold_count(rows: int, wanted: float) -> int:
    """The nearest number of folds that have about equal sizes."""
    if not 1 < wanted <= rows:
        raise ArgumentError(f"'K' outside allowable range: it must be from 2 to {rows}, not {wanted!r}")
    possible = np.rint(rows / np.arange(1, rows // 2 + 1))
    count = int(possible[np.argmin(np.abs(possible - round(float(wanted))))])
    if count != wanted:
        warn(f"'K' has been set to {count:f}")
    return count


def _fold_means(fit: GeneralizedModel, table: pd.DataFrame, folds: Integers) -> Iterator[tuple[Booleans, Floats]]:
    """For each fold, its rows, and the means that a fit to the other rows predicts for all."""
    x, keeps_design = held(fit.rows), _keeps_design(fit)
    for fold in np.unique(folds):
        left_out = folds == fold
        if keeps_design:
            response = fit.response.replace(weights=np.where(left_out, 0.0, fit.response.weights))
            estimate = irls(x, response, fit.family, fit.frame.offset, fit.iteration_control)
            if estimate.rank == fit.rank:  # or else the fold holds all of some level
                yield left_out, estimate.mu
                continue
        trained = fit.refit(fit.call, fit.formula, data=table[~left_out])
        yield left_out, np.asarray(trained.predict(table, type="response"))


def _keeps_design(fit: GeneralizedModel) -> bool:
    # A held-out row with an invalid mean would stop the fit.
    if not fit.family.is_always_valid or fit.settings.keys() & {"start", "etastart", "mustart"}:
        return False
    crossed = {label for term in fit.design.terms if len(term) > 1 for label in term}
    texts = [parse(given) for name in ("weights", "offset") if isinstance(given := fit.frame.arguments[name], str)]
    for label, node in fit.terms.variables.items():
        if isinstance(node, Apply) and node.function == "poly" and fit.design.intercept and label not in crossed:
            texts += [argument for _, argument in node.arguments]
        else:
            texts.append(node)
    return all(map(_is_row_by_row, texts))


def _is_row_by_row(node: Node) -> bool:
    match node:
        case Apply(function, arguments):
            return function in _ROW_BY_ROW and all(_is_row_by_row(argument) for _, argument in arguments)
        case Chain(operands):
            return all(map(_is_row_by_row, operands))
        case Unary(_, operand):
            return _is_row_by_row(operand)
    return True
