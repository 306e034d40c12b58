"""The verbs that make, choose and rename columns."""

import ast
from collections.abc import Sequence

from rmodels.language.deparser import deparse
from rmodels.language.nodes import Constant, Name, Node, Unary, call_node
from rmodels.porting.python import call, literal
from rmodels.porting.rules import Unported
from rmodels.porting.tidyverse import masking
from rmodels.porting.tidyverse.pipeline import Arguments, Pair, Pipeline, helper, mapping, texts, verb, word


def add_columns(chain: Pipeline, pairs: Sequence[Pair], groups: Sequence[str]) -> list[str]:
    """Assign each expression in turn, and give the columns' names. A bare name is a column already."""
    names = []
    for key, node in pairs:
        name = key or (node.name if isinstance(node, Name) else deparse(node))
        if several := masking.across(chain, node):
            if key:
                raise Unported("across() has no port under a name of its own")
            chain.pipe("assign_all", several, **({"by": texts(groups)} if groups else {}))
        elif node == Constant(None):
            chain.step("drop", columns=texts([name]), errors=literal("ignore"))
            chain.made.discard(name)
        elif key or not isinstance(node, Name):
            chain.assign({name: masking.column(chain, node, groups)})
        names.append(name)
    return names


def named_columns(chain: Pipeline, arguments: Arguments, groups: Sequence[str] = ()) -> list[str]:
    """As `add_columns`, where the names must be known."""
    pairs = arguments.dots()
    if any(getattr(node, "function", "") in ("across", "pick") or node == Name("...") for _, node in pairs):
        raise Unported(f"{arguments.function}() ports only when its columns are named one by one")
    names = add_columns(chain, pairs, groups)
    chain.made.update(names)
    return names


def keep_columns(chain: Pipeline, names: Sequence[str]) -> None:
    chain.index("loc", ast.Tuple([ast.Slice(), texts([name for name in chain.groups if name not in names] + [*names])]))
    chain.made = {*names, *chain.groups}


def _place(chain: Pipeline, arguments: Arguments) -> dict[str, ast.expr]:
    given = {side: arguments.take(f".{side}") for side in ("before", "after")}
    return {side: masking.selection(chain, [node]) for side, node in given.items() if node}


@verb("mutate mutate_if mutate_at mutate_all")
def _mutate(chain: Pipeline, arguments: Arguments) -> None:
    masking.scoped(arguments)
    groups, place = masking.groups_for(chain, arguments), _place(chain, arguments)
    if place:
        chain.pipe("relocated", texts(named_columns(chain, arguments, groups)), **place)
    else:
        add_columns(chain, arguments.dots(), groups)


@verb("transmute")
def _transmute(chain: Pipeline, arguments: Arguments) -> None:
    keep_columns(chain, list(dict.fromkeys(named_columns(chain, arguments, chain.groups))))


def _renamed(chain: Pipeline, pairs: Sequence[Pair]) -> None:
    new: dict[str, str] = {word(node): key for key, node in pairs if key}
    if new:
        names = mapping({old: literal(name) for old, name in new.items()})
        chain.step("rename", columns=names, errors=literal("raise"))
        chain.groups = [new.get(name, name) for name in chain.groups]
        chain.made = chain.made.difference(new).union(new.values())


@verb("rename")
def _rename(chain: Pipeline, arguments: Arguments) -> None:
    pairs = arguments.dots()
    if not all(key for key, _ in pairs):
        raise Unported("rename() ports only as new = old")
    _renamed(chain, pairs)


def _dropped(chain: Pipeline, nodes: Sequence[Node]) -> list[str] | None:
    negated = [node.operand for node in nodes if isinstance(node, Unary) and node.operator == "-"]
    return masking.plain_names(chain, negated) if len(negated) == len(nodes) else None


@verb("dplyr::select")
def _select(chain: Pipeline, arguments: Arguments) -> None:
    pairs = arguments.dots()
    nodes = [node for _, node in pairs]
    if (names := masking.plain_names(chain, nodes)) is not None:
        keep_columns(chain, names)
    elif (names := _dropped(chain, nodes)) is not None:
        chain.step("drop", columns=texts([name for name in names if name not in chain.groups]))
        chain.made.difference_update(names)
    else:
        keep = {"keep": texts(chain.groups)} if chain.groups else {}
        chosen = call(helper(chain.context, "columns"), masking.selection(chain, nodes), **keep)
        chain.index("loc", ast.Tuple([ast.Slice(), chosen]))
        chain.made = set()
    _renamed(chain, pairs)


@verb("select_if")
def _select_if(chain: Pipeline, arguments: Arguments) -> None:
    _select(chain, Arguments("select", [(None, call_node("where", arguments.need(".predicate")))]))


@verb("relocate")
def _relocate(chain: Pipeline, arguments: Arguments) -> None:
    chain.pipe("relocated", masking.selection(chain, arguments.unnamed()), **_place(chain, arguments))


def _options(chain: Pipeline, arguments: Arguments, names: str) -> dict[str, ast.expr]:
    given = {name: arguments.take(name) for name in names.split()}
    if getattr(given.get("names_to"), "function", "") == "c" or given.get("names_to") == Constant(".value"):
        raise Unported("pivot_longer() ports only with one column of names")
    return {name: chain.context.expression(node) for name, node in given.items() if node}


@verb("pivot_longer")
def _pivot_longer(chain: Pipeline, arguments: Arguments) -> None:
    options = _options(chain, arguments, "names_to values_to names_prefix values_drop_na")
    if not all(isinstance(value, ast.Constant) for value in options.values()):
        raise Unported("pivot_longer() ports only when its options are written out")
    chain.pipe("longer", masking.selection(chain, [arguments.need("cols")]), **options)
    chain.is_tibble, chain.made = True, set()


@verb("gather")
def _gather(chain: Pipeline, arguments: Arguments) -> None:
    key, value = (word(arguments.take(name, by_position=True) or Name(name)) for name in ("key", "value"))
    options = {"values_drop_na": literal(True)} if arguments.flag("na.rm") else {}
    chosen = masking.selection(chain, arguments.unnamed() or [call_node("everything")])
    chain.pipe("longer", chosen, literal(key), literal(value), by_column=literal(True), **options)
    chain.made = {key, value}
    if arguments.flag("factor_key"):
        add_columns(chain, [(key, call_node("forcats::fct_inorder", Name(key)))], [])


@verb("pivot_wider")
def _pivot_wider(chain: Pipeline, arguments: Arguments) -> None:
    given = {name: arguments.take(name) for name in ("id_cols", "names_from", "values_from")}
    options = {name: masking.selection(chain, [node]) for name, node in given.items() if node}
    chain.pipe("wider", **options, **_options(chain, arguments, "names_prefix names_sep values_fill"))
    gone = masking.plain_names(chain, [given["names_from"] or Name("name")]) or []
    chain.is_tibble, chain.made, chain.groups = True, set(), [name for name in chain.groups if name not in gone]


@verb("spread")
def _spread(chain: Pipeline, arguments: Arguments) -> None:
    key, value = word(arguments.need("key")), word(arguments.need("value"))
    chain.pipe("wider", texts([key]), texts([value]), sort=literal(True))
    chain.made, chain.groups = set(), [name for name in chain.groups if name != key]
