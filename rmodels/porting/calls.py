"""Calls: which function is meant, R's matching of its arguments, and the form that each argument takes."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from keyword import iskeyword

from rmodels.errors import RModelsError
from rmodels.language.deparser import deparse
from rmodels.language.nodes import (
    CALL,
    EMPTY,
    INDEXERS,
    Apply,
    Constant,
    Name,
    Node,
    call_node,
    functions_in,
    names_in,
    walk,
)
from rmodels.language.parser import parse
from rmodels.language.spelling import spell_source, with_r_spelling
from rmodels.porting import functions, library
from rmodels.porting.context import Context
from rmodels.porting.laziness import check_order
from rmodels.porting.library import Argument, Known, Signature
from rmodels.porting.python import keyword_name, literal
from rmodels.porting.rules import DOTS, IN_MODEL_FRAME, TAKES_FUNCTION, Unported
from rmodels.porting.scopes import is_function_literal, parameters_and_body
from rmodels.porting.simplify import is_formula, unwrapped

_ANYTHING = Signature((), (), True, True)
_LABELLED = ("plot", "hist", "matplot")
_TABLES = ("data", "newdata", "what")


def translate(context: Context, node: Apply) -> ast.expr:
    name, given = node.function, node.arguments
    if name == CALL:
        function = given[0][1]
        callee = context.callee(function.name) if isinstance(function, Name) else context.expression(function)
        return _other_call(context, callee, Apply(CALL, given[1:]))
    rule = library.rule_for(name, context.packages)
    if rule.translate and not context.is_function(name):
        return rule.translate(context, node)
    callee, definition = context.callee(name), context.definition(name)
    if definition:
        return _users_call(context, callee, definition, node)
    found = context.known(name)
    return library_call(context, callee, found, node) if found else _other_call(context, callee, node)


def _signature_of(definition: Apply) -> Signature:
    names = [name if name == DOTS else keyword_name(name) for name, _ in parameters_and_body(definition)[0]]
    place = names.index(DOTS) if DOTS in names else len(names)
    return Signature(tuple(names[:place]), tuple(names[place + 1 :]), DOTS in names, DOTS in names)


def _other_call(context: Context, callee: ast.expr, node: Apply) -> ast.expr:
    """A call of a function about which nothing is known."""
    arguments = _matched(_ANYTHING, node)
    return _assembled(context, callee, _ANYTHING, arguments, _values(context, arguments))


def _values(context: Context, arguments: Sequence[Argument]) -> list[ast.expr | None]:
    return [None if each.node == Name(DOTS) else context.expression(each.node) for each in arguments]


def _users_call(context: Context, callee: ast.expr, definition: Apply, node: Apply) -> ast.expr:
    parameters, body = parameters_and_body(definition)
    signature, inner = _signature_of(definition), [each for each in walk(body) if isinstance(each, Apply)]
    arguments = _matched(signature, node)
    check_order(context, node.function, definition, arguments)
    values, called = _values(context, arguments), {each.function for each in inner}
    for place, (argument, value) in enumerate(zip(arguments, values)):
        if value and "argument.text" in called:
            _keep_spelling(context, argument.node, value)
        elif value and "function" in called and context.scope.is_changed(getattr(argument.node, "name", "")):
            values[place] = context.call("copy", value)  # a closure may keep it
    receivers = (each.function for each in inner if (None, Name(DOTS)) in each.arguments)
    gives_names = any(library.rule_for(name, context.packages).gives_names for name in receivers)
    is_filled = {each.parameter for each in arguments}.issuperset(signature.leading)
    result = _assembled(context, callee, signature, arguments, values, gives_names, is_filled)
    spelt = {keyword_name(name): context.spelt(name) for name, _ in parameters}
    for keyword in result.keywords:
        keyword.arg = keyword.arg and spelt.get(keyword.arg, keyword.arg)
    return result


def _matched(signature: Signature, node: Apply) -> list[Argument]:
    """The arguments, less those left empty. What `...` holds is not known, so it takes no position."""
    given = [pair for pair in node.arguments if pair[1] != Name(DOTS)]
    arguments = [each for each in library.matched(signature, given, node.function) if each.node != EMPTY]
    for place, (_, each) in enumerate(node.arguments):
        if each == Name(DOTS):
            arguments.insert(place, Argument(DOTS, None, each))
    return arguments


def library_call(context: Context, callee: ast.expr, found: Known, node: Apply) -> ast.expr:
    if found.name == "update":
        node = _with_current_data(context, node)
    if found.name == "aggregate":
        node = _with_data_in_second_place(node)
    node = Apply(node.function, tuple(pair for pair in node.arguments if pair[0] not in found.rule.ignored))
    arguments = _matched(found.signature, node)
    is_shown = (found.records_call and not found.draws) or found.name == "update"
    prints_call = is_shown and (found.home.startswith("rmodels.models") or found.name == "update")
    with context.setting(keeps_truths=prints_call):
        values = [_argument(context, found, each, arguments) for each in arguments]
    has_labels = found.name in _LABELLED and not {"xlab", "ylab"} <= {each.name for each in arguments}
    has_labels = has_labels and not (arguments and _is_fit(context, arguments[0].node))
    for place, (argument, value) in enumerate(zip(arguments, values)):
        is_label = not argument.name and ((has_labels and place < 2) or _is_named_after(found, argument.node))
        if value and (is_shown or is_label):
            _keep_spelling(context, argument.node, value)
    return _assembled(context, callee, found.signature, arguments, values, found.rule.gives_names, found.takes_named)


def _with_data_in_second_place(node: Apply) -> Apply:
    """In `aggregate(y ~ g, data = d, mean)`, R's method for formulas has `data` where the default has `by`."""
    tables = [(None, each) for name, each in node.arguments if name == "data"]
    first, *others = [pair for pair in node.arguments if pair[0] != "data"] or [(None, EMPTY)]
    is_shifted = tables and first[0] in (None, "x", "formula") and any(name is None for name, _ in others)
    return Apply(node.function, ((None, first[1]), *tables, *others)) if is_shifted else node


def _is_fit(context: Context, node: Node) -> bool:
    made = context.fits.get(node.name) if isinstance(node, Name) else None
    found = made and context.known(made[0].function)
    return bool(found and found.records_call and found.home.startswith("rmodels.models"))


def _is_named_after(found: Known, node: Node) -> bool:
    """Whether the function names a column or a margin after this argument's text."""
    return found.name == "data_frame" or (found.name in ("cbind", "rbind", "table") and isinstance(node, Name))


def _argument(context: Context, found: Known, argument: Argument, every: Sequence[Argument]) -> ast.expr | None:
    rule, node = found.rule, argument.node
    parameter = keyword_name(argument.name) if argument.parameter == DOTS and argument.name else argument.parameter
    has_formula = any(is_formula(each.node) for each in every)
    if node == Name(DOTS):
        return None
    if is_formula(unwrapped(node)) and (not found.takes_named or found.name == "aggregate"):
        return r_text(context, unwrapped(node))
    if argument.parameter in rule.text:
        return literal(deparse(node)) if found.name == "expression" else r_text(context, node, is_checked=False)
    if argument.parameter in rule.delayed:
        return functions.delayed(context, node, found.name)
    if parameter in rule.words and isinstance(node, Name) and not context.owner(node.name):
        return literal(node.name)
    if argument.parameter in rule.in_data:
        return _in_data(context, found, argument)
    if (
        _is_in_model_frame(found, parameter, has_formula)
        and not isinstance(node, Constant)
        and _can_be_text(context, node)
    ):
        return r_text(context, node)
    if isinstance(node, Name) and parameter in _TABLES and found.name != "do_call":
        context.load(node.name)
    elif isinstance(node, Name) and parameter in TAKES_FUNCTION and context.known(node.name):
        return context.variable(node.name, wants_function=True)
    elif is_function_literal(node):
        return functions.literal_function(context, node, argument.name)
    table = next((each.node for each in every[1:] if each.name in (None, "data")), None)
    if found.draws and has_formula and table and node != table and _names_columns(context, node):
        return context.expression(call_node("base::with", table, node))  # as in plot(y ~ x, d, col = g)
    return context.expression(node)


def _is_in_model_frame(found: Known, parameter: str, has_formula: bool) -> bool:
    if found.draws or found.takes_named:
        return parameter == "subset" and has_formula
    takes_formula = has_formula or found.name == "update" or "formula" in found.signature.leading
    return parameter in IN_MODEL_FRAME and takes_formula and not found.home.startswith("rmodels.comparisons")


def _names_columns(context: Context, node: Node) -> bool:
    is_label = isinstance(node, Apply) and node.function in ("expression", "bquote")
    return not is_label and any(not context.owner(name) for name in functions.possible_columns(context, node))


def _in_data(context: Context, found: Known, argument: Argument) -> ast.expr:
    node = argument.node
    if found.name == "curve":
        is_function = isinstance(node, Name) and node.name != "x"
        return context.expression(node if is_function else Apply("function", (("x", EMPTY), (None, node))))
    if argument.parameter == DOTS and not argument.name:
        raise Unported(f"{found.name}() ports only when each of its statements assigns to a column")
    if node == Constant(None):
        return literal(None)
    is_text = found.name != "with_" and _can_be_text(context, node)
    return r_text(context, node) if is_text else functions.of_columns(context, node)


def _can_be_text(context: Context, node: Node) -> bool:
    called = functions_in(node).difference(INDEXERS)
    return all(library.is_known_to_formulas(name) and not context.is_function(name) for name in called)


def r_text(context: Context, node: Node, is_checked: bool = True) -> ast.expr:
    """An expression that stays R text, with all that it will look for made ready."""
    text = deparse(node)
    for name in sorted(functions_in(node).difference(INDEXERS)) if is_checked else ():
        if not library.is_known_to_formulas(name):
            if not isinstance(callee := context.callee(name), ast.Name):
                raise Unported(f"a variable hides {name}(), which this formula calls: give it another name")
            context.needed.add(callee.id)
    try:
        parse(text)
    except RModelsError:
        raise Unported("a formula cannot hold statements or define functions") from None
    for each in walk(node):
        match each:
            case Apply("$" | "[" | "[[", ((_, Name(name)), *_)):
                context.load(name)
    for name in (*names_in(node, fields=False), *functions_in(node)):
        if context.spellings.get(name, name) not in (name, name.replace(".", "_")):
            context.r_spelling[context.spellings[name]] = name
    return literal(text)


def _keep_spelling(context: Context, node: Node, value: ast.expr) -> None:
    """Note how R spelt an argument that output may show, where that cannot be told from the Python."""
    if isinstance(value, ast.Constant):
        return
    for name in names_in(node, fields=False):
        if context.spellings.get(name, name) != name:
            context.r_spelling[context.spellings[name]] = name
    with suppress(RModelsError, SyntaxError):
        source = ast.parse(ast.unparse(value), mode="eval").body
        key = ast.unparse(source)
        if deparse(spell_source(with_r_spelling(source, context.r_spelling))) != deparse(node):
            context.r_spelling.setdefault(key, deparse(node))


def _with_current_data(context: Context, node: Apply) -> Apply:
    """R's `update` looks its data up again, and ours does not, so a table that has changed since is passed."""
    match node.arguments:
        case ((_, Name(fit)), *changes) if fit in context.fits:
            made, counts = context.fits[fit]
        case _:
            return node
    found = context.known(made.function)
    if found is None:
        return node
    arguments = {each.parameter: each.node for each in _matched(found.signature, made)}
    table, given = arguments.pop("data", None), {name for name, _ in changes}

    def has_changed(part: Node) -> bool:
        return any(context.assignment_counts[name] != counts[name] for name in names_in(part) if name != fit)

    kept = [each for name, each in arguments.items() if name not in given and (table is None or not is_formula(each))]
    if any(map(has_changed, kept)):
        formula = next(iter(arguments.values()))
        if any(name is None for name, _ in changes) or [each for each in kept if has_changed(each)] != [formula]:
            raise Unported(f"variables of {fit} have changed since it was fitted, so write its call out in full")
        return Apply(node.function, (node.arguments[0], (None, formula), *changes))
    if table is not None and "data" not in given and has_changed(table):
        return Apply(node.function, (*node.arguments, ("data", table)))
    return node


def _passes_as_keyword(name: str, takes_named: bool) -> bool:
    return keyword_name(name) == name or (takes_named and iskeyword(name))


def _assembled(
    context: Context,
    callee: ast.expr,
    signature: Signature,
    arguments: Sequence[Argument],
    values: Sequence[ast.expr | None],
    gives_names: bool = False,
    takes_named: bool = False,
) -> ast.Call:
    """A Python call. An argument keeps its position where Python can give it one, and else gets its full name."""
    result = ast.Call(callee, [], [])
    pairs = list(zip(arguments, values))
    has_more = any(each.parameter == DOTS and not each.name for each in arguments)
    if has_more:  # then the leading parameters come first, by position
        order = {name: place for place, name in enumerate(signature.leading)}
        pairs.sort(key=lambda pair: order.get(pair[0].parameter, len(order)))
    # Names in a result keep their order, so all up to the last that cannot be a keyword go by position.
    loose = [each for each, _ in pairs if each.parameter == DOTS]
    odd = [place for place, each in enumerate(loose) if not each.name]
    odd += [place for place, each in enumerate(loose) if each.name in [other.name for other in loose[:place][-50:]]]
    by_position = max(odd, default=-1) + 1 if gives_names and takes_named else 0
    for argument, value in pairs:
        is_next = signature.leading[len(result.args) :][:1] == (argument.parameter,)
        by_position -= argument.parameter == DOTS
        if value is None:
            result.args.append(ast.Starred(ast.Name(context.spelt("*args"))))
            result.keywords.append(ast.keyword(None, ast.Name(context.spelt("**options"))))
        elif is_next and (has_more or (not argument.name and not result.keywords)):
            result.args.append(value)
        elif argument.parameter != DOTS:
            result.keywords.append(ast.keyword(argument.parameter, value))
        elif not argument.name:
            result.args.append(value)
        elif by_position >= 0:
            result.args.append(context.call("named", literal(argument.name), value))
        elif gives_names and not _passes_as_keyword(argument.name, takes_named):
            last = result.keywords[-1] if result.keywords else None
            if last is None or last.arg or not isinstance(last.value, ast.Dict):
                result.keywords.append(last := ast.keyword(None, ast.Dict([], [])))
            assert isinstance(last.value, ast.Dict)
            last.value.keys.append(literal(argument.name))
            last.value.values.append(value)
        else:
            result.keywords.append(ast.keyword(keyword_name(argument.name), value))
    result.keywords.sort(key=lambda keyword: isinstance(keyword.value, ast.Name) and keyword.arg is None)
    return result
