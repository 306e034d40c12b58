"""`gam_check`: how the search ended, and whether each basis is large enough."""

import numpy as np
from scipy import special

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import has_effects, public
from rmodels.core.limits import check_repeats
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.search import CONVERGED
from rmodels.models.gam.smooths import Smooth
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Matrix
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Plotted, prints_if_unused
from rmodels.printing.tables import Cells, coefficient_cells
from rmodels.values.kinds import Factor, numbers

_COLUMNS = ["k'", "edf", "k-index", "p-value"]
_NEIGHBOURS = 3
_REFERENCE_SHUFFLES = 10
_REFERENCE_SIMULATIONS = 50


class AdditiveCheck(Plotted):
    """The result of `gam_check`. `plot` draws its four panels again."""

    fit: AdditiveModel
    type: str
    residuals: Floats
    reference: Floats | None
    """The sorted residuals that the model expects, for a QQ plot. None for a quasi family."""
    values: Floats

    @property
    def k_check(self) -> Matrix:
        return _table(self.fit, self.values)

    def cells(self, digits: int | None = None, signif_stars: bool | None = None) -> Cells:
        labels = [each.label for each in self.fit.layout.smooths]
        return coefficient_cells(labels, _COLUMNS, self.values, digits or 3, signif_stars)

    def r_text(self, digits: int | None = None) -> str:
        fit = self.fit
        text = (
            f"\nMethod: {fit.method}   Optimizer: {fit.optimizer}\n{_convergence_text(fit)}"
            f"Model rank =  {fit.rank} / {len(fit.layout.names)} \n\n"
        )
        if not fit.layout.smooths:
            return text
        return (
            f"{text}Basis dimension (k) checking results. Low p-value (k-index<1) may\n"
            f"indicate that k is too low, especially if edf is close to k'.\n\n{self.cells(digits).text()}"
        )


def _convergence_text(fit: AdditiveModel) -> str:
    end = fit.estimate.convergence
    if end is None:
        return "Model required no smoothing parameter selection"
    after = f"after {end.iterations} iteration{'s' if end.iterations > 1 else ''}"
    values = np.linalg.eigvalsh(end.hessian)
    if fit.optimizer == "magic":
        how = ".\n" if end.outcome == CONVERGED else " by steepest\ndescent step failure.\n"
        size = format_number(np.sqrt(np.mean(np.square(end.gradient))))
        return (
            f"Smoothing parameter selection converged {after}{how}"
            f"The RMS {fit.method} score gradient at convergence was {size} .\n"
            f"The Hessian was {'not ' if values[0] < 0 else ''}positive definite.\n"
        )
    return (
        f"{end.outcome} {after}.\nGradient range {_range_text(end.gradient)}\n"
        f"(score {format_number(fit.estimate.score)} & scale {format_number(fit.scale)}).\n"
        f"{'Hessian positive definite, ' if values[0] > 0 else ''}eigenvalue range {_range_text(values)}.\n"
    )


def _range_text(values: np.ndarray) -> str:
    return f"[{format_number(values.min())},{format_number(values.max())}]"


@has_effects
@prints_if_unused
@public
def gam_check(
    b: AdditiveModel, /, *, type: str = "deviance", k_sample: int = 5000, k_rep: int = 200, **style: object
) -> AdditiveCheck:
    """Report on a `gam`'s convergence and basis sizes, and draw four plots of its residuals (mgcv's `gam.check`).

    Args:
        b: A fit from `gam`.
        type: The residuals to draw: "deviance", "pearson" or "response".
        k_sample: The most residuals that the test of a basis uses.
        k_rep: How many shuffles its p-value comes from, on the stream of `set_seed`.
        **style: Keywords such as `pch`, which style the plots.

    >>> set_seed(1)
    >>> gam_check(gam("dist ~ s(speed)", data=data("cars"))).k_check.round(3)
             k'   edf k-index p-value
    s(speed)  9 1.631   0.887   0.215
    """
    _check_fit(b)
    most_rows, shuffles = check_count(k_sample, "k_sample"), check_repeats(k_rep, "k_rep")
    kind = choose(type, ("deviance", "pearson", "response"), "type")
    reference = _expected_residuals(b, kind)
    values = _basis_tests(b, most_rows, shuffles)
    check = AdditiveCheck(fit=b, type=kind, residuals=b.residuals_of(kind), reference=reference, values=values)
    check.plot(**style)
    return check


@public
def k_check(b: AdditiveModel, subsample: int = 5000, n_rep: int = 400) -> Matrix:
    """Test whether neighbouring residuals are alike, as they are if a basis is too small (mgcv's `k.check`).

    Args:
        b: A fit from `gam`.
        subsample: The most residuals to use.
        n_rep: How many shuffles a p-value comes from, on the stream of `set_seed`.

    >>> k_check(gam("dist ~ s(speed)", data=data("cars")))["k-index"].round(2)
    s(speed)
        0.89
    """
    _check_fit(b)
    return _table(b, _basis_tests(b, check_count(subsample, "subsample"), check_repeats(n_rep, "n_rep")))


def _check_fit(fit: object) -> None:
    if not isinstance(fit, AdditiveModel):
        raise ArgumentError(f"the check needs a fit from gam(), not {type(fit).__name__}")


def _table(fit: AdditiveModel, values: Floats) -> Matrix:
    return Matrix(values, index=[each.label for each in fit.layout.smooths], columns=_COLUMNS, copy=True)


def _basis_tests(fit: AdditiveModel, most_rows: int, shuffles: int) -> Floats:
    count = len(fit.frame)
    rows = SHARED.sample(count, most_rows) if count > most_rows and fit.layout.smooths else np.arange(count)
    residuals = fit.residuals_of("deviance")[rows]
    table = np.full((len(fit.layout.smooths), 4), np.nan)
    for line, smooth in zip(table, fit.layout.smooths):
        line[:2] = smooth.size, fit.estimate.edf[smooth.span].sum()
        variables = [fit.frame.values[label] for label in smooth.term]
        if len(rows) <= _NEIGHBOURS or any(isinstance(each, Factor) for each in variables):
            continue
        x = np.array([numbers(each).ravel()[rows] for each in variables])
        if len(x) == 1:
            observed = _half_mean_square(np.diff(residuals[x[0].argsort(kind="stable")]))
            shuffled = [_half_mean_square(np.diff(residuals[SHARED.sample(len(rows))])) for _ in range(shuffles)]
        else:
            near = _neighbours(_on_equal_footing(fit, smooth, x) if smooth.is_tensor else x)
            orders = (residuals[SHARED.sample(len(rows))] for _ in range(shuffles))
            observed = _half_mean_square(residuals - residuals[near])
            shuffled = [_half_mean_square(each - each[near]) for each in orders]
        line[2:] = observed / np.mean(np.square(residuals)), np.mean(np.less(shuffled, observed))
    return table


def _half_mean_square(differences: Floats) -> float:
    return np.vdot(differences, differences) / (2 * differences.size)


def _on_equal_footing(fit: AdditiveModel, smooth: Smooth, x: Floats) -> Floats:
    """A tensor product's variables have no common unit, so each is scaled by how fast the smooth changes along it."""

    def at(points: Floats) -> Floats:
        return fit.estimate.coefficients[smooth.span] @ smooth.basis.at(dict(zip(smooth.term, points)))

    ranges, here = np.ptp(x, axis=1), at(x)
    slopes = [np.abs(at(x + step[:, None]) - here).mean() / step.sum() for step in np.diag(ranges / 1000)]
    return (x - x.min(axis=1, keepdims=True)) * (slopes / ranges)[:, None]


def _neighbours(x: Floats) -> Integers:
    """A row for each point's nearest other point, another for the next nearest, and so on."""
    from scipy.spatial import KDTree

    found = KDTree(x.T).query(x.T, _NEIGHBOURS + 1)[1]
    is_self = found == np.arange(len(found))[:, None]
    return np.take_along_axis(found, is_self.argsort(axis=1, kind="stable")[:, :_NEIGHBOURS], axis=1).T


def _expected_residuals(fit: AdditiveModel, kind: str) -> Floats | None:
    """The mean of the sorted residuals of responses that follow the model (Augustin, Sauleau and Wood 2012)."""
    count, name = len(fit.frame), fit.family.family
    if fit.family.is_quasi:
        return None
    if name == "inverse.gaussian":
        responses = [_inverse_gaussian(fit.mu, fit.scale) for _ in range(_REFERENCE_SIMULATIONS)]
    else:
        chances, responses = (np.arange(count) + 0.5) / count, []
        for _ in range(_REFERENCE_SHUFFLES):
            chances = chances[SHARED.sample(count)]
            responses.append(_quantiles(name, chances, fit.mu, fit.response.weights, fit.scale))
    copies = (fit.replace(estimate=fit.estimate.replace(response=fit.response.replace(y=y))) for y in responses)
    return np.mean([np.sort(each.residuals_of(kind)) for each in copies], axis=0)


def _quantiles(family: str, chances: Floats, mu: Floats, weights: Floats, scale: float) -> Floats:
    sizes = np.where(weights > 0, weights, 1.0)
    if family == "gaussian":
        return mu + special.ndtri(chances) * np.sqrt(scale / sizes)
    if family == "Gamma":
        return special.gammaincinv(1 / scale, chances) * mu * scale
    from scipy import stats

    if family == "poisson":
        return stats.poisson.ppf(chances, mu)
    return stats.binom.ppf(chances, np.ceil(sizes), mu) / np.ceil(sizes)


def _inverse_gaussian(mu: Floats, scale: float) -> Floats:
    """Draws by the method of Michael, Schucany and Haas (1976)."""
    half = np.square(SHARED.normal(len(mu))) * mu * scale / 2
    root = mu / (1 + half + np.sqrt(half * (half + 2)))
    return np.where(SHARED.uniform(len(mu)) <= mu / (mu + root), root, mu * mu / root)
