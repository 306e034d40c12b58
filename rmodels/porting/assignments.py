"""Assignment. R copies a value whenever it is given a second name, and a port does so only where that could show."""

import ast

from rmodels.language.nodes import Apply, Constant, Name, Node, call_node, names_in
from rmodels.porting import expressions, functions
from rmodels.porting.context import Context, Target
from rmodels.porting.library import rule_for
from rmodels.porting.python import Line, assigned, keyword_name, literal
from rmodels.porting.rules import Unported
from rmodels.porting.scopes import is_function_literal, root_of
from rmodels.porting.simplify import parts_of, unwrapped


def assignment(context: Context, target: Target, value: Node) -> list[Line]:
    name, node = root_of(target.node), target.node
    if not name:
        raise Unported("invalid left-hand side of an assignment")
    if not isinstance(node, Name):
        lines = _own_copy(context, name)
        lines += _into(context, node, context.expression(value))
    elif is_function_literal(value):
        lines = functions.definition(context, context.spelt(name), value, name)
    else:
        ported = context.expression(value)
        needs_copy = _shares_with_changed(context, value) or (
            context.scope.is_changed(name) and not _is_new(context, unwrapped(value))
        )
        lines = [assigned(context.spelt(name), context.call("copy", ported) if needs_copy else ported)]
    note_assigned(context, name, value if isinstance(node, Name) else None)
    return lines


def note_assigned(context: Context, name: str, value: Node | None = None) -> None:
    (context.scope.owner(name) or context.script).bound.add(name)
    context.assignment_counts[name] += 1
    match value:
        case Apply("update", ((_, Name(old)), *changes)) if old in context.fits:
            made = context.fits[old][0]
            value = Apply(made.function, (*made.arguments, *(pair for pair in changes if pair[0] == "data")))
    if isinstance(value, Apply):
        context.fits[name] = value, {each: context.assignment_counts[each] for each in names_in(value)}
    elif value is not None:
        context.fits.pop(name, None)


def _own_copy(context: Context, name: str) -> list[Line]:
    """What R finds outside the script, such as a data set or an attached column, becomes a variable when changed."""
    found = context.variable(name)
    return (
        []
        if ast.unparse(found) == context.spelt(name)
        else [assigned(context.spelt(name), context.call("copy", found))]
    )


def _is_new(context: Context, node: Node) -> bool:
    """Whether the value is surely one of R's that no other name has."""
    is_shared = isinstance(node, Name) or (isinstance(node, Apply) and node.function in ("$", "[["))
    return not is_shared and expressions.is_r_value(context, node)


def _shares_with_changed(context: Context, node: Node) -> bool:
    """Whether the value may be, or be part of, a variable that is assigned into."""
    match node := unwrapped(node):
        case Name(name):
            return context.scope.is_changed(name)
        case Apply("$" | "[[", ((_, whole), *_)):
            return _shares_with_changed(context, whole)
        case Apply(function) if rule_for(function, context.packages).name == "<verb>":
            return False
        case Apply(function) if function != "[" and not context.function(function):  # it may give an argument back
            return any(_shares_with_changed(context, each) for each in parts_of(node))
    return False


def returned(context: Context, node: Node) -> ast.expr:
    """A function's value, which must not be a variable from outside that will change."""
    value, name = context.expression(node), root_of(unwrapped(node))
    is_outside = name not in context.scope.values and not _is_new(context, unwrapped(node))
    return context.call("copy", value) if is_outside and context.scope.is_changed(name) else value


def _is_place(node: Node) -> bool:
    """Whether Python's form of this gives the very value that the variable holds, and no copy."""
    return isinstance(node, Name) or (
        isinstance(node, Apply) and node.function in ("$", "[[") and _is_place(parts_of(node)[0])
    )


def _setter(context: Context, node: Node) -> str | None:
    """The attribute of `at(x)` that stands for `names(x)` and its kin."""
    match node:
        case Apply(function, ((_, whole),)) if _is_place(whole) and not context.owner(f"{function}<-"):
            return keyword_name(function) if context.known(f"{function}<-") else None
    return None


def _part_that_may_be_new(context: Context, node: Node) -> ast.expr | None:
    """In `d$grade[i] <- "pass"`, R makes the column if it is not there."""
    match node:
        case Apply("$", ((_, whole), (_, Name(field)))) if (whole, field) not in context.fields:
            return context.call("at_part", context.expression(whole), literal(field))
        case Apply("[[", ((_, whole), (None, index))):
            return context.call("at_part", context.expression(whole), context.expression(index))
    return None


def _into(context: Context, target: Node, value: ast.expr) -> list[Line]:
    if isinstance(target, Name):
        return [assigned(context.spelt(target.name), value)]
    assert isinstance(target, Apply)
    whole = target.arguments[0][1]
    if attribute := _setter(context, target):
        return [assigned(ast.Attribute(context.call("at", context.expression(whole)), attribute), value)]
    if target.function not in ("$", "[", "[["):
        setting = Apply(f"{target.function}<-", (*target.arguments, ("value", Constant(None))))
        changed = context.expression(setting)
        assert isinstance(changed, ast.Call)
        changed.keywords[-1].value = value
        return _into(context, whole, changed)
    if _is_place(whole) and (part := _part_that_may_be_new(context, whole)):
        if isinstance(field := target.arguments[-1][1], Name) and target.function == "$":
            target = call_node("[[", whole, Constant(field.name))
        return [assigned(expressions.subscript(context, target, part, wrapped=True), value)]
    if _is_place(whole):
        return [assigned(context.expression(target), value)]
    if target.function != "$" and (attribute := _setter(context, whole)):
        part = ast.Attribute(context.call("at", context.expression(parts_of(whole)[0])), attribute)
        return [assigned(expressions.subscript(context, target, part, wrapped=True), value)]
    spare = context.spare("part")
    lines = [assigned(spare, context.expression(whole))]
    lines += _into(context, Apply(target.function, ((None, Name(spare)), *target.arguments[1:])), value)
    return lines + _into(context, whole, ast.Name(spare))
