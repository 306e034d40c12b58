"""Wald tests of linear restrictions on the coefficients."""

import re
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from scipy import special
from scipy.linalg import lapack

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import HasFormula, MatrixLike, VectorLike
from rmodels.errors import ArgumentError, FitError, suggestion
from rmodels.inference.coefficient_tests import Covariance, supplied_covariance
from rmodels.inference.estimates import Estimates, HasEstimates, estimates_of
from rmodels.inference.regression import least_squares_of
from rmodels.language.digits import number_as_text
from rmodels.numerics import Floats
from rmodels.printing.containers import AnovaTable

_MULTIPLIER = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(\*?)")


def whitened(values: Floats, covariance: Floats) -> Floats:
    """Each value's standardised part after those before it. Their squares sum to the Wald statistic."""
    factor, failed = lapack.dpotrf(covariance, lower=1)
    if failed or not (np.square(factor.diagonal()) > 1e-14 * covariance.diagonal()).all():
        raise FitError("system is computationally singular: the tested coefficients' covariance has no inverse")
    return lapack.dtrtrs(factor, values, lower=1)[0]


def chosen_test(found: Estimates, test: str | None) -> str:
    return choose(test or found.joint_test, ("Chisq",) if found.residual_df is None else ("F", "Chisq"), "test")


@public
def linearHypothesis(
    model: HasEstimates,
    hypothesis_matrix: MatrixLike,
    rhs: VectorLike | None = None,
    test: str | None = None,
    vcov: Covariance | None = None,
    white_adjust: bool | str = False,
    singular_ok: bool = False,
) -> AnovaTable:
    """Test linear restrictions on the coefficients of any model (car's `linearHypothesis`).

    Args:
        model: The fit.
        hypothesis_matrix: Equations such as "wt = 2*hp", or a matrix with a column for each coefficient.
        rhs: The right-hand side of each row of the matrix. The default is zero.
        test: "F", the default for an lm or rlm, or "Chisq".
        vcov: Another covariance matrix, or a function such as `vcovHC` that makes one from the fit.
        white_adjust: True or a type of `hccm`, such as "hc1", to allow unequal variances.
        singular_ok: Whether to test the other coefficients of a fit that has aliased ones.

    >>> linearHypothesis(lm("dist ~ speed", data=data("cars")), "speed = 3")["F"]
    [1]       NA 5.035515
    """
    found, regression = estimates_of(model, "linearHypothesis"), least_squares_of(model)
    test = chosen_test(found, test)
    if not singular_ok:
        found.refuse_aliased("pass singular_ok=True to test the others")
    if regression is not None:
        regression.refuse_exact_fit()
    names = found.kept_names
    matrix, targets = _restrictions(hypothesis_matrix, rhs, names)
    supplied = supplied_covariance(model, vcov, white_adjust)
    covariance = found.covariance() if supplied is None else supplied
    wald = np.square(whitened(matrix @ found.values[found.kept] - targets, matrix @ covariance @ matrix.T)).sum()
    count, df = len(matrix), found.residual_df
    columns: dict[str, Sequence[float | None]] = {} if df is None else {"Res.Df": [df + count, df]}
    if regression is not None and supplied is None:
        rss, squares = regression.fit.deviance, wald * regression.dispersion
        columns |= {"RSS": [rss + squares, rss], "Df": [None, count], "Sum of Sq": [None, squares]}
    else:
        columns["Df"] = [None, count]
    if test == "F":
        columns |= {"F": [None, wald / count], "Pr(>F)": [None, special.fdtrc(count, df, wald / count)]}
    else:
        columns |= {"Chisq": [None, wald], "Pr(>Chisq)": [None, special.chdtrc(count, wald)]}
    typed = np.ravel(np.asarray(hypothesis_matrix, dtype=object))
    equations = "".join(_equation_text(*each, names) for each in zip(matrix, targets, typed))
    note = "" if supplied is None else "Note: Coefficient covariance matrix supplied.\n\n"
    models = f"Model 1: restricted model\nModel 2: {cast(HasFormula, model).formula}\n\n"
    return AnovaTable.of(columns, None, f"\nLinear hypothesis test:\n{equations}\n{models}{note}")


def _restrictions(hypotheses: MatrixLike, rhs: VectorLike | None, names: Sequence[str]) -> tuple[Floats, Floats]:
    given = np.atleast_1d(np.asarray(hypotheses, dtype=object))
    targets: Floats | float = 0.0
    if given.size and all(isinstance(each, str) for each in given.flat):
        rows = np.array([_read_equation(text, names) for text in given.flat])
        if rhs is not None and (typed := next((text for text in given.flat if "=" in text), None)):
            raise _malformed(typed, "contains a = sign although rhs was specified.")
        given, targets = rows[:, :-1], -rows[:, -1]
    try:
        matrix = np.atleast_2d(given.astype(float))
        targets = np.broadcast_to(np.asarray(0.0 if rhs is None else rhs, dtype=float) + targets, len(matrix))
    except (TypeError, ValueError):
        raise ArgumentError("a hypothesis is text, or rows of numbers with one 'rhs' for each") from None
    if matrix.shape[1:] != (len(names),) or not np.isfinite(matrix.sum() + targets.sum()):
        raise ArgumentError(f"non-conformable arguments: each row needs {len(names)} numbers, one for each coefficient")
    if np.linalg.matrix_rank(matrix / (np.abs(matrix).max(axis=1, keepdims=True) + 1e-300)) < len(matrix):
        raise ArgumentError("system is exactly singular: a hypothesis is empty, or follows from the others")
    return matrix, targets


def _read_equation(equation: str, names: Sequence[str]) -> Floats:
    """The multiplier of each coefficient and then the constant, with everything moved to the left."""
    # Names can hold any character, as in I(x - 1), so they are matched whole, the longest first.
    packed = sorted((("".join(name.split()), at) for at, name in enumerate(names)), key=lambda pair: -len(pair[0]))

    def name_at_start(text: str) -> tuple[str, int] | None:
        return next((pair for pair in packed if text.startswith(pair[0]) and text[len(pair[0]) :][:1] in "+-="), None)

    row, side, rest = np.zeros(len(names) + 1), 1.0, "".join(equation.split())
    while True:
        multiplier = -side if rest.startswith("-") else side
        rest = rest[rest.startswith(("+", "-")) :]
        if number := None if name_at_start(rest) else _MULTIPLIER.match(rest):
            multiplier, rest = multiplier * float(number[1]), rest[number.end() :]
        found = name_at_start(rest)
        if not found and not (number and not number[2] and rest[:1] in "+-="):
            word = re.split("[-+=]", rest)[0]
            raise _malformed(equation, f"contains bad coefficient/variable names.{suggestion(word, names)[1:]}")
        name, position = found or ("", -1)
        row[position] += multiplier
        rest = rest[len(name) :]
        if not rest:
            return row
        if rest.startswith("="):
            if side < 0:
                raise _malformed(equation, "contains more than one = sign.")
            side, rest = -1.0, rest[1:]


def _malformed(equation: str, reason: str) -> ArgumentError:
    return ArgumentError(f'The hypothesis "{equation}" is not well formed: {reason}')


def _equation_text(row: Floats, target: float, typed: Any, names: Sequence[str]) -> str:
    """One restriction, with car's uneven spacing. If a name in it holds an operator, it is shown as typed."""
    if isinstance(typed, str) and any(value and re.search("[-+*/]", name) for value, name in zip(row, names)):
        return f"{typed}\n"
    terms = (
        ("-" if value < 0 else "+") + ("" if abs(value) == 1 else f"{number_as_text(abs(value))} ") + name
        for value, name in zip(row.tolist(), names)
        if value
    )
    left = "".join(terms).removeprefix("+").replace("+", "  + ").replace("-", " - ")
    left = re.sub(r"(?<=\d) \(Intercept", " ((Intercept", left)  # as car has it
    right = number_as_text(float(target) + 0.0).replace("+", " + ").replace("-", " - ")
    return f"{left.strip()} = {right.strip()}\n"
