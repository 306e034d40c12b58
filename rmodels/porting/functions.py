"""The script's own functions, and the expressions that must become functions because R evaluates them late."""

import ast
from collections.abc import Sequence

from rmodels.language.nodes import (
    EMPTY,
    Apply,
    Block,
    Chain,
    Constant,
    Name,
    Node,
    Statement,
    Unary,
    call_node,
    functions_in,
    names_in,
    walk,
)
from rmodels.porting.context import Context, Use
from rmodels.porting.python import Line, assigned, call, keyword_name, literal, suite
from rmodels.porting.rules import DOTS, Rule, Unported, add_rule
from rmodels.porting.scopes import Scope, assignments_in, free_names, in_own_scope, parameters_and_body, root_of
from rmodels.porting.simplify import ASSIGNMENTS, LOOPS, is_formula, outside_formulas, parts_of, unwrapped
from rmodels.porting.visibility import function_visibility, is_procedure, with_visible_null

_STATEMENTS = (*ASSIGNMENTS, *LOOPS, "return", "switch", "<on exit>", "argument.text")
_HELPERS = {"replicate": "one_replicate", "tryCatch": "attempt", "try_": "attempt", "block": "block"}
_ROLES = {"error": "on_error", "warning": "on_warning", "inner": "inner", "statistic": "statistic"}
_APPLIERS = ("apply", "sapply", "lapply", "tapply", "mapply", "vapply", "by", "aggregate", "outer", "ave", "sweep")

Parameters = Sequence[tuple[str, Node]]


def needs_statements(node: Node) -> bool:
    """Whether an expression holds what no lambda can."""
    node = unwrapped(node)
    if isinstance(node, Block) or (isinstance(node, Apply) and node.function in _STATEMENTS):
        return True
    if isinstance(node, Apply) and node.function == "function":
        return not _fits_lambda(node)
    return any(map(needs_statements, parts_of(node)))


def _returned(body: Node) -> Node:
    match body := unwrapped(body):
        case Apply("return", ((None, value),)):
            return value
    return body


def _fits_lambda(function: Apply) -> bool:
    parameters, body = parameters_and_body(function)
    is_plain = all(default == EMPTY or isinstance(default, Constant) for _, default in parameters)
    return is_plain and not needs_statements(_returned(body))


def literal_function(context: Context, node: Apply, role: str | None = None) -> ast.expr:
    """A lambda, or the name of a function that is defined above the statement."""
    parameters, body = parameters_and_body(node)
    if _fits_lambda(node) and not (role == "inner" and _closed_over(context, body)):
        scope = Scope(context.scope, parameters)
        value = with_visible_null(_returned(body)) if context.survey.shows_unknown_calls else _returned(body)
        with context.setting(scope=scope):
            return ast.Lambda(_signature(context, parameters, body), context.expression(value))
    first = keyword_name(parameters[0][0]) if parameters and parameters[0][0] != DOTS else ""
    name = _ROLES.get(role or "") or (f"for_each_{first}" if first else role or "block")
    name = context.fresh(keyword_name(name))
    context.before += definition(context, name, node, is_called_at_once=role != "inner")
    return ast.Name(name)


def definition(
    context: Context, name: str, node: Apply, r_name: str = "", is_called_at_once: bool = False
) -> list[Line]:
    parameters, body = parameters_and_body(node)
    scope = Scope(context.scope, parameters).take(body)
    if both := scope.outer.intersection(scope.values):
        raise Unported(f"'{min(both)}' is both a local variable and assigned with <<-: give one another name")
    signature = _signature(context, parameters, body, context.survey.fewest_arguments.get(r_name))
    kept = set() if is_called_at_once else _closed_over(context, body) - scope.values.keys()
    lines = _declarations(context, sorted(scope.outer | kept), context.scope)
    for each in free_names(body, scope.defaults):
        if each in scope.values:
            lines += _from_outside(context, each, scope, signature if is_called_at_once else None)
    use = Use.NOTHING if is_procedure(context, r_name, node) else Use.RETURN
    mixes = function_visibility(context, node) is None or context.survey.shows_unknown_calls
    with context.setting(scope=scope, loops=0, on_return=use, mixes_visibility=mixes, fits={}, keeps_truths=False):
        for each in scope.changed.intersection(scope.defaults):
            if _is_eager(context, scope.defaults[each]) or scope.defaults[each] == EMPTY:
                lines.append(assigned(context.spelt(each), context.call("copy", ast.Name(context.spelt(each)))))
        lines = [
            *sorted(lines, key=lambda line: line.value is not None),
            *context.body(_with_defaults(context, body), use),
        ]
    return [Line(f"def {name}({ast.unparse(signature)}):"), *suite(lines), Line()]


def _closed_over(context: Context, body: Node) -> set[str]:
    """The variables of the functions outside that formulas mention. Python keeps them only if they are declared."""
    names = {name for each in walk(body) if is_formula(each) for name in names_in(each, fields=False)}
    return {name for name in names if context.scope.owner(name) not in (None, context.script)}


def _declarations(context: Context, names: Sequence[str], outside: Scope) -> list[Line]:
    kinds = {name: "global" if outside.owner(name) in (None, context.script) else "nonlocal" for name in names}
    context.script.bound.update(name for name in names if kinds[name] == "global" and not context.data_set(name))
    groups = {kind: [context.spelt(name) for name in names if kinds[name] == kind] for kind in kinds.values()}
    return [Line(f"{kind} {', '.join(group)}") for kind, group in groups.items()]


def _from_outside(context: Context, name: str, scope: Scope, signature: ast.arguments | None) -> list[Line]:
    """R reads a variable from outside until the function assigns its own. Python must be told to."""
    context.load(name)
    owner, spelt = context.scope.owner(name), context.spelt(name)
    value: ast.expr = ast.Name(spelt)
    if owner is context.script:
        value = call(ast.Attribute(call("globals"), "get"), literal(spelt))
    elif owner is None:
        if not context.attached:
            return []
        value = context.call("attached", literal(name))
    elif signature is None:
        raise Unported(f"'{name}' is read from the function outside and then assigned: give one another name")
    else:
        signature.kwonlyargs.append(ast.arg(spelt))
        signature.kw_defaults.append(value)
        if name not in scope.changed:
            return []
    return [assigned(spelt, context.call("copy", value) if name in scope.changed else value)]


def _is_eager(context: Context, default: Node) -> bool:
    """Whether a default is the same whenever it is evaluated."""
    match default:
        case Name(name):
            return (name in ("T", "F") and not context.scope.owner(name)) or bool(name and context.function(name))
        case Unary("-" | "(") | Chain() | Apply("c" | "list") if (
            not isinstance(default, Chain) or "~" not in default.operators
        ):
            return all(_is_eager(context, each) for each in parts_of(default))
    return isinstance(default, Constant)


def _signature(context: Context, parameters: Parameters, body: Node, fewest: int | None = None) -> ast.arguments:
    """`fewest` is the least number of arguments that the script calls it with. R minds none that goes unused."""
    is_short = fewest is not None and fewest < sum(default == EMPTY for name, default in parameters if name != DOTS)
    signature = ast.arguments([], [], None, [], [], None, [])
    tested = {name for each in walk(body) if getattr(each, "function", "") == "missing" for name in names_in(each)}
    for name, default in parameters:
        if name == DOTS:
            signature.vararg, signature.kwarg = ast.arg(context.spelt("*args")), ast.arg(context.spelt("**options"))
            continue
        value = None
        with context.setting(scope=Scope(context.scope, parameters)):
            is_eager = _is_eager(context, default) or default == Name(name)
        if is_eager and name not in tested:
            value = context.expression(default)
        elif default != EMPTY or name in tested or signature.defaults or is_short:
            value = context.imported("MISSING")
        if signature.vararg:
            signature.kwonlyargs.append(ast.arg(context.spelt(name)))
            signature.kw_defaults.append(value)
        else:
            signature.args.append(ast.arg(context.spelt(name)))
            signature.defaults += [value] if value else []
    return signature


def _with_defaults(context: Context, body: Node) -> Node:
    """The body, with each default that R evaluates late set just before its first use."""
    tested = {name for each in walk(body) if getattr(each, "function", "") == "missing" for name in names_in(each)}
    defaults = context.scope.defaults
    late = {name: x for name, x in defaults.items() if x != EMPTY and (name in tested or not _is_eager(context, x))}
    if not late:
        return body
    statements: list[Statement] = []

    def set_before(node: Node) -> None:
        for name in [each for each in late if each in (*names_in(node, fields=False), *functions_in(node))]:
            if (default := late.pop(name, None)) is not None:
                set_before(default)
                changed = {root_of(target) for target, _ in assignments_in(list(in_own_scope(node))[1:], "<-")}
                if name in tested or changed.intersection(names_in(default)):
                    raise Unported(f"when R evaluates the default of '{name}' cannot be told: set it in the body")
                setting = call_node("<-", Name(name), default)
                statements.append(Statement(call_node("if", call_node("missing", Name(name)), setting)))

    for statement in body.statements if isinstance(body, Block) else (Statement(body),):
        if statement.node is not None:
            set_before(statement.node)
        statements.append(statement)
    return Block.of(statements)


def delayed(context: Context, node: Node, caller: str) -> ast.expr:
    """An expression as a function of nothing. Only `replicate` gives it variables of its own."""
    if caller == "replicate" or not needs_statements(node):
        return literal_function(context, call_node("function", node), _HELPERS.get(caller))
    scope, name = context.scope, context.fresh(_HELPERS.get(caller, "block"))
    own = sorted({root_of(target) for each in ASSIGNMENTS for target, _ in assignments_in(in_own_scope(node), each)})
    if scope is not context.script:
        unbound = [each for each in own if each in scope.values and each not in scope.bound]
        context.before += [assigned(context.spelt(each), literal(None)) for each in unbound]
    for each in free_names(node):
        context.load(each)
    with context.setting(loops=0, on_return=None, mixes_visibility=False):
        lines = context.body(node, Use.RETURN)
    context.before += [Line(f"def {name}():"), *suite([*_declarations(context, own, scope), *lines]), Line()]
    return ast.Name(name)


def possible_columns(context: Context, node: Node) -> list[str]:
    """The names in an expression that a table may have, which are all but functions and constants."""
    everything = list(outside_formulas(node))
    operands = {each for chain in everything if isinstance(chain, Chain) for each in chain.operands}
    applied = {each for x in everything if getattr(x, "function", "") in _APPLIERS for each in parts_of(x)[1:]}

    def is_column(name: str) -> bool:
        found = context.known(name)
        if name in ("T", "F") or (found and not callable(found.value)):
            return name in ("T", "F") and Name(name) in operands
        return (
            name != DOTS and "::" not in name and not ((found or context.is_function(name)) and Name(name) in applied)
        )

    return [name for name in free_names(node) if is_column(name)]


def of_columns(context: Context, node: Node) -> ast.expr:
    """An expression as a function whose parameters are filled from a table, or else from the variables."""
    names = possible_columns(context, node)
    for name in names:
        if context.spelt(name, is_local=True) != name.replace(".", "_"):
            context.r_spelling[context.spelt(name)] = name
    return literal_function(context, Apply("function", (*((name, EMPTY) for name in names), (None, node))))


def _missing(context: Context, node: Apply) -> ast.expr:
    match node.arguments:
        case ((_, Name(name)),) if name in context.scope.defaults:
            return ast.Compare(ast.Name(context.spelt(name)), [ast.Is()], [context.imported("MISSING")])
    raise Unported("missing() must be given one of the function's parameters")


def _match_arg(context: Context, node: Apply) -> ast.expr:
    given = [each for _, each in node.arguments]
    if len(given) == 1 and isinstance(given[0], Name):
        given.append(context.scope.defaults.get(given[0].name, EMPTY))
    return context.call("match_arg", *map(context.expression, given))


add_rule("missing", Rule(translate=_missing))
add_rule("match.arg", Rule(translate=_match_arg))
