"""Constants, operators and subscripts. Python's own numbers stay bare wherever they give R's answer or an error."""

import ast
import math

from rmodels.language.nodes import (
    CALL,
    COMPARISON,
    EMPTY,
    INDEXERS,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Unary,
    binary_precedence,
    call_node,
    precedence,
)
from rmodels.porting import calls, functions
from rmodels.porting.context import Context
from rmodels.porting.python import call, literal
from rmodels.porting.rules import Unported
from rmodels.porting.simplify import is_formula, switch_as_if, unwrapped

_ARITHMETIC = {
    "+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "/": ast.Div(), "^": ast.Pow(), "%%": ast.Mod(),
    "%/%": ast.FloorDiv(), "%*%": ast.MatMult(), "&": ast.BitAnd(), "|": ast.BitOr(),
}  # fmt: skip
_COMPARISONS = {"==": ast.Eq(), "!=": ast.NotEq(), "<": ast.Lt(), "<=": ast.LtE(), ">": ast.Gt(), ">=": ast.GtE()}
_AS_CALLS = {"%in%": "is_in", "%o%": "outer", "%x%": "kronecker"}
_OPERANDS = (Name("a"), Name("b"))
_GIVES_TEXT = ("as.character", "class", "paste", "paste0", "tolower", "toupper")
_SEQUENCES = ("seq", "seq_along", "seq_len", "which")


def translate(context: Context, node: Node) -> ast.expr:
    match node := unwrapped(node):
        case Constant(value):
            return _constant(context, value)
        case Name(name):
            return _name(context, name)
        case _ if is_formula(node):
            return context.call("as_formula", calls.r_text(context, node))
        case Unary("!", operand) if is_r_value(context, operand):
            return ast.UnaryOp(ast.Invert(), translate(context, operand))
        case Unary("!", operand):
            return context.call("not_", translate(context, operand))
        case Unary(sign, operand):
            return ast.UnaryOp(ast.USub() if sign == "-" else ast.UAdd(), translate(context, operand))
        case Chain(operands, operators) if {"&&", "||"}.issuperset(operators) and Name("NA") in operands:
            return translate(context, Chain(operands, tuple(each[0] for each in operators)))
        case Chain(operands, operators) if {"&&", "||"}.issuperset(operators):
            return (
                condition(context, node) if all(map(_is_logical, operands)) else call("bool", condition(context, node))
            )
        case Chain(operands, operators):
            result = translate(context, operands[0])
            for done, operator in enumerate(operators, 1):
                left = operands[0] if done == 1 else Chain(operands[:done][-9:], operators[: done - 1][-8:])
                result = _binary(context, operator, result, left, operands[done])
            return result
        case Apply("$", ((_, target), (_, Name(field)))):
            context.fields.add((target, field))
            return ast.Subscript(table(context, target), literal(field))
        case Apply("[[", ((_, Apply("$", (_, (_, Name("call")))) as target), (_, Constant(float(place))))):
            return ast.Subscript(translate(context, target), literal(place - 1))
        case Apply("[" | "[[", ((_, target), *_)):
            return subscript(context, node, translate(context, target))
        case Apply("function"):
            return functions.literal_function(context, node)
        case Apply("switch", (_, *_)):
            return translate(context, as_if(context, node))
        case Apply("if", ((_, test), (_, chosen), *rest)):
            otherwise = rest[0][1] if rest else Constant(None)
            return ast.IfExp(condition(context, test), translate(context, chosen), translate(context, otherwise))
        case Apply("<-", ((_, Name(name)), (_, value))) if not context.scope.is_changed(name):
            walrus = ast.NamedExpr(ast.Name(context.spelt(name)), translate(context, value))
            context.scope.bound.add(name)
            if not context.scope.is_changed(getattr(value, "name", "")):
                return walrus
    assert isinstance(node, Apply)
    if isinstance(node, Block) or node.function in ("<-", "<<-", "for", "while", "repeat"):
        return call(functions.delayed(context, node, "block"))
    if node.function in ("return", "break", "next", "@", ":=", "?", "|>"):
        raise Unported(f"R's `{node.function}` has no port in this place")
    return calls.translate(context, node)


def table(context: Context, node: Node) -> ast.expr:
    """An expression that must be a table or a list, so that its name means a data set and no column."""
    if isinstance(node, Name):
        context.load(node.name)
    return translate(context, node)


def _constant(context: Context, value: float | int | str | bool | None) -> ast.expr:
    if type(value) is int:
        return context.call("as_integer", literal(value))
    return context.imported("Inf") if value == math.inf else literal(value)


def _name(context: Context, name: str) -> ast.expr:
    if not name or (name.startswith("..") and name not in context.scope.values) or name == "...":
        raise Unported(f"R's `{name}` has no port in this place" if name else "an argument is left empty")
    if (binary_precedence(name) or name in ("[", "[[")) and not context.owner(name):  # as in Reduce(`+`, x)
        body = call_node(name, *_OPERANDS) if name in INDEXERS else Chain(_OPERANDS, (name,))
        return translate(context, Apply("function", (*((each.name, EMPTY) for each in _OPERANDS), (None, body))))
    return context.variable(name)


def as_if(context: Context, switch: Apply) -> Node:
    (_, selector), *alternatives = switch.arguments
    is_number = isinstance(selector, Constant) and not isinstance(selector.value, str)
    if any(name for name, _ in alternatives) and not is_number and not _is_surely_text(context, selector):
        selector = call_node("base::alternative", selector, *(Constant(name or "") for name, _ in alternatives))
    spare = "" if isinstance(selector, Name | Constant) else context.spare("choice")
    return switch_as_if(Apply("switch", ((None, selector), *alternatives)), is_number, spare)


def _is_surely_text(context: Context, node: Node) -> bool:
    values = _values_of(context, node)
    if any(isinstance(each, Apply) and each.function == "match.arg" for each in values):
        return True
    return all(
        isinstance(each.value, str) if isinstance(each, Constant) else getattr(each, "function", "") in _GIVES_TEXT
        for each in values
    )


def condition(context: Context, node: Node) -> ast.expr:
    """An expression of which only the truth matters."""
    match node := unwrapped(node):
        case Unary("!", operand):
            return ast.UnaryOp(ast.Not(), condition(context, operand))
        case Chain(operands, operators) if {"&&", "||"}.issuperset(operators):
            connective = ast.And() if operators[0] == "&&" else ast.Or()
            return ast.BoolOp(connective, [condition(context, each) for each in operands])
    return translate(context, node)


def _binary(context: Context, operator: str, done: ast.expr, left: Node, right: Node) -> ast.expr:
    other = translate(context, right)
    if operator == ":":  # between two factors it is their interaction, which seq is not
        is_counting = any(isinstance(each, Constant) for each in (left, right))
        return context.call("seq" if is_counting else "colon", done, other)
    if operator in ("&&", "||"):
        return ast.BoolOp(ast.And() if operator == "&&" else ast.Or(), [call("bool", done), call("bool", other)])
    if context.owner(operator):
        return call(context.callee(operator), done, other)
    if operator not in _ARITHMETIC and operator not in _COMPARISONS:
        if operator not in _AS_CALLS:
            raise Unported(f"rmodels has no operator {operator}")
        return call(context.callee(f"base::{_AS_CALLS[operator]}"), done, other)
    if _python_differs(context, operator, unwrapped(left), unwrapped(right)):
        done = context.call("as_r", done)
    if operator in _COMPARISONS:
        return ast.Compare(done, [_COMPARISONS[operator]], [other])
    return ast.BinOp(done, _ARITHMETIC[operator], other)


def _python_differs(context: Context, operator: str, left: Node, right: Node) -> bool:
    """Whether both sides may be Python's own values, on which this operator is not R's."""
    if holds_r_value(context, left) or holds_r_value(context, right):
        return False
    if any(_values_of(context, each) == [Constant(None)] for each in (left, right)):
        return True
    if operator in ("<", "<=", ">", ">="):  # R sorts text by the alphabet, and Python by character codes
        is_text = any(_may_be_text(context, each) for each in (left, right))
        return is_text or not any(_is_bare_number(context, each) or _is_sum(context, each) for each in (left, right))
    if operator in ("/", "%%", "%/%"):
        return not _is_never_zero(context, right)
    if operator == "^":
        is_whole = isinstance(right, Constant) and isinstance(right.value, float) and right.value.is_integer()
        return not is_whole and not all(isinstance(each, Constant) for each in _values_of(context, left))
    if operator in ("&", "|"):
        return any(not _is_logical(each) and _is_bare_number(context, each, guess=True) for each in (left, right))
    pairs = ((left, right), (right, left))
    return operator in _COMPARISONS and any(_is_bare_number(context, a) and _may_be_text(context, b) for a, b in pairs)


def is_r_value(context: Context, node: Node) -> bool:
    """Whether the value is surely one of R's, and not a Python number, string or truth value."""
    match node := unwrapped(node):
        case Unary(operator, operand):
            return operator == "!" or is_r_value(context, operand)
        case Chain(operands, operators):
            is_own = operators[-1] in (":", "%in%")
            return operators[-1] not in ("&&", "||") and (is_own or any(is_r_value(context, x) for x in operands))
        case Apply(function):
            return function in INDEXERS or (function != CALL and context.function(function) is not None)
    return (isinstance(node, Name) and node.name in ("NA", "NaN", "Inf", "pi") and not context.owner(node.name)) or (
        isinstance(node, Constant) and type(node.value) is int
    )


def holds_r_value(context: Context, node: Node) -> bool:
    """The same, looking also at all that is assigned to the variables in it."""
    if isinstance(node := unwrapped(node), Chain) and node.operators[0] in _ARITHMETIC:
        return any(holds_r_value(context, each) for each in node.operands)
    return all(is_r_value(context, each) for each in _values_of(context, node))


def _is_logical(node: Node) -> bool:
    node = unwrapped(node)
    is_truth = isinstance(node, Constant) and isinstance(node.value, bool)
    return is_truth or (isinstance(node, Chain | Unary) and precedence(node) <= COMPARISON)


def _values_of(context: Context, node: Node) -> list[Node]:
    owner = context.owner(node.name) if isinstance(node, Name) else None
    return owner.values[node.name] if owner and isinstance(node, Name) else [node]


def _is_bare_number(context: Context, node: Node, guess: bool = False) -> bool:
    """Whether it may be a number that was typed or counted. To `guess` is to say so of parameters and sums too."""
    for value in _values_of(context, node):
        match value:
            case Constant(float()) | Unary("-", Constant()):
                return True
            case Apply("for", ((_, sequence),)) if _counts(sequence):
                return True
            case Apply("<unknown>") | Chain() if guess and not _is_logical(value) and not is_r_value(context, value):
                return True
    return False


def _is_sum(context: Context, node: Node) -> bool:
    return any(isinstance(unwrapped(each), Chain | Unary) for each in _values_of(context, node))


def _is_never_zero(context: Context, node: Node) -> bool:
    if isinstance(node := unwrapped(node), Chain) and {"*", "/", "^"}.issuperset(node.operators):
        return all(_is_never_zero(context, each) for each in node.operands)
    values = _values_of(context, node)
    return all(isinstance(each, Constant) and each.value for each in values)


def _values_are_text(context: Context, node: Node) -> bool:
    return any(isinstance(each, Constant) and isinstance(each.value, str) for each in _values_of(context, node))


def _may_be_text(context: Context, node: Node) -> bool:
    loops = (each for each in _values_of(context, node) if isinstance(each, Apply) and each.function == "for")
    return _values_are_text(context, node) or not all(_counts(each.arguments[0][1]) for each in loops)


def _counts(sequence: Node) -> bool:
    match unwrapped(sequence):
        case Apply("c", arguments):
            return all(isinstance(each, Constant) and not isinstance(each.value, str) for _, each in arguments)
        case Apply(function):
            return function in _SEQUENCES
    return isinstance(unwrapped(sequence), Chain)


def subscript(context: Context, node: Apply, target: ast.expr, wrapped: bool = False) -> ast.expr:
    """R's `[` or `[[` on a target that is already Python, and may be `wrapped` in `at` already."""
    options = {name: translate(context, each) for name, each in node.arguments[1:] if name in ("drop", "exact")}
    given = [each for name, each in node.arguments[1:] if name not in options] or [EMPTY]
    target = target if wrapped else context.call("at", target, **options)
    if node.function == "[[":
        return ast.Subscript(target, ast.List([translate(context, each) for each in given]))
    indexes = [_index(context, each) for each in given]
    return ast.Subscript(target, indexes[0] if len(indexes) == 1 else ast.Tuple(indexes))


def _index(context: Context, node: Node) -> ast.expr:
    match unwrapped(node):
        case Name(""):
            return ast.Slice()
        case Chain((start, stop), (":",)) if Constant(None) not in (start, stop):
            return ast.Slice(translate(context, start), translate(context, stop))
    return translate(context, node)
