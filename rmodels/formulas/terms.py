"""R's algebra of model terms.

Variables are numbered by first appearance, and a term is the set of its variables, held as the bits of an
integer. The operators combine ordered lists of terms, and the result is sorted by the number of variables.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, reduce
from operator import or_

from rmodels.core.limits import MAX_TERMS, check_size
from rmodels.core.records import Record
from rmodels.errors import FormulaError, warn
from rmodels.language.deparser import deparse
from rmodels.language.formula import Formula
from rmodels.language.nodes import DOT, Apply, Chain, Constant, Name, Node, Unary, joined, names_in, rewritten

Term = tuple[str, ...]
"""The labels of a term's variables, in order of first appearance in the formula."""

_OPERATORS = frozenset(("+", "-", "*", "/", ":", "^", "%in%"))
_MOST_PAIRS = 50 * MAX_TERMS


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
        parts = [joined(":", (self.variables[label] for label in term)) for term in terms]
        parts += [self.variables[label] for label in self.offsets]
        total = joined("+", parts or [Constant(1.0)])
        if not self.intercept:
            total = Chain((total, Constant(1.0)), ("-",))
        return Formula(self.formula.response, total)


def expand_terms(formula: Formula, columns: Sequence[str] | None = None) -> Terms:
    """The terms of a formula, where `.` stands for the `columns` that the response does not use."""
    terms, repeated_at = _expand(formula, tuple(columns) if columns and formula.has_dot else None)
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
    terms = expand_terms(Formula(response, predictors))
    return terms.formula_of(terms.terms)


@lru_cache(maxsize=256)
def _expand(formula: Formula, columns: tuple[str, ...] | None) -> tuple[Terms, int]:
    """The terms, and the number of the term that only repeats the response, or 0."""
    if columns is not None:
        used = set(names_in(formula.response)) if formula.response else set()
        others: list[Node] = [Name(column) for column in columns if column not in used]
        formula = Formula(formula.response, _without_dot(formula.predictors, others))
    algebra = _Algebra()
    response = None if formula.response is None else deparse(formula.response)
    response_bit = 0 if formula.response is None else algebra.variable(formula.response)
    found = algebra.terms(formula.predictors, True)
    labels = list(algebra.nodes)
    offsets = [label for label, node in algebra.nodes.items() if getattr(node, "function", "") == "offset"]
    offset_bits = sum(algebra.bits[label] for label in offsets)
    kept = sorted((term for term in found if not term & offset_bits), key=int.bit_count)
    terms = Terms(
        formula=formula,
        variables=algebra.nodes,
        response=response,
        offsets=tuple(offsets),
        terms=tuple(_labels_of(term, labels) for term in kept if term != response_bit),
        intercept=algebra.intercept,
        removed=_labels_of(sum(algebra.bits.values()) & ~reduce(or_, kept, response_bit | offset_bits), labels),
    )
    return terms, kept.index(response_bit) + 1 if response_bit in kept else 0


def _labels_of(term: int, labels: list[str]) -> Term:
    found = []
    while term:
        found.append(labels[term.bit_length() - 1])
        term ^= 1 << (term.bit_length() - 1)
    return tuple(reversed(found))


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
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        self.bits: dict[str, int] = {}
        self.intercept = True

    def variable(self, node: Node) -> int:
        label = deparse(node)
        if label not in self.bits:
            check_size("the number of variables", len(self.bits) + 1, MAX_TERMS)
            self.nodes[label], self.bits[label] = node, 1 << len(self.bits)
        return self.bits[label]

    def terms(self, node: Node, adding: bool) -> dict[int, None]:
        """The terms of an expression, as an ordered set. `adding` is false under a minus sign."""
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
            case Chain(_, ("|" | "||", *_)):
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
                    check_size("the number of terms", len(left), MAX_TERMS)
                return left
        return {self.variable(node): None}

    def power(self, base: dict[int, None], exponent: Node) -> dict[int, None]:
        order = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(order, int | float) or not 2 <= order < 2**31:
            raise FormulaError(f"invalid power in formula: ^{deparse(exponent)}; use I() for arithmetic")
        result = base
        for _ in range(min(int(order), len(base) + 1) - 1):
            result = _products(base, result)
        return result


def _products(left: dict[int, None], right: dict[int, None]) -> dict[int, None]:
    check_size("the number of products of terms", len(left) * len(right), _MOST_PAIRS)
    products: dict[int, None] = {}
    for first in left:
        products.update(dict.fromkeys([first | second for second in right]))
        check_size("the number of terms", len(products), MAX_TERMS)
    return products


def _combine(operator: str, left: dict[int, None], right: dict[int, None]) -> dict[int, None]:
    """Apply an operator. `left` may be changed in place, which keeps a long sum linear."""
    match operator:
        case "*" | "/" if not left:  # as in R, where 1 * x has no terms
            pass
        case "+":
            left |= right
        case "-":
            for term in right:
                left.pop(term, None)
        case "*":
            left |= right | _products(left, right)
        case "/":
            left |= _products({reduce(or_, left, 0): None}, right)
        case ":":
            return _products(left, right)
        case "%in%":
            return _products(left, {reduce(or_, right, 0): None})
    return left
