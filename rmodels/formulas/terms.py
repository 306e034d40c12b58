"""R's algebra of model terms.

We walk our own parse tree, and number the variables by first appearance. A term is the set of its variables' numbers.
formulaic crosses and nests lists of terms, and sees only those numbers, so no text of a formula can reach its `eval`.
The result is sorted by the number of variables.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from rmodels.core.limits import MAX_TERMS, check_size
from rmodels.core.records import Record
from rmodels.errors import FormulaError, warn
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import DOT, Apply, Chain, Constant, Name, Node, Unary, joined, names_in, rewritten

if TYPE_CHECKING:
    from formulaic.parser.types import Operator

Term = tuple[str, ...]
"""The labels of a term's variables, in order of first appearance in the formula."""

_Sum = dict[frozenset[int], None]
"""An ordered set of terms."""

_OPERATORS = frozenset(("+", "-", "*", "/", ":", "^", "%in%"))
_MOST_PAIRS = 15 * MAX_TERMS  # enough to cross 14 variables fully, which is the most that MAX_TERMS allows


class Terms(Record):
    """A formula taken apart. A variable is known by its label, which is its deparsed text."""

    formula: Formula
    """With `.` written out."""
    variables: dict[str, Node]
    """The response first, and offsets too."""
    response: str | None
    offsets: tuple[str, ...]
    terms: tuple[Term, ...]
    intercept: bool
    removed: tuple[str, ...] = ()
    """The variables that are in no term, as `id` in `y ~ . - id`. They still decide which rows are complete."""

    @cached_property
    def labels(self) -> list[str]:
        return [":".join(term) for term in self.terms]

    def __repr__(self) -> str:
        return repr(self.formula)

    def plain_name(self, label: str | None) -> str:
        """A variable's label, without the backticks of a bare column name."""
        node = self.variables.get(label or "")
        return node.name if isinstance(node, Name) else label or ""

    def formula_of(self, terms: Iterable[Term]) -> Formula:
        """The plain sum of these terms, with this formula's response, offsets and intercept."""
        enclosed = {label: Unary("(", node) if is_bar(node) else node for label, node in self.variables.items()}
        parts = [joined(":", (enclosed[label] for label in term)) for term in terms]
        parts += [self.variables[label] for label in self.offsets]
        total = joined("+", parts or [Constant(1.0)])
        if not self.intercept:
            total = Chain((total, Constant(1.0)), ("-",))
        return Formula(self.formula.response, total)


def is_bar(node: Node) -> bool:
    """Whether this is a random effect, `x | g` or `x || g`."""
    return isinstance(node, Chain) and node.operators[0] in ("|", "||")


def expand_terms(formula: Formula, columns: Sequence[str] | None = None, *, bars: bool = False) -> Terms:
    """The terms of a formula, where `.` stands for the `columns` that the response does not use.

    With `bars`, `(x | g)` counts as one variable, for `split_specials` to take out. Otherwise it is refused.
    """
    terms, repeated_at = _expand(formula, tuple(columns) if columns and formula.has_dot else None, bars)
    if repeated_at:
        warn("the response appeared on the right-hand side and was dropped")
        warn(f"problem with term {repeated_at} in model.matrix: no columns are assigned")
    return terms


def update_formula(old: Formula, change: Formula) -> Formula:
    """`change` with each `.` replaced by that side of `old`, and simplified (R's `update.formula`)."""
    response = change.response or old.response
    if change.response is not None and old.response is not None:
        response = rewritten(change.response, lambda node: old.response if node == DOT else None)
    predictors = rewritten(change.predictors, lambda node: old.predictors if node == DOT else None)
    terms = expand_terms(Formula(response, predictors), bars=True)
    return terms.formula_of(terms.terms)


@lru_cache(maxsize=256)
def _expand(formula: Formula, columns: tuple[str, ...] | None, bars: bool) -> tuple[Terms, int]:
    """The terms, and the number of the term that only repeats the response, or 0."""
    others: list[Node] = []
    if columns is not None:
        used = set(names_in(formula.response)) if formula.response else set()
        others = [Name(column) for column in columns if column not in used]
        formula = Formula(formula.response, _without_dot(formula.predictors, others))
    algebra = _Algebra(bars, others[0] if others else None)
    response = frozenset[int]() if formula.response is None else algebra.variable(formula.response)
    found = algebra.terms(formula.predictors, True)
    labels = list(algebra.nodes)
    offsets = {at for at, node in enumerate(algebra.nodes.values()) if getattr(node, "function", "") == "offset"}
    kept = sorted((term for term in found if term.isdisjoint(offsets)), key=len)

    # R lists last the bare names that follow a dot and are not among its columns.
    late = {algebra.numbers[deparse(name)] for name in algebra.names_after_dot.difference(others)}

    def labelled(numbers: Iterable[int]) -> Term:
        return tuple(labels[number] for number in sorted(numbers, key=lambda each: (each in late, each)))

    terms = Terms(
        formula=formula,
        variables={label: algebra.nodes[label] for label in labelled(range(len(labels)))},
        response=labels[0] if response else None,
        offsets=labelled(offsets),
        terms=tuple(labelled(term) for term in kept if term != response),
        intercept=algebra.intercept,
        removed=labelled(set(range(len(labels))).difference(response, offsets, *kept)),
    )
    return terms, kept.index(response) + 1 if response in kept else 0


def _without_dot(node: Node, columns: list[Node], enclose: bool = False) -> Node:
    """Write `.` out as a sum, which R puts in parentheses beside any operator but `+`."""
    match node:
        case Name("."):
            total = joined("+", columns or [Constant(1.0)])
            return Unary("(", total) if enclose and len(columns) > 1 else total
        case Unary(operator, operand):
            return Unary(operator, _without_dot(operand, columns, operator == "-"))
        case Chain(operands, operators) if operators[0] in _OPERATORS:
            beside = (operators[0], *operators)
            written = (_without_dot(operand, columns, sign != "+") for operand, sign in zip(operands, beside))
            return Chain(tuple(written), operators)
    return node


class _Algebra:
    def __init__(self, bars: bool, dot_start: Node | None) -> None:
        """`dot_start` is the very node with which the written-out `.` begins."""
        self.bars, self.dot_start = bars, dot_start
        self.is_past_dot = False
        self.names_after_dot: set[Node] = set()
        self.nodes: dict[str, Node] = {}
        self.numbers: dict[str, int] = {}
        self.intercept = True

    def variable(self, node: Node) -> frozenset[int]:
        label = deparse(node)
        self.is_past_dot |= node is self.dot_start
        if label not in self.nodes:
            if self.is_past_dot and isinstance(node, Name):
                self.names_after_dot.add(node)
            check_size("the number of variables", len(self.nodes) + 1, MAX_TERMS)
            self.nodes[label], self.numbers[label] = node, len(self.numbers)
        return frozenset([self.numbers[label]])

    def terms(self, node: Node, adding: bool) -> _Sum:
        """The terms of an expression. `adding` is false under a minus sign."""
        match node:
            case Constant(None):
                return {}
            case Constant(value) if value in (0, 1):
                self.intercept = bool(value) == adding
                return {}
            case Constant(value):
                hint = "a column's name goes in `backticks`" if isinstance(value, str) else "use I() for arithmetic"
                raise FormulaError(f"invalid model formula: {deparse(node)} cannot be a term; {hint}")
            case Name("."):
                raise FormulaError("'.' in formula and no 'data' argument")
            case Unary("(" | "+", operand):
                return self.terms(operand, adding)
            case Unary("-", operand):
                self.terms(operand, not adding)
                return {}
            case Unary("~") | Chain(_, ("~", *_)) | Apply("~"):
                raise FormulaError("invalid model formula: it has more than one '~'")
            case Chain() if is_bar(node) and not self.bars:
                raise FormulaError(
                    f"({deparse(node)}) is a random effect, which needs a mixed model such as lme4's lmer() fits; "
                    'gam() takes s(group, bs="re"), and a logical "or" goes inside I()'
                )
            case Chain((base, exponent), ("^",)):
                return self.power(self.terms(base, adding), exponent)
            case Chain(operands, operators) if _OPERATORS.issuperset(operators):
                left = self.terms(operands[0], adding)
                for operator, operand in zip(operators, operands[1:]):
                    left = _combine(operator, left, self.terms(operand, adding != (operator == "-")))
                return left
        return {self.variable(node): None}

    def power(self, base: _Sum, exponent: Node) -> _Sum:
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, int | float) or not 2 <= order < 2**31:
            raise FormulaError(f"invalid power in formula: ^{deparse(exponent)}; use I() for arithmetic")
        result = base
        for _ in range(min(int(order), len(base) + 1) - 1):
            result = _combine(":", base, result)
        return result


def _combine(operator: str, left: _Sum, right: _Sum) -> _Sum:
    """Apply an operator. A sum changes `left` in place, so that a long one takes linear time."""
    if operator == "+":
        left |= right
    elif operator == "-":
        for term in right:
            left.pop(term, None)
    elif operator == "%in%":  # formulaic's `in` would add the outer terms too
        left = _crossed(":", left, {frozenset[int]().union(*right): None})
    elif left:  # in R, 1 * x and 1 / x have no terms
        left = _crossed(operator, left, right)
    check_size("the number of terms", len(left), MAX_TERMS)
    return left


def _crossed(symbol: str, left: _Sum, right: _Sum) -> _Sum:
    """formulaic's `:`, `*` or `/`."""
    from formulaic.parser import types

    if symbol != "/":
        check_size("the number of products of terms", len(left) * len(right), _MOST_PAIRS)
    sides = (
        types.OrderedSet(types.Term(types.Factor(str(number)) for number in term) for term in side)
        for side in (left, right)
    )
    crossed = _operator(symbol).to_terms(*sides)
    return {frozenset(int(factor.expr) for factor in term.factors): None for term in crossed}


@cache
def _operator(symbol: str) -> "Operator":
    from formulaic.parser import DefaultOperatorResolver

    return next(each for each in DefaultOperatorResolver().operators if each.symbol == symbol)
