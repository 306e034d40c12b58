"""The parse tree of R text.

As in R, a statement is a call: `x <- 1` applies `<-`, and `if`, `for`, `while` and `repeat` take their parts in the
order written. `function` takes its parameters as named arguments, with their defaults, and then its body.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace


@dataclass(frozen=True, slots=True)
class Name:
    """A variable. The empty name is an argument left out, as in `d[, 1]`."""

    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """A number (an int is R's `1L`), a string, a truth value, or None for `NULL`."""

    value: float | int | str | bool | None


@dataclass(frozen=True, slots=True)
class Unary:
    """A prefix operator, or parentheses when the operator is `(`."""

    operator: str
    operand: "Node"


@dataclass(frozen=True, slots=True)
class Chain:
    """Binary operators of one precedence, applied left to right.

    `a + b - c` is one node, so that a sum of thousands of terms is a shallow tree.
    """

    operands: tuple["Node", ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Apply:
    """A call, with a name or None for each argument. `[`, `[[` and `$` take their target first."""

    function: str
    arguments: tuple[tuple[str | None, "Node"], ...]


Node = Name | Constant | Unary | Chain | Apply


@dataclass(frozen=True, slots=True)
class Statement:
    """An expression of a script with its place, or a comment on a line of its own, which has no node."""

    node: Node | None
    line: int = 0
    source: str = ""
    comment: str = ""
    follows_blank: bool = False


@dataclass(frozen=True, slots=True)
class Block(Apply):
    """A script, or what stands in braces: a call of `{` that remembers its lines and comments."""

    statements: tuple[Statement, ...] = field(compare=False)

    @classmethod
    def of(cls, statements: Iterable[Statement]) -> "Block":
        kept = tuple(statements)
        return cls("{", tuple((None, each.node) for each in kept if each.node is not None), kept)


CALL = "()"
"""The function of a call such as `f(1)(2)`, whose first argument gives what is called."""
EMPTY = Name("")
DOT = Name(".")
INDEXERS = ("[", "[[", "$")

# Binding strengths, from R's help page `Syntax`.
_BINARY = {"~": 1, "|": 2, "||": 2, "&": 3, "&&": 3, "+": 6, "-": 6, "*": 7, "/": 7, ":": 9, "^": 11}
_BINARY |= {"|>": 8} | dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), 5)
PREFIX = {"~": 1, "!": 4, "+": 10, "-": 10}
COMPARISON, SPECIAL, POWER, ATOM = 5, 8, 11, 12


def binary_precedence(operator: str) -> int:
    """How tightly an operator binds, or 0 for text that is no binary operator."""
    return SPECIAL if operator.startswith("%") else _BINARY.get(operator, 0)


def precedence(node: Node) -> int:
    if isinstance(node, Chain):
        return binary_precedence(node.operators[0])
    return PREFIX.get(node.operator, ATOM) if isinstance(node, Unary) else ATOM


def call_node(function: str, *positional: Node, **named: Node) -> Apply:
    return Apply(function, (*((None, argument) for argument in positional), *named.items()))


def joined(operator: str, operands: Iterable[Node]) -> Node:
    """The operands with one operator between them."""
    nodes = tuple(operands)
    return nodes[0] if len(nodes) == 1 else Chain(nodes, (operator,) * (len(nodes) - 1))


def rewritten(node: Node, change: Callable[[Node], Node | None]) -> Node:
    """A copy of the tree with each node replaced by `change(node)`, where that is not None."""
    if (changed := change(node)) is not None:
        return changed
    match node:
        case Unary(operator, operand):
            return Unary(operator, rewritten(operand, change))
        case Chain(operands, operators):
            return Chain(tuple(rewritten(operand, change) for operand in operands), operators)
        case Block(statements=statements):
            return Block.of(replace(each, node=each.node and rewritten(each.node, change)) for each in statements)
        case Apply(function, arguments):
            return Apply(function, tuple((name, rewritten(value, change)) for name, value in arguments))
    return node


def walk(node: Node, fields: bool = True) -> Iterator[Node]:
    """The node and all within it. `fields` says whether the x of `d$x` counts."""
    yield node
    if isinstance(node, Apply):
        for _, argument in node.arguments if fields or node.function != "$" else node.arguments[:1]:
            yield from walk(argument, fields)
    elif isinstance(node, Unary | Chain):
        for operand in node.operands if isinstance(node, Chain) else (node.operand,):
            yield from walk(operand, fields)


def functions_in(node: Node) -> set[str]:
    """The names of the functions that an expression calls."""
    return {each.function for each in walk(node) if isinstance(each, Apply)}


def names_in(node: Node, fields: bool = True) -> Iterator[str]:
    """The variables that an expression mentions, in order and with repeats (R's `all.vars`).

    `fields` says whether the x of `d$x` counts.
    """
    return (each.name for each in walk(node, fields) if isinstance(each, Name) and each.name)
