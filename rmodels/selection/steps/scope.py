"""Which terms may be dropped or added. A term stays while an interaction holds it, and joins before one can."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from rmodels.core.types import FormulaLike
from rmodels.errors import ArgumentError, FormulaError
from rmodels.formulas.terms import Term, Terms, expand_terms, update_formula
from rmodels.language.formula import Formula, to_formula
from rmodels.language.nodes import DOT, Chain, Node, joined

Scope: TypeAlias = FormulaLike | list[str] | tuple[str, ...]
Bounds: TypeAlias = Scope | Mapping[str, Scope | None] | None


def scope_terms(model: Terms, scope: Scope) -> Terms:
    """The terms of a formula, a fit or some term labels, where `.` stands for the model's."""
    labels = [scope] if isinstance(scope, str) and "~" not in scope else scope
    if isinstance(labels, list | tuple) and all(isinstance(label, str) for label in labels):
        scope = "~ " + " + ".join(labels or ["1"])
    return expand_terms(update_formula(model.formula, to_formula(scope)))


def bounds(model: Terms, scope: Bounds) -> tuple[Terms | None, Terms | None]:
    """The lower and upper models of a search."""
    if not isinstance(scope, Mapping):
        return None, model if scope is None else scope_terms(model, scope)
    if unknown := [name for name in scope if name not in ("lower", "upper")]:
        raise ArgumentError(f"'scope' has the keys 'lower' and 'upper', not {unknown[0]!r}")
    given = {name: scope_terms(model, bound) for name, bound in scope.items() if bound is not None}
    return given.get("lower"), given.get("upper")


def absent(terms: Sequence[Term], others: Sequence[Term]) -> list[Term]:
    """The terms that are not among the others, whatever the order of their variables."""
    known = set(map(frozenset, others))
    return [term for term in terms if frozenset(term) not in known]


def _check_nested(smaller: Terms, larger: Terms, bound: str, hint: str) -> None:
    if extra := absent(smaller.terms, larger.terms):
        listed = ", ".join(f"‘{':'.join(term)}’" for term in extra)
        raise FormulaError(f"{bound} scope has term{'s' * (len(extra) > 1)} {listed} not included in model: {hint}")


def _containing(terms: Sequence[Term]) -> list[set[int]]:
    """For each term, the positions of the others that hold all its variables."""
    holders: dict[str, set[int]] = {}
    for at, term in enumerate(terms):
        for label in term:
            holders.setdefault(label, set()).add(at)
    return [set.intersection(*(holders[label] for label in term)) - {at} for at, term in enumerate(terms)]


def droppable(model: Terms, lower: Terms | None = None) -> list[Term]:
    terms = list(model.terms)
    if lower is not None:
        _check_nested(lower, model, "lower", "the search must start from a model that has every term of 'lower'")
        terms = absent(terms, lower.terms)
    return [term for term, above in zip(terms, _containing(terms)) if not above]


def addable(model: Terms, upper: Terms) -> list[Term]:
    _check_nested(model, upper, "upper", 'the scope must have every term of the model, as "~ . + x" does')
    terms = absent(upper.terms, model.terms)
    blocked = set().union(*_containing(terms))
    return [term for at, term in enumerate(terms) if at not in blocked]


def changed(model: Terms, sign: str, term: Term, variables: Mapping[str, Node]) -> Terms:
    """The model's terms with one added or taken away."""
    change = Formula(None, Chain((DOT, joined(":", (variables[label] for label in term))), (sign,)))
    return expand_terms(update_formula(model.formula, change))
