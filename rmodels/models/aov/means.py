"""The means of a term's cells, which `TukeyHSD` compares and `model_tables` shows."""

import numpy as np
from scipy import linalg

from rmodels.errors import DataError, warn
from rmodels.formulas.terms import Term
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.values.kinds import Factor, Logical, to_factor
from rmodels.values.operators import crossed


def factor_terms(fit: LinearModel, caller: str) -> tuple[dict[str, Term], list[str]]:
    """The terms that are not wholly aliased, and the labels of those among them that are made of factors."""
    if fit.frame.weights is not None:
        raise DataError(f"{caller}() works on unweighted means, and this fit has weights")
    design = fit.design
    estimable = set(design.assign[fit.solution.kept].tolist())
    terms = {label: term for at, (label, term) in enumerate(zip(design.labels, design.terms), 1) if at in estimable}
    factors = {name for name, value in fit.frame.values.items() if isinstance(value, Factor | Logical)}
    for term in terms.values():
        if not factors.issuperset(term):
            warn(f"non-factors ignored: {', '.join(term)}")
    if not (usable := [label for label, term in terms.items() if factors.issuperset(term)]):
        raise DataError("no factors in the fitted model: write factor(x) in the formula")
    return terms, usable


def term_means(fit: LinearModel, term: Term, alone: bool = False) -> tuple[tuple[str, ...], Floats, Integers]:
    """The name, mean and size of each cell, with the first factor varying fastest.

    What is averaged is the response's sequential projection on the term, to which those on the intercept and on the
    terms within it are added, unless it is wanted `alone`.
    """
    solution = fit.solution
    is_added = np.array([other == term if alone else set(other) <= set(term) for other in ((), *fit.design.terms)])
    coefficients = np.zeros(len(solution.coefficients))
    effects = solution.effects * is_added[fit.design.assign[solution.kept]]
    coefficients[solution.kept] = linalg.solve_triangular(solution.r, effects, check_finite=False)
    cells = crossed([to_factor(fit.frame.values[name]) for name in term], ":")
    sizes = np.bincount(cells.codes, minlength=len(cells.levels))
    totals = np.bincount(cells.codes, fit.rows.times(coefficients), len(sizes))
    return cells.levels, np.where(sizes > 0, totals / sizes, np.nan), sizes
