"""Random-effect terms as written: `(x | g)`, `(x || g)` and `(1 | a/b)`."""

from functools import lru_cache
from typing import NamedTuple

from rmodels.errors import FormulaError
from rmodels.formulas.specials import split_specials
from rmodels.formulas.terms import Terms, expand_terms, is_bar
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import Apply, Chain, Constant, Node, Unary, joined, rewritten


class Bar(NamedTuple):
    """Effects that vary together over one grouping, which is the interaction of the variables in `groups`."""

    effects: Node
    groups: tuple[Node, ...]

    @property
    def terms(self) -> Terms:
        return expand_terms(Formula(None, self.effects))

    @property
    def group(self) -> str:
        return ":".join(map(deparse, self.groups))

    @property
    def node(self) -> Node:
        return Unary("(", Chain((self.effects, joined(":", self.groups)), ("|",)))


class Specification(NamedTuple):
    formula: Formula
    """The whole formula, with `||` written out."""
    fixed: Terms
    """Its own formula has no bars, but its variables include theirs."""
    bars: tuple[Bar, ...]


@lru_cache(maxsize=256)
def specify(formula: Formula, columns: tuple[str, ...] | None = None) -> Specification:
    """Take a formula apart. `columns` are what `.` stands for."""
    whole = expand_terms(Formula(formula.response, rewritten(formula.predictors, _uncorrelated)), columns, bars=True)
    fixed, found = split_specials(whole, _read, "a random effect", "write it as (x | g), added to the other terms")
    fixed = fixed.replace(formula=fixed.formula_of(fixed.terms))
    return Specification(whole.formula, fixed, tuple(bar for bars in found for bar in bars))


def without_bars(node: Node) -> Node | None:
    """The fixed part as it was written, or None if there is none."""
    if isinstance(node, Unary) and node.operator == "(":
        inside = without_bars(node.operand)
        return inside and Unary("(", inside)
    if not (isinstance(node, Chain) and node.operators[0] in "+-"):
        return None if is_bar(node) else node
    kept = [(sign, x) for sign, each in zip(("+", *node.operators), node.operands) if (x := without_bars(each))]
    if kept and kept[0][0] == "-":
        kept[0] = "+", Unary(*kept[0])
    if len(kept) < 2:
        return kept[0][1] if kept else None
    return Chain(tuple(x for _, x in kept), tuple(sign for sign, _ in kept[1:]))


def _uncorrelated(node: Node) -> Node | None:
    """`x || g` as a sum with a bar for each term."""
    match node:
        case Apply("diag" | "cs" | "ar1" | "us", ((_, inside), *_)) if is_bar(inside):
            raise FormulaError(f"{deparse(node)} is a structured covariance, which is not supported: use | or ||")
        case Apply():
            return node  # inside a call, a bar is a logical "or"
        case Chain((effects, group), ("||",)):
            terms = expand_terms(Formula(None, effects))
            slopes = [joined(":", (terms.variables[label] for label in term)) for term in terms.terms]
            sides: list[Node] = [Constant(1.0)] * terms.intercept
            sides += [Chain((Constant(0.0), slope), ("+",)) for slope in slopes]
            return joined("+", [Unary("(", Chain((side, group), ("|",))) for side in sides or [effects]])
    return None


def _read(node: Node) -> tuple[list[Bar], list[Node]] | None:
    if not (isinstance(node, Chain) and is_bar(node)):
        return None
    if len(node.operands) > 2:
        raise FormulaError(f"({deparse(node)}) has more than one bar: write (x | a/b) or (x | a) + (x | b)")
    bars = [Bar(node.operands[0], groups) for groups in _groupings(node.operands[1])]
    if not (bars[0].terms.terms or bars[0].terms.intercept):
        raise FormulaError(f"({deparse(node)}) has no effect to the left of its bar")
    return bars, [*bars[0].terms.variables.values(), *(group for bar in bars for group in bar.groups)]


def _groupings(node: Node) -> list[tuple[Node, ...]]:
    """`a/b` stands for b:a and a, with the inner factor named first."""
    match node:
        case Unary("(", inside):
            return _groupings(inside)
        case Chain(operands, operators) if set(operators) == {"/"}:
            outer = _groupings(joined("/", operands[:-1]))
            return [(*inner, *outer[0]) for inner in _groupings(operands[-1])] + outer
    terms = expand_terms(Formula(None, node))
    if not terms.terms:
        raise FormulaError(f"invalid grouping factor specification, {deparse(node)}")
    return [tuple(terms.variables[label] for label in term) for term in terms.terms]
