"""Fits with an `Error()` term, as in Chambers, Freeny and Heiberger (1992), chapter 5 of Statistical Models in S.

Each term of the error model spans what the terms before it leave, and "Within" is the rest. The response and the design
are projected on each of these strata, and least squares is done there.

Where the error terms are nested, or are crossed with equal counts, a projection is just the cell means of what is left
(Wilkinson's sweeps, 1970). That takes one pass, however many subjects there are.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import ClassVar

import numpy as np
import pandas as pd

from rmodels.core.boundary import public
from rmodels.errors import DataError, FormulaError, warn
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import INTERCEPT, build_design
from rmodels.formulas.specials import split_specials
from rmodels.formulas.terms import Term, Terms, expand_terms
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.language.nodes import Apply, Node
from rmodels.models.aov.splits import Split
from rmodels.models.aov.stratum import Stratum, VarianceSummaries
from rmodels.models.lm.fit import LinearModel, finite_triangle
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import solve_reduced
from rmodels.numerics.rows import DenseRows
from rmodels.printing.containers import Frame, NamedList
from rmodels.printing.numbers import format_number
from rmodels.printing.result import Result, match_field, prints_if_unused
from rmodels.values.kinds import Factor
from rmodels.values.statistics import trimmed_mean

_ABSENT = 1e-20  # a column with less than this share of its sum of squares in a stratum has only rounding error there
Projection = tuple[int, Floats]
"""The dimension of a stratum, and rows that have the sums of squares and products of the columns' parts in it."""


class StratumCoefficients(NamedList):
    """The coefficients that each stratum estimates."""

    def r_text(self, digits: int | None = None) -> str:
        texts = (values.r_text(digits) if len(values) else "numeric(0)\n" for values in self.values())
        return "".join(f"{name} :\n{text}\n" for name, text in zip(self, texts))


class StratifiedModel(Result):
    """The result of `aov` with an `Error()` term. Each stratum is a field: `fit.Within` or `fit["block:plot"]`."""

    call: Call
    strata: dict[str, Stratum]
    pooled: LinearModel
    """The fit of the same terms without strata."""

    r_class: ClassVar = ("aovlist", "listof")

    def field_names(self) -> list[str]:
        return list(vars(self).get("strata", ()))

    def __getitem__(self, name: str) -> Stratum:
        stratum = match_field(str(name), self.field_names(), "a fit with Error() strata")
        return self.strata[stratum]

    __getattr__ = __getitem__

    @property
    def formula(self) -> Formula:
        return self.pooled.formula

    def _beyond_mean(self) -> dict[str, Stratum]:
        return {name: stratum for name, stratum in self.strata.items() if name != INTERCEPT}

    def r_text(self, digits: int | None = None) -> str:
        text = f"\nCall:\n{self.call}\n"
        if INTERCEPT in self.strata:
            text += f"\nGrand Mean: {format_number(trimmed_mean(self.pooled.response))}\n"
        numbered = enumerate(self._beyond_mean().items(), 1)
        return text + "".join(f"\nStratum {at}: {name}\n{stratum.r_text(digits)}" for at, (name, stratum) in numbered)

    @prints_if_unused
    @public
    def summary(self, split: Split | None = None, expand_split: bool = True) -> VarianceSummaries:
        """An analysis of variance table for each stratum.

        Args:
            split: Rows for the contrasts of a term, numbered from 1: {"dose": {"linear": 1, "rest": [2, 3]}}.
            expand_split: Whether the interactions of a factor are split as the factor is.
        """
        strata = self._beyond_mean().items()
        return VarianceSummaries(
            tables={f"Error: {name}": each.table(False, split, expand_split) for name, each in strata}
        )

    @public
    def get_coef(self) -> StratumCoefficients:
        """The coefficients that each stratum estimates."""
        return StratumCoefficients({name: each.coefficients for name, each in self.strata.items()})

    @public
    def model_frame(self) -> Frame:
        """The variables of the fit, on the rows that it used."""
        return self.pooled.model


def _read_error(node: Node) -> tuple[Terms, list[Node]] | None:
    if not (isinstance(node, Apply) and node.function == "Error"):
        return None
    if len(node.arguments) != 1:
        raise FormulaError("Error() takes one model, as in Error(block) or Error(subject/time)")
    terms = expand_terms(Formula(None, node.arguments[0][1]))
    return terms, list(terms.variables.values())


def split_error(terms: Terms) -> tuple[Terms, Terms]:
    """The terms of the treatments, and those inside `Error()`."""
    treatments, errors = split_specials(terms, _read_error, "Error()", "add it, as in y ~ a + Error(subject/a)")
    if len(errors) != 1:
        raise FormulaError(f"there are {len(errors)} Error terms: only 1 is allowed")
    return treatments, errors[0]


def stratified(fit: LinearModel, error: Terms) -> StratifiedModel:
    if fit.frame.weights is not None or fit.frame.offset is not None:
        raise DataError("weights and offsets are not supported in a multistratum aov() fit")
    both = np.vstack((fit.rows.dense().T, fit.response)).T
    sizes = np.einsum("ij,ij->j", both, both)[:-1]
    terms: list[Term] = [()] * fit.design.intercept + list(error.terms)
    projections = _swept(fit.frame, terms, both) or _regressed(fit.frame, error.terms, both)
    strata = {}
    for name, (df, rows) in zip([*(":".join(term) or INTERCEPT for term in terms), "Within"], projections):
        if df:
            columns = np.flatnonzero(np.einsum("ij,ij->j", rows, rows)[:-1] > _ABSENT * sizes)
            triangle = finite_triangle(DenseRows(rows[:, columns]), rows[:, -1])
            solution = solve_reduced(triangle, len(columns), rows=df)
            strata[name] = Stratum(
                design=fit.design, columns=columns, solution=solution, df_residual=df - solution.rank
            )
    spanned = sum(df for df, _ in projections[:-1])
    if spanned < len(build_design(fit.frame, terms=error.terms, sparse=True).names):
        warn("Error() model is singular")
    return StratifiedModel(call=fit.call, strata=strata, pooled=fit)


def _cells(factors: Sequence[Factor], count: int) -> Integers:
    """A number from 0 for each combination of levels that occurs."""
    codes = np.zeros(count, dtype=np.intp)
    for factor in factors:
        codes = pd.factorize(codes * len(factor.levels) + factor.codes)[0]
    return codes


def _dimensions(factors: dict[str, Factor], terms: Sequence[Term], count: int) -> Iterator[int]:
    """The dimension that each term adds, for as long as sweeping is exact."""
    sizes = np.bincount(_cells(list(factors.values()), count))
    is_factorial = not np.ptp(sizes) and len(sizes) == math.prod(len(each.levels) for each in factors.values())
    spanned, effects = 0, set[frozenset[str]]()
    for term in terms:
        effects |= {frozenset(part) for size in range(len(term) + 1) for part in combinations(term, size)}
        if is_factorial:
            rank = sum(math.prod(len(factors[name].levels) - 1 for name in effect) for effect in effects)
        elif all(effect <= set(term) for effect in effects):
            rank = int(_cells([factors[name] for name in term], count).max()) + 1
        else:
            return
        yield rank - spanned
        spanned = rank


def _swept(frame: ModelFrame, terms: Sequence[Term], left: Floats) -> list[Projection] | None:
    """The projections by cell means, which are taken out of `left`, or None if the design does not allow that."""
    values = {name: frame.values[name] for term in terms for name in term}
    factors = {name: value for name, value in values.items() if isinstance(value, Factor)}
    if len(factors) < len(values) or len(dimensions := list(_dimensions(factors, terms, len(left)))) < len(terms):
        return None
    projections = []
    for term, df in zip(terms, dimensions):
        cells = _cells([factors[name] for name in term], len(left))
        sizes = np.bincount(cells)
        means = np.array([np.bincount(cells, column) for column in left.T]) / sizes
        left -= means.take(cells, axis=1).T
        projections.append((df, (means * np.sqrt(sizes)).T))
    return [*projections, (len(left) - sum(dimensions), left)]


def _regressed(frame: ModelFrame, terms: Sequence[Term], both: Floats) -> list[Projection]:
    """The projections by least squares on the error model, for any design."""
    design = build_design(frame, terms=terms)
    rows = design.on(frame)
    solution = solve_reduced(finite_triangle(rows, both), len(design.names), rows=len(both))
    owners, effects = design.assign[solution.kept], solution.effects.reshape(solution.rank, -1)
    parts = [effects[owners == term] for term in range(1 - design.intercept, len(terms) + 1)]
    within = both - rows.times(solution.usable_coefficients().reshape(len(design.names), -1))
    return [*((len(part), part) for part in parts), (len(both) - solution.rank, within)]
