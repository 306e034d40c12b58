"""car's `Boot`: the bootstrap of a fit, by its rows or by its residuals."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from scipy import linalg

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import has_effects, public
from rmodels.core.matching import parameters_of
from rmodels.core.verbs import call_verb
from rmodels.distributions.sampling import RowNumbers
from rmodels.errors import ArgumentError, DataError, FitError
from rmodels.evaluation.environment import Environment
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.refitting import FormulaModel, FrameModel
from rmodels.inference.regression import Regression, least_squares_of
from rmodels.language.formula import to_formula
from rmodels.models.lm.base import NormalModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.numerics import Floats, Integers
from rmodels.numerics.threads import one_blas_thread
from rmodels.resampling.resamples import draw_resamples, frequencies
from rmodels.resampling.result import Bootstrap
from rmodels.resampling.statistic import collected, names_in, numbers_in

Fit = TypeVar("Fit", bound=FrameModel)

# What R prints as the call is car's own call of `boot`, which is the same for every fit.
_CALL = "boot::boot(data = dd, statistic = boot.f, R = R, .fn = f, parallel = p_type, \n    ncpus = ncores, cl = cl2)"
_RESPONSE = ".y.boot"
_BLOCK = 1 << 21
_WELL_POSED = 1e-5


def _root_weights(fit: FrameModel) -> Floats:
    return np.ones(len(fit.frame)) if fit.frame.weights is None else np.sqrt(fit.frame.weights)


def _errors(fit: NormalModel) -> Floats:
    """The residuals to resample: of equal variance, and centred (Davison and Hinkley 1997, algorithm 6.3)."""
    errors, roots = fit.weighted_residuals, _root_weights(fit)
    if isinstance(fit, RobustModel):
        roots = roots * np.sqrt(np.asarray(fit.w))
    if not isinstance(fit, FormulaModel):  # car takes those of a nonlinear fit as they are
        return errors
    leverages = np.square(linalg.orth(fit.rows.dense() * roots[:, None])).sum(axis=1)
    if leverages.max() > 1 - 1e-10:
        raise DataError("a residual bootstrap needs every leverage to be below 1, but a row is fitted exactly")
    errors = errors / np.sqrt(1 - leverages)
    return errors - errors.mean()


def _on_rows(fit: Fit, rows: Integers) -> Fit:
    return fit.refit(fit.call, fit.changed_formula(None), subset=(rows.astype(np.intp) + 1).view(RowNumbers))


def _on_response(fit: Fit, response: Floats) -> Fit:
    data = Environment.of(fit.frame.environment)
    data.remembered[_RESPONSE] = response
    return fit.refit(fit.call, fit.changed_formula(to_formula(f"{_RESPONSE} ~ .")), data=data)


def _rank(fit: object) -> int | None:
    return len(fit.estimates.kept) if isinstance(fit, HasEstimates) else None


def _linear_coefficients(regression: Regression, positions: Integers, errors: Floats | None) -> Floats:
    """Least squares on many resamples at once, with NaN for those that need a fit of their own.

    On an orthonormal basis of the design, a resample's normal equations are near the identity, and so lose no digits.
    """
    fit = regression.fit
    basis, triangle = linalg.qr(regression.rows.dense() * _root_weights(fit)[:, None], mode="economic")
    shifts = []
    for block in np.array_split(positions, min(len(positions), len(positions) * basis.size // _BLOCK + 1)):
        if errors is not None:
            shifts.append(errors[block] @ basis)
            continue
        counted = frequencies(block)[:, None, :] * basis.T
        products, shift = counted @ basis, np.full((len(block), basis.shape[1]), np.nan)
        is_safe = np.linalg.eigvalsh(products)[:, 0] > _WELL_POSED
        shift[is_safe] = np.linalg.solve(products[is_safe], (counted @ fit.weighted_residuals)[is_safe, :, None])[
            ..., 0
        ]
        shifts.append(shift)
    return fit.estimates.values + linalg.solve_triangular(triangle, np.vstack(shifts).T, check_finite=False).T


def _check_fit(fit: object, by_residuals: bool) -> None:
    if not isinstance(fit, FrameModel):
        raise ArgumentError(f"Boot() needs a fit made from a formula, not a {type(fit).__name__}: use boot()")
    parameters = parameters_of(fit.fitter)
    if not by_residuals and "subset" not in parameters.named + parameters.other_names:
        raise ArgumentError(f"Boot() needs a fit that takes 'subset', and {fit.call.function}() does not: use boot()")
    if fit.frame.deleted:
        raise DataError("the Boot function does not allow missing values: refit the model with data=na_omit(d)")
    if fit.frame.arguments["subset"] is not None:
        raise DataError("the Boot function cannot resample a fit made with 'subset': refit it on those rows as data")
    if by_residuals and not isinstance(fit, NormalModel):
        raise ArgumentError("the residual bootstrap is for lm, rlm and nls fits: use boot() to write your own")
    if by_residuals and not _root_weights(fit).all():
        raise DataError("a residual bootstrap needs positive weights: refit without the rows of weight zero")


@has_effects
@public
def Boot(
    object: Fit,
    f: Callable[[Fit], object] | None = None,
    labels: str | Sequence[str] | None = None,
    R: int = 999,
    method: str = "case",
    ncores: int = 1,
) -> Bootstrap:
    """Bootstrap a fit's coefficients, or any function of it (car's `Boot`).

    A resample gives missing values if its fit fails, or has another rank than the original.

    Args:
        object: The fit.
        f: A function of a fit that gives one or more numbers. The default is `coef`.
        labels: Names for those numbers.
        R: The number of resamples.
        method: "case" resamples the rows, and "residual" adds resampled residuals to the fitted values.
        ncores: It is accepted as in R, but the work is always done in one process.

    >>> set_seed(1)
    >>> confint(Boot(lm("dist ~ speed", data=data("cars"))), "speed")
    Bootstrap bca confidence intervals
    <BLANKLINE>
             2.5 %   97.5 %
    speed 3.229585 4.907538
    """
    fit, count = object, check_count(R, "R")
    by_residuals = choose(method, ("case", "residual"), "method") == "residual"
    _check_fit(fit, by_residuals)
    measure = f or partial(call_verb, "get_coef")
    first = measure(fit)
    original, rank = numbers_in(first), _rank(fit)
    names = names_in(first) if labels is None else np.atleast_1d(labels).tolist()
    if names is not None and len(names) != len(original):
        raise ArgumentError(f"'labels' has {len(names)} names for {len(original)} statistics")
    errors = _errors(fit) if by_residuals and isinstance(fit, NormalModel) else None
    strata = np.zeros(len(fit.frame), np.intp)
    positions = draw_resamples("ordinary", count, strata)

    def refitted(rows: Integers) -> Floats:
        try:
            if errors is not None and isinstance(fit, NormalModel):
                other: Fit = _on_response(fit, fit.fitted_array + errors[rows] / _root_weights(fit))
            else:
                other = _on_rows(fit, rows)
        except (FitError, DataError):
            return original * np.nan
        return numbers_in(measure(other)) if _rank(other) == rank else original * np.nan

    replicates, regression = np.full((count, len(original)), np.nan), least_squares_of(fit)
    is_coefficients = f is None or (hasattr(f, "is_verb") and f.__name__ == "coef")
    if regression is not None and is_coefficients and np.isfinite(original).all():
        with one_blas_thread(*regression.rows.shape):
            replicates = _linear_coefficients(regression, positions, errors)
    is_left = np.isnan(replicates[:, 0])
    replicates[is_left] = collected(map(refitted, positions[is_left]), int(is_left.sum()), len(original))
    return Bootstrap(
        call=_CALL,
        sim="ordinary",
        original=original,
        replicates=replicates,
        names=names or [f"V{at + 1}" for at in range(len(original))],
        positions=positions,
        stratum_codes=strata,
    )
