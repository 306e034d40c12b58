"""Facts about a whole script, which are gathered before any of it is ported."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rmodels.language.nodes import CALL, EMPTY, Apply, Block, Constant, Name, Node, names_in, walk
from rmodels.porting.library import known
from rmodels.porting.scopes import assignments_in, is_function_literal, root_of
from rmodels.porting.simplify import LOOPS, is_formula, parts_of


class Survey:
    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.fewest_arguments: dict[str, int] = {}
        self.used_values: set[str] = set()
        self.in_formulas: set[str] = set()
        self.tables: set[str] = set()
        """The names that are plainly used as tables somewhere."""
        self.shows_unknown_calls = False
        """Whether the top level calls a function that was taken from a list, or made by another."""

    def take(self, script: Node) -> None:
        nodes = list(walk(script, fields=False))
        for node in nodes:
            if is_formula(node):
                self.in_formulas.update(names_in(node))
            elif isinstance(node, Apply):
                self.calls[node.function] += 1
                if (None, Name("...")) not in node.arguments:
                    given = sum(each != EMPTY for _, each in node.arguments)
                    self.fewest_arguments[node.function] = min(given, self.fewest_arguments.get(node.function, given))
        self.shows_unknown_calls |= _shows_unknown_calls(script)
        self.tables.update(_tables_among(nodes))
        self.used_values.update(_values_used(script))


def _shows_unknown_calls(script: Node) -> bool:
    statements = parts_of(script)
    made = {root_of(target) for target, value in assignments_in(statements, "<-") if not is_function_literal(value)}
    called = (each for each in statements if isinstance(each, Apply) and "opts_chunk" not in root_of(each))
    return any(
        each.function in (CALL, "do.call") or (each.function in made and not known(each.function)) for each in called
    )


def _tables_among(nodes: Iterable[Node]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Apply):
            is_first = node.function in ("$", "attach", "with", "head", "str", "dim", "names", "subset", "na.omit")
            for place, (key, each) in enumerate(node.arguments):
                follows_formula = place == 1 and key is None and is_formula(node.arguments[0][1])
                if isinstance(each, Name) and (key == "data" or follows_formula or (is_first and not place)):
                    yield each.name


def _values_used(node: Node, is_used: bool = False) -> Iterator[str]:
    """The names that are read, and the functions whose value is wanted by more than the top level."""
    if isinstance(node, Name) or (isinstance(node, Constant) and isinstance(node.value, str)):
        yield node.name if isinstance(node, Name) else str(node.value)
    parts = parts_of(node)
    used = [True] * len(parts)
    match node:
        case Block():
            used = [is_used and place == len(parts) - 1 for place in range(len(parts))]
        case Apply("if"):
            used[1:] = [is_used] * (len(parts) - 1)
        case Apply(function) if function in LOOPS:
            used[-1] = False
        case Apply("<-", ((_, Name()), (_, value))):
            parts = (value,)
        case Apply(function) if is_used:
            yield function
    for part, is_wanted in zip(parts, used):
        yield from _values_used(part, is_wanted)
