"""The models that can be made from a fit's terms, on that fit's rows, and olsrr's measures of them."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from rmodels.core.arguments import chosen_positions
from rmodels.core.records import Record
from rmodels.core.types import Selection
from rmodels.errors import ArgumentError, suggestion
from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import Term, expand_terms
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import solve_reduced
from rmodels.selection.pool import ColumnPool, net_response, regressions_on
from rmodels.selection.regressions import Fits
from rmodels.selection.steps.scope import absent


class Scores(Record):
    """Measures of some models, under olsrr's names.

    Cp, AIC and SBC count a model's coefficients. The other criteria count a factor as one, as olsrr does.
    """

    rss: Floats
    rank: Integers
    size: Integers
    """The number of terms, with the intercept."""
    n: int
    intercept: bool
    total: float
    """The sum of squares about the null model."""
    variance: float | Floats
    """The estimate of the error variance in Cp and SBIC: the full model's, or one for each model."""
    log_weights: float

    def take(self, positions: Integers | Sequence[int] | slice) -> "Scores":
        arrays = {name: value[positions] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return self.replace(**arrays)

    @property
    def mean_square(self) -> Floats:
        return self.rss / (self.n - self.rank)

    @property
    def rmse(self) -> Floats:
        return np.sqrt(self.rss / self.n)

    @property
    def rsquare(self) -> Floats:
        return np.where(self.rank > self.intercept, 1 - self.rss / self.total, 0.0)

    @property
    def adjr(self) -> Floats:
        return 1 - (1 - self.rsquare) * (self.n - self.intercept) / (self.n - self.rank)

    @property
    def cp(self) -> Floats:
        return self.rss / self.variance - self.n + 2 * self.rank

    def _penalized(self, penalty: float) -> Floats:
        return self.n * (np.log(2 * np.pi * self.rss / self.n) + 1) - self.log_weights + penalty * (self.rank + 1)

    @property
    def aic(self) -> Floats:
        return self._penalized(2)

    @property
    def sbc(self) -> Floats:
        return self._penalized(np.log(self.n))

    @property
    def sbic(self) -> Floats:
        ratio = self.n * self.variance / self.rss
        return self.n * np.log(self.rss / self.n) + 2 * (self.size + 2) * ratio - 2 * ratio**2

    @property
    def msep(self) -> Floats:
        return self.rss * (self.n + 1) * (self.n - 2) / (self.n * (self.n - self.size - 1))

    @property
    def fpe(self) -> Floats:
        return self.mean_square * (self.n + self.size) / self.n

    @property
    def apc(self) -> Floats:
        return (1 - self.rsquare) * (self.n + self.size) / (self.n - self.size)

    @property
    def hsp(self) -> Floats:
        return self.mean_square / (self.n - self.size - 1)


class Trial(Record):
    """A model's neighbours: each lacks one of `terms`, or has it as well."""

    terms: list[Term]
    current: Scores
    scores: Scores
    statistics: Floats
    """Each term's F statistic."""
    p_values: Floats


def linear_model(model: object) -> LinearModel:
    if not isinstance(model, LinearModel):
        raise ArgumentError(
            f"Please specify a OLS linear regression model: a fit by lm() to one response, not {type(model).__name__}"
        )
    return model


class Candidates:
    """The submodels of a linear model."""

    def __init__(self, model: LinearModel) -> None:
        self.full = linear_model(model)
        self.terms = list(self.full.terms.terms)
        self.pool = ColumnPool.of(self.full)
        self.total = self.pool.regressions.total(self.pool.constant)
        weights = self.full.frame.weights
        self.log_weights = 0.0 if weights is None else float(np.log(weights[weights > 0]).sum())

    @classmethod
    def for_search(cls, model: LinearModel) -> "Candidates":
        candidates = cls(model)
        if not candidates.terms:
            raise ArgumentError("the model has no terms to choose from: fit it with all the candidates")
        return candidates

    def restricted(self, include: Selection | None, exclude: Selection | None) -> tuple[list[Term], list[Term]]:
        """The terms forced in, and those that remain open. Both arguments are names, or numbers from 1."""
        forced, banned = self._named(include, "include", "included"), self._named(exclude, "exclude", "excluded")
        if both := [":".join(term) for term in forced if term in banned]:
            raise ArgumentError(f"{', '.join(both)} cannot be both included and excluded")
        return forced, [term for term in self.terms if term not in forced and term not in banned]

    def _named(self, given: Selection | None, argument: str, done: str) -> list[Term]:
        if given is None:
            return []
        labels = self.full.terms.labels
        for name in np.atleast_1d(np.asarray(given, dtype=object)).tolist():
            if isinstance(name, str) and name not in labels:
                raise ArgumentError(
                    f"{name} not part of the model and hence cannot be forcibly {done}{suggestion(name, labels)}"
                )
        return [self.terms[at] for at in dict.fromkeys(chosen_positions(labels, given, argument))]

    def scores(self, fits: Fits, counts: Integers) -> Scores:
        """The measures of fits that have these numbers of terms."""
        full = self.full
        return Scores(
            rss=fits.deviance,
            rank=fits.rank,
            size=counts + full.design.intercept,
            n=full.nobs,
            intercept=full.design.intercept,
            total=self.total,
            variance=full.dispersion,
            log_weights=self.log_weights,
        )

    def fits(self, models: Sequence[Sequence[Term]]) -> Fits:
        return Fits.of([self.pool.fit(terms) for terms in models])

    def score_each(self, models: Sequence[Sequence[Term]]) -> Scores:
        return self.scores(self.fits(models), np.array([len(terms) for terms in models], dtype=int))

    def predicted_r_squared(self, terms: Sequence[Term]) -> float:
        """From the squared errors in predicting each row from the others."""
        columns = self.pool.columns(terms)
        rows, solution = self.pool.design.on(self.pool.frame), self.pool.regressions.solve(columns)
        root, coefficients = np.zeros((rows.shape[1], solution.rank)), np.zeros(rows.shape[1])
        root[columns], coefficients[columns] = solution.covariance_root(), solution.usable_coefficients()
        weights = 1.0 if rows.frame.weights is None else rows.frame.weights
        errors = (net_response(rows.frame) - rows.times(coefficients)) / (1 - weights * rows.squared_norms(root))
        return 1 - np.sum(weights * np.square(errors)) / self.total

    def trial(self, chosen: list[Term], terms: list[Term], adding: bool) -> Trial:
        """Try adding each of `terms` to the `chosen` ones, or removing each from them."""
        pool = self.pool
        if pool.has_fixed_columns(self.terms):
            scan = pool.regressions.with_each if adding else pool.regressions.without_each
            fits = scan(pool.columns(chosen), pool.groups(terms))
        else:
            fits = self.fits([chosen, *([*chosen, term] if adding else absent(chosen, [term]) for term in terms)])
        scores = self.scores(fits, len(chosen) + (1 if adding else -1) * (np.arange(len(fits.rank)) > 0))
        current, others = scores.take([0]), scores.take(slice(1, None))
        larger, smaller = (others, current) if adding else (current, others)
        gain, df = smaller.rss - larger.rss, larger.rank - smaller.rank
        interactions = [term for term in chosen if len(term) > 1]
        for at, term in enumerate(terms):
            # A type II test: the interactions that contain the term stay out of both models.
            if above := [other for other in interactions if set(term) < set(other)]:
                rest = absent(chosen, [term, *above])
                rss, rank = self.fits([rest, [*rest, term]])
                gain[at], df[at] = rss[0] - rss[1], rank[1] - rank[0]
        statistics = np.where(df > 0, np.maximum(gain, 0) / df / larger.mean_square, 0.0)
        p_values = special.fdtrc(np.maximum(df, 1), larger.n - larger.rank, statistics)
        return Trial(terms=list(terms), current=current, scores=others, statistics=statistics, p_values=p_values)

    def model(self, terms: Sequence[Term]) -> LinearModel:
        """The fit of these terms. It keeps to the full model's rows, as its measures do."""
        full = self.full
        formula = full.terms.formula_of(terms)
        kept = expand_terms(formula)
        unused = full.terms.variables.keys() - kept.variables.keys()
        frame = full.frame.replace(
            terms=kept,
            values={label: value for label, value in full.frame.values.items() if label not in unused},
            infinite=tuple(label for label in full.frame.infinite if label not in unused),
        )
        design = build_design(frame, self.pool.contrasts)
        triangle = regressions_on(design.on(frame)).triangle
        solution = solve_reduced(triangle, len(design.names), self.pool.tol, full.nobs)
        shared = {name: getattr(full, name) for name in ("fitter", "settings", "response", "nobs")}
        call = full.call.updated(formula=formula.node)
        return LinearModel(call=call, frame=frame, design=design, triangle=triangle, solution=solution, **shared)
