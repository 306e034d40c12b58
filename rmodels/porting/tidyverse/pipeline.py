"""A method chain in the making, and how a function becomes one of its verbs."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from rmodels.language.nodes import EMPTY, Apply, Constant, Name, Node
from rmodels.porting import expressions, library
from rmodels.porting.context import Context
from rmodels.porting.library import Known
from rmodels.porting.python import call, keyword_name, literal
from rmodels.porting.rules import Rule, Unported, add_rule
from rmodels.porting.simplify import unwrapped

Pair = tuple[str | None, Node]
_HELPERS = Rule(module="rmodels.base.tidyverse")
_KEEP_GROUPS = ("head", "tail", "na.omit", "subset", "unique", "[")
_GROUPS = WeakKeyDictionary[Context, dict[Apply, list[str]]]()
"""The groups that each pipeline of a script leaves."""


def helper(context: Context, name: str) -> ast.expr:
    return context.imported(Known(name, None, _HELPERS))


def texts(names: Sequence[str]) -> ast.expr:
    return ast.List([literal(name) for name in names])


def mapping(pairs: Mapping[str, ast.expr]) -> ast.expr:
    return ast.Dict([literal(name) for name in pairs], list(pairs.values()))


def keywords(pairs: Mapping[str, ast.expr]) -> list[ast.keyword]:
    """Columns as keyword arguments, in order, with `**{...}` for a name that Python cannot spell."""
    return [
        ast.keyword(name, value) if keyword_name(name) == name != "self" else ast.keyword(None, mapping({name: value}))
        for name, value in pairs.items()
    ]


def word(node: Node) -> str:
    """A column's name, bare or in quotes."""
    match node:
        case Name(name) | Constant(str(name)):
            return name
    raise Unported("a column's name must be written out here")


class Arguments:
    """A verb's arguments after its table. One that the verb does not take leaves the statement unported."""

    def __init__(self, function: str, pairs: Sequence[Pair]) -> None:
        self.function, self.pairs = function, [pair for pair in pairs if pair[1] != EMPTY]

    def take(self, name: str, by_position: bool = False) -> Node | None:
        names = [key for key, _ in self.pairs]
        wanted = name if name in names or not by_position else None
        return self.pairs.pop(names.index(wanted))[1] if wanted in names else None

    def need(self, name: str) -> Node:
        if (node := self.take(name, by_position=True)) is None:
            raise Unported(f"{self.function}() needs its argument '{name}'")
        return node

    def flag(self, name: str, default: bool = False) -> bool:
        match self.take(name):
            case None:
                return default
            case Constant(bool(value)):
                return value
            case Name("T" | "F" as letter):
                return letter == "T"
        raise Unported(f"{self.function}() ports only when '{name}' is TRUE or FALSE")

    def dots(self) -> list[Pair]:
        """All that is left, but for options, which begin with a dot."""
        options = (".by", ".keep", ".before", ".after", ".drop", ".preserve", ".locale", ".groups")
        taken = [pair for pair in self.pairs if pair[0] not in options]
        self.pairs = [pair for pair in self.pairs if pair[0] in options]
        return taken

    def unnamed(self) -> list[Node]:
        taken = [node for name, node in self.pairs if not name]
        self.pairs = [pair for pair in self.pairs if pair[0]]
        return taken


@dataclass
class Pipeline:
    context: Context
    value: ast.expr
    groups: list[str]
    made: set[str] = field(default_factory=set)
    """Names that are surely columns."""
    is_tibble: bool | None = None
    """None while it is whatever it began as."""

    def step(self, method: str, /, *positional: ast.expr, **named: ast.expr) -> ast.Call:
        self.value = made = call(ast.Attribute(self.value, method), *positional, **named)
        return made

    def pipe(self, name: str, /, *positional: ast.expr, **named: ast.expr) -> ast.Call:
        return self.step("pipe", helper(self.context, name), *positional, **named)

    def index(self, indexer: str, key: ast.expr) -> None:
        self.value = ast.Subscript(ast.Attribute(self.value, indexer), key)

    def assign(self, columns: Mapping[str, ast.expr]) -> None:
        last = self.value
        follows = isinstance(last, ast.Call) and getattr(last.func, "attr", "") == "assign"
        step = last if isinstance(last, ast.Call) and follows and self.made.isdisjoint(columns) else self.step("assign")
        step.keywords += keywords(columns)
        self.made.update(columns)

    def ended(self) -> ast.expr:
        options = {"groups": texts(self.groups)} if self.groups else {}
        if self.is_tibble is not None and not self.groups:
            options["tibble"] = literal(self.is_tibble)
        return self.pipe("to_r", **options)


Verb = Callable[[Pipeline, Arguments], None]
_VERBS: dict[str, Verb] = {}


def verb(names: str) -> Callable[[Verb], Verb]:
    def register(function: Verb) -> Verb:
        for name in names.split():
            _VERBS[name.rpartition("::")[2]] = function
            add_rule(
                (name, f"dplyr::{name.rpartition('::')[2]}"), Rule(name="<verb>", translate=_translate)
            )  # the name keeps MASS's select out of it
        return function

    return register


def is_verb(context: Context, node: Node) -> bool:
    if not isinstance(node, Apply) or context.is_function(node.function):
        return False
    return library.rule_for(node.function, context.packages).translate is _translate


def split(node: Apply) -> tuple[Node, Arguments]:
    """A call's table, and its other arguments."""
    name = node.function.rpartition("::")[2]
    arguments = Arguments(name, node.arguments)
    first = "x" if name.endswith("_join") else "data" if name.startswith(("pivot", "gather", "spread")) else ".data"
    return arguments.need(first), arguments


def _groups_of(context: Context, node: Node, depth: int = 0) -> list[str]:
    """The groups that a table should have. The port checks them when it runs."""
    if isinstance(node, Name) and node.name in context.fits and depth < 9:
        return _groups_of(context, context.fits[node.name][0], depth + 1)
    if isinstance(node, Apply) and node.function in _KEEP_GROUPS and node.arguments:
        return _groups_of(context, node.arguments[0][1], depth)
    return _GROUPS.get(context, {}).get(node, []) if isinstance(node, Apply) else []


def pipeline(context: Context, node: Node) -> Pipeline:
    """The chain that gives this table in pandas."""
    node = unwrapped(node)
    if not (isinstance(node, Apply) and is_verb(context, node)):
        value, groups = expressions.table(context, node), _groups_of(context, node)
        start = call(helper(context, "as_pandas"), value, **({"groups": texts(groups)} if groups else {}))
        return Pipeline(context, start, groups)
    table, arguments = split(node)
    chain = pipeline(context, table)
    _VERBS[arguments.function](chain, arguments)
    if arguments.pairs:
        name = arguments.pairs[0][0]
        raise Unported(
            f"{arguments.function}() has no port with {f'its argument {name!r}' if name else 'so many arguments'}"
        )
    _GROUPS.setdefault(context, {})[node] = chain.groups
    return chain


def _translate(context: Context, node: Apply) -> ast.expr:
    return pipeline(context, node).ended()
