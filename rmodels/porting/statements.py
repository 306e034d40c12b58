"""Statements. In R each has a value, so each is written for its use: printed, returned, assigned or dropped."""

import ast

from rmodels.language.nodes import Apply, Block, Constant, Name, Node, Unary, call_node, functions_in, walk
from rmodels.porting import assignments, expressions, session
from rmodels.porting.calls import library_call
from rmodels.porting.context import Context, Target, Use
from rmodels.porting.functions import literal_function, needs_statements
from rmodels.porting.python import Line, assigned, call, suite
from rmodels.porting.rules import Unported
from rmodels.porting.scopes import assignments_in, in_own_scope, is_function_literal, root_of
from rmodels.porting.simplify import ASSIGNMENTS, LOOPS, unwrapped
from rmodels.porting.visibility import NOTHING, visibility, with_visible_null


def translate(context: Context, node: Node, use: Use | Target) -> list[Line]:
    if (lines := session.translate(context, node, use)) is not None:
        return lines
    match node:
        case Block():
            return context.body(node, use)
        case Unary("(", Apply(operator, ((_, target), _)) as inner) if operator in ASSIGNMENTS:
            return translate(context, inner, Use.NOTHING) + _value(context, _assigned_value(inner), use)
        case Apply(operator, ((_, target), (_, value))) if operator in ASSIGNMENTS:
            lines = translate(context, unwrapped(value), Target(target, operator))
            if use is Use.RETURN:
                return lines + _value(context, call_node("base::invisible", _assigned_value(node)), use)
            return lines + (_value(context, _assigned_value(node), use) if isinstance(use, Target) else [])
        case Apply("<on exit>", ((_, cleaning), (_, rest))):
            lines = [Line("try:"), *suite(context.body(rest, use)), Line("finally:")]
            return lines + suite(context.body(cleaning, Use.NOTHING))
        case Apply("switch", (_, *_)):
            return translate(context, expressions.as_if(context, node), use)
        case Apply("if") if not isinstance(use, Target) or needs_statements(node) or _is_long(node):
            return _branches(context, node, use)
        case Apply(function) if function in LOOPS:
            return _loop(context, node) + (_value(context, Constant(None), use) if isinstance(use, Target) else [])
        case Apply("break" | "next" as function) if context.loops:
            return [Line("break" if function == "break" else "continue")]
        case Apply("return", arguments):
            return _return(context, arguments[0][1] if arguments else Constant(None), use)
    return _value(context, node, use)


def _assigned_value(assignment: Apply) -> Node:
    (_, target), (_, value) = assignment.arguments
    if isinstance(target, Name) or (isinstance(target, Apply) and target.function in ("$", "[[")):
        return target
    return value if isinstance(value, Name | Constant) else call_node("<the value of an assignment to a part>")


def _is_long(branching: Apply) -> bool:
    return sum(getattr(each, "function", "") in ("if", "stop") for each in walk(branching)) > 1


def _value(context: Context, node: Node, use: Use | Target) -> list[Line]:
    function = node.function if isinstance(node, Apply) else ""
    found = context.function(function) if function else None
    gives_nothing = found is not None and found.gives_nothing
    if isinstance(use, Target) and function != "stop":
        return assignments.assignment(context, use, node)
    if node == NOTHING or (use is Use.NOTHING and node == call_node("invisible", Constant(None))):
        return []
    if (is_function_literal(unwrapped(node)) and use is Use.PRINT) or (
        use is Use.PRINT and _names_function(context, node)
    ):
        raise Unported("R prints the function's source here")
    if use is Use.RETURN and is_function_literal(node):
        return [Line("return ", literal_function(context, node, "inner"))]
    is_visible = visibility(context, node)
    if use is Use.RETURN and not gives_nothing:
        value = assignments.returned(context, with_visible_null(node) if context.mixes_visibility else node)
        is_marked = function in ("invisible", "base::invisible", "print") or is_visible is not False
        return [Line("return ", value if is_marked else context.call("invisible", value))]
    if found and found.name == "printed" and isinstance(node, Apply):  # whose value is not wanted here
        return [Line("", library_call(context, context.imported("print"), found, node))]
    value = context.expression(node)
    if use is Use.PRINT and is_visible is not False:
        printer = context.callee("print") if _has_methods(context) else context.imported("print")
        value = call(printer, value) if is_visible else context.call("show", value)
    elif function.partition(".")[0] == "summary":  # which would print, were its value not used
        value = context.call("invisible", value)
    return [Line("", value)]


def _has_methods(context: Context) -> bool:
    return bool(context.is_function("print")) and context.definition("print") is None


def _names_function(context: Context, node: Node) -> bool:
    if not isinstance(node, Name):
        return False
    found = context.function(node.name)
    is_ours = found is not None and callable(found.value) and not context.owner(node.name)
    return bool(context.is_function(node.name)) or (is_ours and not (context.attached or context.has_unknown_variables))


def _return(context: Context, value: Node, use: Use | Target) -> list[Line]:
    if context.on_return is None:
        raise Unported("return() has no port in this place")
    is_idle = context.on_return is Use.NOTHING and functions_in(value) <= {"invisible"}
    lines = [] if is_idle else translate(context, value, context.on_return)
    has_returned = bool(lines) and lines[-1].head == "return " and not lines[-1].depth
    return lines if has_returned or use is Use.RETURN else [*lines, Line("return")]


def _branches(context: Context, node: Node | None, use: Use | Target) -> list[Line]:
    lines: list[Line] = []
    while isinstance(node, Apply) and node.function == "if":
        test, chosen, *rest = (each for _, each in node.arguments)
        lines.append(Line("elif " if lines else "if ", expressions.condition(context, test), ":"))
        lines += suite(context.body(chosen, use))
        node = rest[0] if rest else None
    if node is None and isinstance(use, Target):
        node = Constant(None)
    return lines if node is None else [*lines, Line("else:"), *suite(context.body(node, use))]


def _loop(context: Context, node: Apply) -> list[Line]:
    *parts, body = (each for _, each in node.arguments)
    head, first = Line("while True:"), []
    match parts:
        case [Name(variable), sequence]:
            values = context.expression(sequence)
            if not expressions.holds_r_value(context, sequence):  # Python would take a string letter by letter
                values = context.call("as_r", values)
            head, name = Line(f"for {context.spelt(variable)} in ", values, ":"), context.spelt(variable)
            first = [assigned(name, context.call("copy", ast.Name(name)))] * context.scope.is_changed(variable)
            assignments.note_assigned(context, variable, Constant(None))
        case [test]:
            head = Line("while ", expressions.condition(context, test), ":")
    for target, _ in assignments_in(in_own_scope(body), "<-"):  # on the second pass, they have all changed
        context.assignment_counts[root_of(target)] += 1
    with context.setting(loops=context.loops + 1):
        return [head, *suite([*first, *context.body(body, Use.NOTHING)])]
