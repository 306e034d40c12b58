"""What prints. R shows a value at the top level unless the last thing done to it made it invisible."""

from collections.abc import Iterable, Iterator

from rmodels.language.nodes import CALL, EMPTY, INDEXERS, Apply, Block, Constant, Name, Node, call_node
from rmodels.porting.context import Context
from rmodels.porting.library import rule_for
from rmodels.porting.python import words
from rmodels.porting.scopes import in_own_scope, is_function_literal
from rmodels.porting.simplify import ASSIGNMENTS, LOOPS

NOTHING = Apply("invisible", ())
"""The value of an `if` whose condition fails and that has no `else`."""
_MAY_GIVE_NULL = words("$ [[ attr attributes colnames dim dimnames levels names ncol nrow rownames unlist")
_GRIDS = ("emmeans", "lsmeans", "emtrends", "ref_grid")
_PASSES_ON = ("with", "suppressWarnings", "suppressMessages")


def _ends(node: Node) -> Iterator[Node]:
    """The expressions that may give a statement its value."""
    match node:
        case Block(arguments=arguments):
            yield from _ends(arguments[-1][1]) if arguments else [Constant(None)]
        case Apply("if" | "switch" as function, (_, *branches)):
            yield from (end for _, branch in branches if branch != EMPTY for end in _ends(branch))
            if len(branches) == 1 if function == "if" else all(name for name, _ in branches):
                yield NOTHING
        case Apply("<on exit>", (_, (_, rest))):
            yield from _ends(rest)
        case Apply("return" | "stop"):
            pass
        case _:
            yield node


def _agreed(verdicts: Iterable[bool | None]) -> bool | None:
    found = set(verdicts)
    return found.pop() if len(found) == 1 else None if found else False


def visibility(context: Context, node: Node, seen: tuple[str, ...] = ()) -> bool | None:
    """Whether R would print this value, or None if only a run can tell."""
    return _agreed(each for end in _ends(node) for each in _of_end(context, end, seen))


def _of_end(context: Context, node: Node, seen: tuple[str, ...]) -> list[bool | None]:
    if not isinstance(node, Apply) or node.function in (*INDEXERS, "function", "missing", "match.arg"):
        return [True]
    name = node.function
    if name in ASSIGNMENTS or name in LOOPS:
        return [False]
    if name in seen:
        return []
    definition = node.arguments[0][1] if name == CALL else context.definition(name)
    if definition is not None and is_function_literal(definition):
        return [function_visibility(context, definition, (*seen, name)) if len(seen) < 4 else None]
    if (found := context.known(name)) is None:
        rule = rule_for(name, context.packages)
        return [rule.visible if rule.translate and not context.is_function(name) else None]
    if name in _PASSES_ON and node.arguments:
        return [visibility(context, node.arguments[-1][1], seen)]
    if name == "do.call" and isinstance(called := node.arguments[0][1] if node.arguments else None, Name):
        return _of_end(context, Apply(called.name, ()), seen)
    if found.name == "pairs" and any(context.survey.calls[x] + context.survey.calls[f"emmeans::{x}"] for x in _GRIDS):
        return [None]  # of marginal means it gives their differences, and of a table it draws
    if name in ("options", "par"):  # they show what they are asked, and not what they are told
        return [not any((key and key != "no.readonly") or isinstance(each, Name) for key, each in node.arguments)]
    if name == "palette":
        return [not node.arguments]
    if found.draws and found.rule.visible:  # hist(x, plot = FALSE) is asked for its value
        asks = any(key in ("plot", "plotit") and each in (Constant(False), Name("F")) for key, each in node.arguments)
        return [asks and name in ("hist", "boxplot", "termplot", "emmip")]
    return [False if found.gives_nothing else found.rule.visible]


def function_visibility(context: Context, function: Apply, seen: tuple[str, ...] = ()) -> bool | None:
    body = function.arguments[-1][1]
    returns = (each for each in in_own_scope(body) if isinstance(each, Apply) and each.function == "return")
    values = [body, *(each.arguments[0][1] if each.arguments else Constant(None) for each in returns)]
    return _agreed(verdict for value in values for end in _ends(value) for verdict in _of_end(context, end, seen))


def with_visible_null(node: Node) -> Node:
    """A function's value, in a form that `show` prints if it is NULL. Python's None stands for an invisible one."""
    match node:
        case Constant(None):
            return call_node("base::c")
        case Apply("if", ((_, test), *branches)):
            return call_node("if", test, *(with_visible_null(each) for _, each in branches))
    may_be_null = isinstance(node, Name) or (isinstance(node, Apply) and node.function in _MAY_GIVE_NULL)
    return call_node("base::as.r", node) if may_be_null else node


def is_procedure(context: Context, name: str, function: Apply) -> bool:
    """Whether a function is only ever called for what it does, so that it need return nothing."""
    if not name or name in context.survey.used_values:
        return False
    return function_visibility(context, function, (name,)) is False
