"""The ways to state `glht`'s hypotheses: equations, matrices, and comparisons of a factor's levels."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rmodels.comparisons.families import Comparisons, differences
from rmodels.core.arguments import choose, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.records import Record
from rmodels.core.types import MatrixLike, VectorLike
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.prediction import HasLinearPredictor
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Chain, Constant, Name, Node, Unary
from rmodels.language.parser import parse
from rmodels.models.categorical import OrdinalModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedList
from rmodels.values.kinds import Factor

_TYPES = ("Dunnett", "Tukey", "Sequen", "AVE", "Changepoint", "Williams", "GrandMean")
_ALTERNATIVES = {"=": "two.sided", "==": "two.sided", ">=": "less", "<=": "greater"}


class Statements(Record):
    """Each row of `weights` times the coefficients is compared with `rhs`."""

    names: Sequence[str]
    weights: Floats
    rhs: Floats
    alternative: str | None = None
    type: str = ""
    """The name of the family, if the rows compare a factor's levels."""
    factors: Sequence[str] = ()
    """For each row, that factor."""
    among_levels: Comparisons | None = None
    """If there is one factor, its levels and the rows' weights on them."""


class FactorComparisons(NamedList):
    """The result of `mcp`."""


@public
def mcp(**factors: MatrixLike) -> FactorComparisons:
    """Say how `glht` is to compare the levels of factors (multcomp's `mcp`).

    Args:
        **factors: For each factor, a family of `contrMat` such as "Tukey", equations in its levels such as
            "b - a = 0", or a matrix with a column for each level.

    >>> coef(glht(lm("weight ~ group", data=data("PlantGrowth")), mcp(group="Dunnett")))
    trt1 - ctrl trt2 - ctrl
         -0.371       0.494
    """
    if not factors:
        raise ArgumentError('mcp() needs a factor and its comparisons, as in mcp(group="Tukey")')
    return FactorComparisons(factors)


@public
def contrMat(n: VectorLike | Mapping[str, float], type: str = "Dunnett", base: int = 1) -> Matrix:
    """A family of contrasts among groups, with one in each row (multcomp's `contrMat`).

    Args:
        n: The sizes of the groups, under their names.
        type: "Dunnett", "Tukey", "Sequen", "AVE", "Changepoint", "Williams" or "GrandMean".
        base: The number of Dunnett's control, from 1.

    >>> contrMat({"a": 5, "b": 5, "c": 5}, "Sequen")
           a  b c
    b - a -1  1 0
    c - b  0 -1 1
    """
    sizes = pd.Series(n if isinstance(n, Mapping | pd.Series) else np.ravel(np.asarray(n)), dtype=float)
    if len(sizes) < 2 or not (sizes > 0).all():
        raise ArgumentError("'n' must hold the sizes of at least two groups")
    levels = list(map(str, sizes.index + 1 if isinstance(sizes.index, pd.RangeIndex) else sizes.index))
    type = choose(type, _TYPES, "type")
    names, weights = _family(type, levels, sizes.to_numpy(), chosen_positions(levels, base, "base")[0])
    return Matrix(weights, index=names, columns=levels)


def _family(type: str, levels: Sequence[str], sizes: Floats, base: int = 0) -> Comparisons:
    count = len(levels)
    if count < 3 and type in ("AVE", "Williams"):
        raise ArgumentError(f'less than three groups: "{type}" needs more, so use "Tukey"')
    unit, later = np.eye(count), 1 - np.tri(count - 1, count)

    def pooled(members: Floats) -> Floats:
        return members * sizes / (members @ sizes)[:, None]

    match type:
        case "Dunnett":
            return differences(levels, np.delete(np.arange(count), base), [base] * (count - 1))
        case "Tukey":
            return differences(levels, *np.triu_indices(count, 1)[::-1])
        case "Sequen":
            return differences(levels, np.arange(1, count), np.arange(count - 1))
        case "GrandMean":
            return Comparisons(levels, unit - sizes / sizes.sum())
        case "AVE":
            weights = unit - pooled(1 - unit)
        case "Changepoint":
            weights = pooled(later) - pooled(1 - later)
        case _:
            weights = pooled(later)[::-1] - unit[0]
    return Comparisons([f"C {at + 1}" for at in range(len(weights))], weights)


def statements_of(fit: HasEstimates, linfct: object) -> Statements:
    names = list(fit.estimates.names)
    if linfct is None:
        return _stated(pd.DataFrame(np.eye(len(names)), index=names).iloc[fit.estimates.kept], names)
    if not isinstance(linfct, FactorComparisons):
        return _stated(linfct, names)
    if not isinstance(fit, HasLinearPredictor | OrdinalModel):
        raise ArgumentError("mcp() needs a model with factors: give equations or a matrix")
    parts = [_of_factor(fit, name, given) for name, given in linfct.items()]
    if len(parts) == 1:
        return parts[0]
    return Statements(
        names=[f"{part.factors[0]}: {name}" for part in parts for name in part.names],
        weights=np.vstack([part.weights for part in parts]),
        rhs=np.concatenate([part.rhs for part in parts]),
        alternative=_one_alternative([part.alternative for part in parts if part.alternative]),
        type=", ".join(dict.fromkeys(part.type for part in parts)),
        factors=[name for part in parts for name in part.factors],
    )


def _of_factor(fit: HasLinearPredictor | OrdinalModel, name: str, given: object) -> Statements:
    design, values = fit.design, fit.frame.values
    places = {fit.frame.terms.plain_name(term[0]): at for at, term in enumerate(design.terms) if len(term) == 1}
    if name not in places:
        raise ArgumentError(
            f"‘{name}’ has been specified in ‘linfct’ but cannot be found in ‘model’{suggestion(name, places)}"
        )
    part = design.parts[places[name]][0]
    if not isinstance(factor := values[part.label], Factor) or part.coding is None:
        raise ArgumentError(f"‘{name}’ is not a factor in ‘model’: make it one before fitting")
    if any(part.label in term and len(term) > 1 for term in design.terms):
        warn("covariate interactions found -- default contrast might be inappropriate")
    if isinstance(given, str) and "=" not in given:
        type = choose(given, _TYPES, name)
        names, weights = _family(
            type, factor.levels, np.bincount(factor.codes, minlength=len(factor.levels)).astype(float)
        )
        found = Statements(names=names, weights=weights, rhs=np.zeros(len(names)), type=type)
    else:
        found = _stated(given, factor.levels).replace(type="User-defined")
    weights, coefficients = np.zeros((len(found.names), len(fit.estimates.names))), list(fit.estimates.names)
    weights[:, [coefficients.index(each) for each in design.names[design.spans[places[name]]]]] = (
        found.weights @ part.coding
    )
    return found.replace(
        weights=weights, factors=[name] * len(weights), among_levels=Comparisons(factor.levels, found.weights)
    )


def _stated(given: object, unknowns: Sequence[str]) -> Statements:
    """From equations, a matrix, or a dict of rows."""
    if isinstance(given, Mapping):
        given = pd.DataFrame(dict(given)).T
    cells = np.atleast_2d(np.asarray(given, dtype=object))
    if cells.size and all(isinstance(each, str) for each in cells.flat):
        names, rows, rhs, alternatives = zip(*(_equation(text, list(unknowns)) for text in cells.flat))
        return Statements(
            names=names, weights=np.array(rows), rhs=np.array(rhs), alternative=_one_alternative(alternatives)
        )
    if cells.shape[1:] != (len(unknowns),) or not len(cells) or not np.isfinite(cells.astype(float)).all():
        raise ArgumentError(f"each row of ‘linfct’ needs {len(unknowns)} numbers, for {', '.join(unknowns)}")
    is_named = isinstance(given, pd.DataFrame) and given.index.dtype.kind not in "iu"
    labels = given.index if is_named else range(1, len(cells) + 1)  # type: ignore[attr-defined]
    return Statements(names=list(map(str, labels)), weights=cells.astype(float), rhs=np.zeros(len(cells)))


def _one_alternative(alternatives: Sequence[str]) -> str | None:
    if len(set(alternatives)) > 1:
        raise ArgumentError("mix of alternatives currently not implemented: use only one of =, <= and >=")
    return next(iter(alternatives), None)


def _equation(text: str, unknowns: list[str]) -> tuple[str, Floats, float, str]:
    if len(parts := re.split(r"([<>=]?=)(?=(?:[^`]*`[^`]*`)*[^`]*$)", text)) != 3:
        raise ArgumentError(f'the hypothesis "{text}" needs exactly one of =, <= and >=')
    left = parse(parts[0])
    row, right = _linear(left, unknowns), _linear(parse(parts[2]), unknowns)
    if right[:-1].any() or row[-1] or not row.any():
        raise ArgumentError(f'the hypothesis "{text}" needs its names on the left, and a number alone on the right')
    return left.name if isinstance(left, Name) else deparse(left), row[:-1], right[-1], _ALTERNATIVES[parts[1]]


def _linear(node: Node, unknowns: list[str]) -> Floats:
    """The multiplier of each unknown, and then the constant."""
    name, places = node.name if isinstance(node, Name) else deparse(node), np.arange(len(unknowns) + 1)
    match node:
        case Constant(float(number) | int(number)):
            return number * (places == len(unknowns)).astype(float)
        case _ if name in unknowns:
            return (places == unknowns.index(name)).astype(float)
        case Unary("(" | "+" | "-" as sign, operand):
            return _linear(operand, unknowns) * (-1 if sign == "-" else 1)
        case Chain(operands, operators) if set(operators) <= set("+-*/"):
            total, *others = (_linear(operand, unknowns) for operand in operands)
            for operator, other in zip(operators, others):
                if operator in "+-":
                    total = total + other if operator == "+" else total - other
                elif not other[:-1].any():
                    total = total * other[-1] if operator == "*" else total / other[-1]
                elif operator == "*" and not total[:-1].any():
                    total = other * total[-1]
                else:
                    raise ArgumentError(f"{name} is not linear")
            return total
    raise ArgumentError(f"variable ‘{name}’ not found{suggestion(name, unknowns) or ': use ' + ', '.join(unknowns)}")
