"""olsrr's two searches through every subset of a fit's terms."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public
from rmodels.core.progress import advance, count_steps
from rmodels.core.types import Selection
from rmodels.errors import ArgumentError, LimitError
from rmodels.formulas.terms import Term
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Frame
from rmodels.printing.numbers import undefined
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.printing.text import pad_right
from rmodels.selection.olsrr.candidates import Candidates, Scores
from rmodels.selection.olsrr.layout import GAP, Column, Table, centre, each_fixed, numbers_column
from rmodels.selection.regressions import Fits, without_noise
from rmodels.selection.sizes import count_text, subset_count

MAX_LISTED = 2**20
MAX_COMPARED = 2**25
MAX_ONE_BY_ONE = 2**17
"""For subsets that need their own columns or the rows, and so cannot be fitted in batches."""

_CRITERIA = ("cp", "aic", "sbic", "sbc", "msep", "fpe", "apc", "hsp")
_LARGER_IS_BETTER = ("rsquare", "adjr", "predrsq")
_LEGEND = (
    "AIC: Akaike Information Criteria \n SBIC: Sawa's Bayesian Information Criteria \n"
    " SBC: Schwarz Bayesian Criteria \n MSEP: Estimated error of prediction, assuming multivariate normality \n"
    " FPE: Final Prediction Error \n HSP: Hocking's Sp \n APC: Amemiya Prediction Criteria \n"
)


class Subsets(Result):
    """Some subsets of a model's terms, with their measures."""

    full_model: LinearModel
    members: Integers
    """A row of term numbers for each subset, in the formula's order, with -1 in unused places."""
    scores: Scores

    def _predictors(self) -> list[str]:
        labels = self.full_model.terms.labels
        return [" ".join([labels[at] for at in row if at >= 0]) for row in self.members.tolist()]

    @cached_property
    def _predicted(self) -> Floats:
        """Predicted R², the one measure that needs the rows."""
        count_steps("subsets", len(self.members))
        return _predicted_r_squared(Candidates(self.full_model), self.members)

    def _measure(self, name: str) -> Floats:
        with np.errstate(all="ignore"):
            return undefined(self._predicted if name == "predrsq" else getattr(self.scores, name))

    def _table(self, measures: tuple[str, ...], index: Integers | None = None) -> Frame:
        numbers = np.arange(1, len(self.members) + 1)
        columns = {"mindex": numbers, "n": _sizes(self.members), "predictors": self._predictors()}
        return Frame(columns | {name: self._measure(name) for name in measures}, index=index)


class AllSubsets(Subsets):
    """The result of `ols_step_all_possible`: by size, and from the largest R² down."""

    numbers: Integers
    """Each subset's place before sorting by R²."""

    r_fields = ("result",)

    @property
    def result(self) -> Frame:
        return self._table(("rsquare", "adjr", "rmse", "predrsq", *_CRITERIA), self.numbers.copy())

    def _shown(self) -> Frame:
        table = self._table(("rsquare", "adjr", "cp"), self.numbers)
        table.columns = ["Index", "N", "Predictors", "R-Square", "Adj. R-Square", "Mallow's Cp"]
        return table

    def cells(self, digits: int | None = None) -> Cells:
        return self._shown().cells(digits)

    def r_text(self, digits: int | None = None) -> str:
        return self._shown().r_text(digits)


class BestSubsets(Subsets):
    """The result of `ols_step_best_subset`: the best subset of each size."""

    r_fields = ("metrics",)

    @property
    def metrics(self) -> Frame:
        return self._table((*_LARGER_IS_BETTER, *_CRITERIA))

    def cells(self, digits: int | None = None) -> Cells:
        numbers, *measures = self._columns()
        return Table([numbers, Column("Predictors", self._predictors()), *measures]).cells()

    def r_text(self, digits: int | None = None) -> str:
        table = Table(columns := self._columns())
        rule, title = "-" * table.width, centre("Subsets Regression Summary", table.width)
        measures = f"{title}\n{rule}\n{table.above} \n{table.heading}\n{rule}\n{table.body}{rule}\n"
        return f"{self._predictors_text(columns[0].cells)}\n{measures}{_LEGEND}\n"

    def _predictors_text(self, numbers: Sequence[str]) -> str:
        heading, predictors = "Model Index", self._predictors()
        table = Table([Column(heading, numbers, justify=centre), Column("", predictors, justify=pad_right)])
        rule, title = "-" * table.width, centre("Best Subsets Regression", table.width)
        return f"{title}\n{rule}\n{heading}{GAP}Predictors\n{rule}\n{table.body}{rule}\n"

    def _columns(self) -> list[Column]:
        columns = [Column("Model", [str(number + 1) for number in range(len(self.members))], justify=centre)]
        for name, above in zip(_LARGER_IS_BETTER, ("", "Adj.", "Pred")):
            columns.append(Column("R-Square", each_fixed(self._measure(name), 4, name != "predrsq"), above=above))
        for name in ("cp", "aic", "sbic", "sbc", "msep", "fpe", "hsp", "apc"):
            columns.append(numbers_column("C(p)" if name == "cp" else name.upper(), self._measure(name), 4))
        return columns


def _sizes(members: Integers) -> Integers:
    return np.count_nonzero(members >= 0, axis=1)


def _models(candidates: Candidates, members: Integers) -> list[list[Term]]:
    return [[candidates.terms[at] for at in row if at >= 0] for row in members.tolist()]


def _predicted_r_squared(candidates: Candidates, members: Integers) -> Floats:
    values = []
    for terms in _models(candidates, members):
        values.append(candidates.predicted_r_squared(terms))
        advance()
    return np.array(values)


def _checked_size(candidates: Candidates, free: int, forced: int, max_order: int | None, limit: int) -> tuple[int, int]:
    """The most free terms in a subset, and the number of subsets, which must be within the limit."""
    most = free if max_order is None else min(free, check_count(max_order, "max_order", max(forced, 1)) - forced)
    if not candidates.pool.has_fixed_columns(candidates.terms):
        limit = min(limit, MAX_ONE_BY_ONE)
    if (count := subset_count(free, most)) > limit:
        raise LimitError(
            f"{free} terms have {count_text(count)} subsets, past the limit of {limit:,}; "
            "set max_order, or use regsubsets() or a stepwise search"
        )
    return most, count + bool(forced)


def _batches(
    candidates: Candidates, forced: list[Term], free: list[Term], most: int
) -> Iterator[tuple[Integers, Fits]]:
    """Every subset that has the forced terms and up to `most` free ones, as rows of term numbers."""
    pool = candidates.pool
    always = np.array([candidates.terms.index(term) for term in forced], dtype=int)
    numbers = np.array([*(candidates.terms.index(term) for term in free), -1])

    def numbered(chosen: Integers) -> Integers:
        return np.column_stack((np.tile(always, (len(chosen), 1)), numbers[chosen]))

    if forced:
        yield numbered(np.full((1, most), -1)), candidates.fits([forced])
    if most and pool.has_fixed_columns(candidates.terms):
        for chosen, fits in pool.regressions.every_subset(pool.columns(forced), pool.groups(free), most):
            yield numbered(chosen), fits
    else:
        for size in range(1, most + 1):
            subsets = combinations(range(len(free)), size)
            while batch := [subset + (-1,) * (most - size) for subset in islice(subsets, 256)]:
                members = numbered(np.array(batch))
                yield members, candidates.fits(_models(candidates, members))


@public
def ols_step_all_possible(
    model: LinearModel,
    max_order: int | None = None,
    *,
    pent: float | None = None,
    prem: float | None = None,
    p_enter: float | None = None,
    p_remove: float | None = None,
    progress: bool = False,
    details: bool = False,
) -> AllSubsets:
    """Fit every subset of up to `max_order` of an `lm` fit's terms (olsrr's `ols_step_all_possible`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        max_order: The most terms in a subset.
        pent: It has no effect, as in olsrr.
        prem: It has no effect, as in olsrr.
        p_enter: It has no effect, as in olsrr.
        p_remove: It has no effect, as in olsrr.
        progress: It has no effect, as in olsrr.
        details: It has no effect, as in olsrr.

    >>> ols_step_all_possible(lm("mpg ~ wt + hp", data=data("mtcars")))
      Index N Predictors  R-Square Adj. R-Square Mallow's Cp
    1     1 1         wt 0.7528328     0.7445939    13.38133
    2     2 1         hp 0.6024373     0.5891853    38.56091
    3     3 2      wt hp 0.8267855     0.8148396     3.00000
    """
    candidates = Candidates.for_search(model)
    most, count = _checked_size(candidates, len(candidates.terms), 0, max_order, MAX_LISTED)
    found = []
    count_steps("subsets", count)
    for members, fits in _batches(candidates, [], candidates.terms, most):
        found.append((members.astype(np.int16), *fits))
        advance(len(members))
    members, rss, rank = map(np.concatenate, zip(*found))
    sizes = _sizes(members)
    listed = np.lexsort((*members.T[::-1], sizes))
    numbers = np.lexsort((without_noise(rss[listed] / candidates.total), sizes[listed]))
    order = listed[numbers]
    scores = candidates.scores(Fits(rss[order], rank[order]), sizes[order])
    return AllSubsets(full_model=candidates.full, members=members[order], scores=scores, numbers=numbers)


@public
def ols_step_best_subset(
    model: LinearModel,
    max_order: int | None = None,
    include: Selection | None = None,
    exclude: Selection | None = None,
    metric: str = "rsquare",
    *,
    pent: float | None = None,
    prem: float | None = None,
    p_enter: float | None = None,
    p_remove: float | None = None,
    progress: bool = False,
    details: bool = False,
) -> BestSubsets:
    """The best subset of each size of an `lm` fit's terms (olsrr's `ols_step_best_subset`).

    Args:
        model: An `lm` fit that has all the candidate terms.
        max_order: The most terms in a subset.
        include: The terms that every model has, as names or numbers from 1.
        exclude: The terms that no model has.
        metric: The measure that decides: any column of `.metrics` from "rsquare" on.
        pent: It has no effect, as in olsrr.
        prem: It has no effect, as in olsrr.
        p_enter: It has no effect, as in olsrr.
        p_remove: It has no effect, as in olsrr.
        progress: It has no effect, as in olsrr.
        details: It has no effect, as in olsrr.

    >>> ols_step_best_subset(lm("mpg ~ .", data=data("mtcars")), max_order=3).metrics["predictors"]
    [1] "wt"         "cyl wt"     "wt qsec am"
    """
    candidates = Candidates.for_search(model)
    metric = choose(metric, (*_LARGER_IS_BETTER, *_CRITERIA), "metric")
    forced, free = candidates.restricted(include, exclude)
    if not forced and not free:
        raise ArgumentError("'exclude' leaves no term to choose from")
    limit = MAX_ONE_BY_ONE if metric == "predrsq" else MAX_COMPARED
    most, count = _checked_size(candidates, len(free), len(forced), max_order, limit)
    best: dict[int, tuple[float, list[int]]] = {}
    count_steps("subsets", count)
    for members, fits in _batches(candidates, forced, free, most):
        sizes = _sizes(members)
        if metric == "predrsq":
            losses = -_predicted_r_squared(candidates, members)
        else:
            # The residual sum of squares ranks as R² does, and keeps its digits when R² is near 1.
            values = -fits.deviance if metric == "rsquare" else getattr(candidates.scores(fits, sizes), metric)
            losses = -values if metric in _LARGER_IS_BETTER else values
            advance(len(members))
        losses = without_noise(np.where(np.isnan(losses), np.inf, losses))
        least = np.full(members.shape[1] + 1, np.inf)
        np.minimum.at(least, sizes, losses)
        for at in np.flatnonzero(losses == least[sizes]).tolist():
            entry = (losses[at], sorted(members[at].tolist()))
            best[sizes[at]] = min(entry, best.get(sizes[at], entry))
    members = np.array([best[size][1] for size in sorted(best)])
    scores = candidates.score_each(_models(candidates, members))
    return BestSubsets(full_model=candidates.full, members=members, scores=scores)
