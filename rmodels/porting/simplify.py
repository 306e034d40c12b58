"""The first pass: pipes, operators in backticks and other sugar become the plain syntax that they stand for."""

from collections.abc import Iterator
from dataclasses import replace

from rmodels.language.nodes import (
    CALL,
    DOT,
    EMPTY,
    INDEXERS,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Statement,
    Unary,
    binary_precedence,
    call_node,
    functions_in,
    names_in,
    rewritten,
)

_PIPES = ("|>", "%>%", "%$%")
_QUIETENERS = ("suppressPackageStartupMessages", "suppressMessages", "suppressWarnings", "invisible", "try")
_LOADERS = ("library", "require", "setwd")
_SHOW_CALLS = ("lm", "glm", "aov", "nls", "loess", "lmer", "glmer", "rlm", "polr", "glm.nb", "multinom")
ASSIGNMENTS = ("<-", "<<-")
LOOPS = ("for", "while", "repeat")


def simplified(node: Node) -> Node:
    return rewritten(node, _plain)


def _plain(node: Node) -> Node | None:
    match node:
        case Chain((target, *steps), ("%<>%", *pipes)):
            return call_node("<-", target, simplified(Chain((target, *steps), ("%>%", *pipes))))
        case Chain(operands, operators) if any(each in _PIPES for each in operators):
            result = simplified(operands[0])
            for operator, operand in zip(operators, map(simplified, operands[1:])):
                is_pipe = operator in _PIPES
                result = _piped(result, operator, operand) if is_pipe else Chain((result, operand), (operator,))
            return result
        case Apply("<-", ((_, Name(name)), (_, Name(source)))) if source == f"dplyr::{name}":
            return call_node("library", Name("dplyr"))  # it only puts dplyr's function ahead of another's
        case Apply("<-" | "<<-" as operator, ((_, Constant(str(name))), (_, value))):
            return call_node(operator, Name(name), simplified(value))
        case Apply("assign", ((None, Constant(str(name))), (None, value))):
            return call_node("<-", Name(name), simplified(value))
        case Apply(wrapper, ((None, Apply(loader) as inner), *_)) if wrapper in _QUIETENERS and loader in _LOADERS:
            return inner
        case Apply("if", ((_, Unary("!", Apply("require") as loading)), (_, _))):
            return loading  # and the installing that follows is not needed
        case Apply("deparse" | "deparse1", ((_, Apply("substitute", ((None, Name(name)),))), *_)):
            return call_node("argument.text", Constant(name))
        case Apply("function", (*parameters, (_, Block() as body))) if "on.exit" in functions_in(body):
            return _with_exit(parameters, body)
        case Apply("attr" | "attributes" as function, ((_, Apply("$", (fit, (_, Name("terms"))))), *rest)):
            return simplified(Apply(function, ((None, Apply("stats::terms", (fit,))), *rest)))
        case Apply("url", ((None, address),)):  # the readers take an address as it is
            return simplified(address)
        case Apply("plot", arguments) if added := [pair for pair in arguments if _adds_to_plot(*pair)]:
            steps = [Apply("plot", tuple(pair for pair in arguments if pair not in added)), *(x for _, x in added)]
            return Block.of(Statement(simplified(step)) for step in steps)
        case Apply("local", ((None, body),)):
            return call_node(CALL, call_node("function", simplified(body)))
        case Apply("within", (table, (None, body))):
            return _within(table, body)
        case Apply("()", ((_, Name(operator)), *arguments)):
            return _operator_called(operator, arguments)
    return None


def _adds_to_plot(name: str | None, argument: Node) -> bool:
    """Whether it is one that R evaluates only once the axes are there, as in `plot(x, y, panel.first = grid())`."""
    is_drawn = isinstance(argument, Apply) and argument.function in ("abline", "grid", "lines", "points")
    return is_drawn and name in (None, "panel.first", "panel.last")


def _piped(value: Node, pipe: str, step: Node) -> Node:
    if pipe == "%$%":
        return call_node("with", value, step)
    placeholder = Name("_") if pipe == "|>" else DOT
    if isinstance(step, Name):
        return call_node(step.name, value)
    if isinstance(step, Unary):
        return call_node(CALL, step, value)
    if not isinstance(step, Apply):
        return call_node(pipe, value, step)
    is_direct = isinstance(step, Block) or any(each == placeholder for _, each in step.arguments)
    if not is_direct and not (step.function in INDEXERS and placeholder.name in names_in(step)):
        place = step.function == CALL
        step = Apply(step.function, (*step.arguments[:place], (None, placeholder), *step.arguments[place:]))
    if sum(each == placeholder for each in outside_formulas(step)) > 1:  # the value must be computed only once
        return call_node(CALL, Apply("function", ((placeholder.name, EMPTY), (None, step))), value)
    if pipe == "%>%" and step.function.rpartition("::")[2] in _SHOW_CALLS:
        value = call_node("<piped>", value)
    return rewritten(step, lambda each: value if each == placeholder else each if is_formula(each) else None)


def _within(table: tuple[str | None, Node], body: Node) -> Node | None:
    """`within(d, {a <- 1; b <- 2})` is `within(d, a = 1, b = 2)`."""
    columns: list[tuple[str | None, Node]] = []
    for _, statement in body.arguments if isinstance(body, Block) else ((None, body),):
        match statement:
            case Apply("<-", ((_, Name(name)), (_, value))):
                columns.append((name, value))
            case Apply("<-", ((_, Apply("[", ((_, Name(name)), (None, rows)))), (_, value))) if rows != EMPTY:
                columns.append((name, call_node("replace", Name(name), rows, value)))
            case Apply("<-", ((_, Apply("levels" | "contrasts" as part, ((_, Name(name)),))), (_, value))):
                columns.append((name, call_node(f"{part}<-", Name(name), value)))
            case Apply("rm", names) if all(key is None and isinstance(each, Name) for key, each in names):
                columns += [(name, Constant(None)) for name in names_in(statement)]
            case _:
                return None
    return simplified(Apply("within", (table, *columns))) if columns else None


def _with_exit(parameters: list[tuple[str | None, Node]], body: Block) -> Node | None:
    """A function with one `on.exit`, as what comes before it and then a statement that holds the rest."""
    for place, statement in enumerate(body.statements):
        match statement.node:
            case Apply("on.exit", ((_, cleaning), *_)):
                rest = Block.of(body.statements[place + 1 :])
                if "on.exit" in functions_in(rest) | functions_in(cleaning):
                    return None
                guarded = replace(statement, node=call_node("<on exit>", cleaning, rest))
                return simplified(
                    Apply("function", (*parameters, (None, Block.of((*body.statements[:place], guarded)))))
                )
    return None


def _operator_called(operator: str, arguments: list[tuple[str | None, Node]]) -> Node | None:
    operands = tuple(each for _, each in arguments)
    if binary_precedence(operator) and len(operands) == 2:
        return simplified(Chain(operands, (operator,)))
    if operator in ("[", "[[") and operands:
        return simplified(Apply(operator, tuple(arguments)))
    return None


def is_formula(node: Node) -> bool:
    return (isinstance(node, Unary) and node.operator == "~") or (isinstance(node, Chain) and node.operators[0] == "~")


def parts_of(node: Node) -> tuple[Node, ...]:
    """The expressions directly within a node. The x of `d$x` is none."""
    match node:
        case Unary(_, operand):
            return (operand,)
        case Chain(operands):
            return operands
        case Apply(function, arguments):
            return tuple(each for _, each in (arguments[:1] if function in ("$", "@") else arguments))
    return ()


def outside_formulas(node: Node) -> Iterator[Node]:
    yield node
    if not is_formula(node):
        for part in parts_of(node):
            yield from outside_formulas(part)


def unwrapped(node: Node) -> Node:
    """The expression within any parentheses, or braces that hold nothing else."""
    if isinstance(node, Unary) and node.operator == "(":
        return unwrapped(node.operand)
    if isinstance(node, Block) and len(node.arguments) == 1 and not any(each.comment for each in node.statements):
        return unwrapped(node.arguments[0][1])
    return node


def switch_as_if(node: Apply, by_position: bool, spare: str) -> Node:
    """`switch` as a chain of `if` and `else`. A selector that takes work is kept in the variable `spare`."""
    (_, selector), *alternatives = node.arguments
    by_position = by_position or not any(name for name, _ in alternatives)
    is_simple = isinstance(selector, Name | Constant)
    branches: list[tuple[list[Node], Node]] = []
    keys: list[Node] = []
    otherwise: list[Node] = []
    for position, (name, value) in enumerate(alternatives, 1):
        if not (by_position or name):
            otherwise = [value]
            continue
        keys.append(Constant(float(position) if by_position else name))
        if value != EMPTY:
            branches.append((keys, value))
            keys = []
    for position, (keys, value) in reversed(list(enumerate(branches))):
        chosen = selector if is_simple else Name(spare) if position else call_node("<-", Name(spare), selector)
        if by_position and not isinstance(selector, Constant):
            chosen = call_node("base::as.integer", chosen)
        is_one = len(keys) == 1
        test = Chain((chosen, keys[0] if is_one else call_node("base::c", *keys)), ("==" if is_one else "%in%",))
        otherwise = [call_node("if", test, value, *otherwise)]
    return otherwise[0] if otherwise else Constant(None)
