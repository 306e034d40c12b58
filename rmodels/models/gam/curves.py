"""Each smooth as plain arrays, ready to draw."""

from typing import NamedTuple

import numpy as np

from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.prediction import column_means, term_errors
from rmodels.models.gam.smooths import Smooth
from rmodels.numerics import Floats
from rmodels.printing.numbers import format_number, round_decimals
from rmodels.values.kinds import Factor, Value, length, numbers, take


class SmoothCurve(NamedTuple):
    """One smooth on the scale of the linear predictor, with any `by` variable at 1."""

    label: str
    title: str
    """The label with the edf, as R writes it on a plot: `s(x,7.7)`."""
    edf: float
    variables: tuple[str, ...]
    is_random: bool
    """A random effect has no axes or data, and `values` are its coefficients."""
    axes: list[Floats]
    """The grid along each variable."""
    values: Floats
    """With a dimension for each of `axes`."""
    errors: Floats
    data: list[Floats]
    """Each variable on the fitted rows: for a level of a factor `by`, on that level's rows."""
    partial_residuals: Floats | None
    """For the rows in `data`. None with a numeric `by`, where they have no meaning."""


def smooth_curve(
    fit: AdditiveModel,
    number: int,
    points: int | None = None,
    axes: list[Floats] | None = None,
    with_mean: bool = False,
    unconditional: bool = False,
) -> SmoothCurve:
    """The smooth at this position in `fit.layout.smooths`, on `axes` or on `points` even steps over each range.

    `with_mean` adds the uncertainty of the overall mean to the errors (R's `seWithMean`). A factor's axis holds
    the positions of its levels.
    """
    smooth = fit.layout.smooths[number]
    coefficients, found = fit.estimate.coefficients[smooth.span], fit.posterior(unconditional)
    edf = float(fit.estimate.edf[smooth.span].sum())
    plain = smooth.label.removesuffix(f":{smooth.by}{smooth.by_level or ''}") if smooth.by else smooth.label
    title = f"{plain[:-1]},{format_number(round_decimals(edf, 2))}){smooth.label[len(plain) :]}"
    heading = (smooth.label, title, edf, smooth.term, smooth.is_random)
    if smooth.is_random:
        return SmoothCurve(*heading, [], coefficients.copy(), found.errors()[smooth.span], [], None)
    variables = [fit.frame.values[label] for label in smooth.term]
    axes = axes or [_axis(each, points or {1: 100, 2: 40}.get(len(variables), 10)) for each in variables]
    grid = np.meshgrid(*axes, indexing="ij")
    x = smooth.basis.at({label: _like(old, new.ravel()) for label, old, new in zip(smooth.term, variables, grid)}).T
    errors = term_errors(x, smooth.span, found, column_means(fit) if with_mean and smooth.is_centred else None)
    values = (x @ coefficients).reshape(grid[0].shape)
    return SmoothCurve(*heading, axes, values, errors.reshape(values.shape), *_observed(fit, smooth))


def _positions(value: Value) -> Floats:
    return value.codes.astype(float) if isinstance(value, Factor) else numbers(value).flatten()


def _axis(value: Value, points: int) -> Floats:
    x = _positions(value)
    return np.unique(x) if isinstance(value, Factor) else np.linspace(x.min(), x.max(), points)


def _like(old: Value, positions: Floats) -> Value:
    return old.replace(codes=positions.astype(int)) if isinstance(old, Factor) else positions


def _observed(fit: AdditiveModel, smooth: Smooth) -> tuple[list[Floats], Floats | None]:
    values, weights = fit.frame.values, fit.estimate.working_weights
    by = None if smooth.by is None else values[smooth.by]
    rows = by.codes == by.levels.index(smooth.by_level or "") if isinstance(by, Factor) else slice(None)
    own = {label: take(values[label], rows) for label in smooth.term}
    data = [_positions(each) for each in own.values()]
    if (by is not None and not isinstance(by, Factor)) or not length(data[0]):
        return data, None
    residuals = (fit.residuals_of("working") * np.sqrt(weights / weights.mean()))[rows]
    return data, fit.estimate.coefficients[smooth.span] @ smooth.basis.at(own) + residuals
