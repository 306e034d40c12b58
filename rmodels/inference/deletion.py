"""What leaving out each row would do to a fit, without refitting.

With leverage h, weighted residual e and weighted row x, leaving the row out changes the coefficients by
(X'WX)^-1 x e / (1 - h) and the residual sum of squares by e^2 / (1 - h). A glm gets the same one-step formulas,
on its working weights and deviance residuals. Rows of zero weight take no part.
"""

from functools import cached_property

import numpy as np

from rmodels.inference.regression import Regression
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.numbers import undefined
from rmodels.values.labels import RowLabels

_EPSILON = np.finfo(float).eps
_NEARLY_ONE = 1e-6
_LEVERAGE_NOISE = 1e-11  # what the least-squares core promises for a well-conditioned design


def _defined(values: Floats) -> Floats:
    """A row of leverage one has no scaled residual."""
    return values if np.isfinite(values.sum()) else undefined(np.where(np.isinf(values), np.nan, values))


def cooks_formula(pearson: Floats, hat: Floats, spare: Floats, dispersion: float, parameters: float) -> Floats:
    distances = pearson / spare
    distances *= distances
    distances *= hat
    distances /= dispersion * parameters
    return distances


class Deletion:
    """Deletion statistics of an lm or glm, as arrays over the rows of positive weight."""

    def __init__(self, fit: object, caller: str) -> None:
        self.model = Regression.of(fit, caller)
        self.frame, self.solution = self.model.fit.frame, self.model.solution
        self.rank, self.df = self.solution.rank, self.model.fit.df_residual
        weights = self.model.prior_weights
        self.used: Integers | slice = slice(None) if weights is None or weights.all() else np.flatnonzero(weights)

    @cached_property
    def _leverages(self) -> tuple[Floats, Floats]:
        root, weights = self.solution.covariance_root(), self.model.weights
        hat = self.model.rows.squared_norms(root)
        if weights is not None:
            hat *= weights
        spare = 1 - hat
        if len(high := np.flatnonzero(spare < _NEARLY_ONE)):
            condition = np.linalg.norm(root[self.solution.kept].T * np.linalg.norm(self.solution.r, axis=0))
            exact = self._shared_leverage(high, root) / hat[high]
            spare[high] = np.where(exact > max(_LEVERAGE_NOISE, 10 * _EPSILON * condition) ** 2, exact, 0.0)
            hat[high] = 1 - spare[high]
        return hat[self.used], spare[self.used]

    def _shared_leverage(self, high: Integers, root: Floats) -> Floats:
        """h (1 - h) without the cancellation: the sum of the squares in the rest of a row of the hat matrix."""
        rows, weights = self.model.rows, self.model.weights
        scales = np.ones(rows.shape[0]) if weights is None else np.sqrt(weights)
        own = np.vstack(
            [block[high[(high >= span.start) & (high < span.stop)] - span.start] for span, block in rows.blocks()]
        )
        directions, total = root @ (own @ root).T * scales[high], np.zeros(len(high))
        for span, block in rows.blocks():
            entries = block @ directions * scales[span, None]
            entries[np.arange(span.start, span.stop)[:, None] == high] = 0.0
            total += np.einsum("ij,ij->j", entries, entries)
        return total

    @property
    def hat(self) -> Floats:
        return self._leverages[0]

    @property
    def spare(self) -> Floats:
        """1 - h, with all its digits even for a gross outlier. It is zero where the row fits itself."""
        return self._leverages[1]

    def residuals(self, kind: str) -> Floats:
        """Weighted residuals: "deviance" or "pearson", which differ only for a glm."""
        return self.model.residuals(kind)[self.used]

    @cached_property
    def errors(self) -> Floats:
        return self.residuals("deviance")

    @cached_property
    def prediction_errors(self) -> Floats:
        """Each row's residual from the fit without it, or zero where that fit could not predict it."""
        return np.where(self.spare > 0, self.errors / self.spare, 0.0)

    @cached_property
    def overall_sigma(self) -> float:
        return undefined(np.sqrt(self.errors @ self.errors / self.df))

    @cached_property
    def sigma(self) -> Floats:
        """The residual standard deviation without each row."""
        squares = self.errors @ self.errors - self.errors * self.prediction_errors
        return undefined(np.sqrt(squares / (self.df - 1))) if self.df > 1 else undefined(squares * np.nan)

    @cached_property
    def dfbeta(self) -> Floats:
        root, weights = self.solution.covariance_root(), self.model.weights
        changes = self.model.rows.times(root @ root[self.solution.kept].T)[self.used]
        changes *= (self.prediction_errors * (1.0 if weights is None else np.sqrt(weights[self.used])))[:, None]
        return changes

    def dfbetas(self) -> Floats:
        scaled = self.dfbeta / np.sqrt(self.solution.unscaled_covariance().diagonal())
        scaled /= self.sigma[:, None]
        return scaled

    def standardized(self, kind: str = "deviance") -> Floats:
        return _defined(self.residuals(kind) / np.sqrt(self.model.dispersion * self.spare))

    def studentized(self) -> Floats:
        """For a glm, Williams' (1987) approximation to the signed root of the fall in deviance."""
        if self.model.is_linear:
            return _defined(self.errors / (self.sigma * np.sqrt(self.spare)))
        fall = np.square(self.errors) + self.hat * np.square(self.residuals("pearson")) / self.spare
        roots = np.sign(self.errors) * np.sqrt(fall)
        return _defined(roots if self.model.has_unit_dispersion else roots / self.sigma)

    def cooks_distance(self) -> Floats:
        return _defined(
            cooks_formula(self.residuals("pearson"), self.hat, self.spare, self.model.dispersion, self.rank)
        )

    def dffits(self) -> Floats:
        return _defined(self.errors * np.sqrt(self.hat) / (self.sigma * self.spare))

    def covariance_ratio(self) -> Floats:
        return (self.sigma / self.overall_sigma) ** (2 * self.rank) / self.spare

    @property
    def coefficient_names(self) -> list[str]:
        return [self.model.names[column] for column in self.solution.kept]

    @property
    def rows(self) -> RowLabels:
        return self.frame.rows if isinstance(self.used, slice) else self.frame.rows.take(self.used)

    def labelled(
        self, values: Floats, fill: float | list[float] = np.nan, columns: list[str] | None = None
    ) -> NamedVector | Matrix:
        """Values under their rows' labels, with `fill` in the rows that `na.exclude` dropped."""
        if isinstance(self.used, slice):
            return self.frame.padded(values, columns, fill)
        spread = np.zeros((len(self.frame), *values.shape[1:]))
        spread[self.used] = values
        weighted = np.zeros(len(self.frame))
        weighted[self.used] = 1.0
        return self.frame.padded(spread, columns, fill).loc[self.frame.padded(weighted).to_numpy() != 0]
