"""R evaluates an argument when it is first used, and Python before the call. A call where that shows is left."""

from collections.abc import Iterator, Sequence

from rmodels.language.nodes import Apply, Chain, Name, Node, names_in, walk
from rmodels.porting.context import Context
from rmodels.porting.library import Argument
from rmodels.porting.python import keyword_name, words
from rmodels.porting.rules import DOTS, Unported
from rmodels.porting.scopes import assignments_in, is_function_literal, parameters_and_body, root_of
from rmodels.porting.simplify import LOOPS, parts_of

_PRINTS = words("cat print writeLines str")
_STREAM, _OUTPUT = "<random numbers>", "<output>"


def check_order(context: Context, name: str, definition: Apply, arguments: Sequence[Argument]) -> None:
    """Refuse a call whose arguments draw, print or read what the function changes, unless R takes them first too."""
    parameters, body = parameters_and_body(definition)
    assigned = {root_of(target) for target, _ in assignments_in(walk(body), "<<-")}
    waiting = [
        (each.parameter, effects)
        for each in arguments
        if not is_function_literal(each.node)
        and (effects := _effects(context, each.node) | assigned.intersection(names_in(each.node)))
    ]
    if not waiting:
        return
    defaults = dict(parameters)
    for step, is_certain in _steps(body):
        if isinstance(step, Name):
            parameter = DOTS if step.name == DOTS else keyword_name(step.name)
            while is_certain and waiting and waiting[0][0] == parameter:
                del waiting[0]
            if any(each.parameter == parameter for each in arguments):
                continue
            effects = _effects(context, defaults.pop(step.name, step))
        else:
            effects = _own_effects(context, step)
        if late := [each for each, own in waiting if own & effects]:
            break
    else:
        late = [each for each, own in waiting if own & {_STREAM, _OUTPUT}]
    if late:
        raise Unported(f"R evaluates '{late[0]}' only when {name}() uses it, which would change the result here")


def _steps(node: Node, is_certain: bool = True) -> Iterator[tuple[Node, bool]]:
    """The names and calls in the order that R evaluates them, and whether it surely does. A loop runs at least once."""
    parts, certain = parts_of(node), len(parts_of(node))
    match node:
        case Apply("<-" | "<<-", ((_, target), (_, value))):
            parts = (value,) if isinstance(target, Name) else (value, target)
        case Apply("if" | "switch"):
            certain = 1
        case Chain(_, operators) if operators[0] in ("&&", "||"):
            certain = 1
        case Apply("function" | "missing"):
            certain = 0
        case Apply(function) if function in LOOPS:
            parts = parts[function == "for" :]
    for place, part in enumerate(parts):
        yield from _steps(part, is_certain and place < certain)
    if isinstance(node, Name | Apply):
        yield node, is_certain


def _effects(context: Context, node: Node) -> set[str]:
    return {effect for each in walk(node) for effect in _own_effects(context, each)}


def _own_effects(context: Context, node: Node) -> set[str]:
    """What a call itself changes: the random stream, the output, or variables outside."""
    if not isinstance(node, Apply):
        return set()
    if (name := node.function) == "<<-":
        return {root_of(node.arguments[0][1])}
    if definition := context.definition(name):
        if name not in context.effects:
            context.effects[name] = set()  # while it is being worked out, for a function that calls itself
            context.effects[name] = _effects(context, definition)
        return context.effects[name]
    if name in _PRINTS:
        return {_OUTPUT}
    found = context.known(name) if context.survey.calls["set.seed"] else None
    return {_STREAM} if found and (found.is_random or name == "set.seed") else set()
