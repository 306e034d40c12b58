"""The verbs that choose and order rows."""

import ast
from collections.abc import Sequence

from rmodels.language.nodes import Apply, Chain, Constant, Name, Node, Unary, call_node, functions_in, joined
from rmodels.porting.python import literal
from rmodels.porting.rules import Unported
from rmodels.porting.tidyverse import masking
from rmodels.porting.tidyverse.columns import keep_columns, named_columns
from rmodels.porting.tidyverse.pipeline import Arguments, Pipeline, texts, verb

_SIZE = call_node("n")


@verb("dplyr::filter")
def _filter(chain: Pipeline, arguments: Arguments) -> None:
    groups, tests = masking.groups_for(chain, arguments), arguments.unnamed()
    if tests:  # all at once, since mean(x) in the second must see the rows that the first drops
        whole = joined("&", tests if len(tests) == 1 else (Unary("(", test) for test in tests))
        chain.index("loc", masking.condition(chain, whole, groups))


def sort(chain: Pipeline, nodes: Sequence[Node]) -> None:
    keys: dict[str, bool] = {}
    spares: list[str] = []
    for node in nodes:
        rises = True
        match node:
            case Apply("desc" | "dplyr::desc", ((_, inner),)) | Unary("-", inner):
                node, rises = inner, False
        if not isinstance(node, Name):
            spares.append(f"sort_key_{len(spares) + 1}")
            chain.assign({spares[-1]: masking.column(chain, node, [])})
            node = Name(spares[-1])
        keys.setdefault(node.name, rises)
    directions = [literal(rises) for rises in keys.values()]
    options = {} if all(keys.values()) else {"ascending": ast.List(directions) if len(keys) > 1 else directions[0]}
    names = texts(list(keys)) if len(keys) != 1 else literal(*keys)
    chain.step("sort_values", names, **options, kind=literal("stable"))
    if spares:
        chain.step("drop", columns=texts(spares))
        chain.made.difference_update(spares)


@verb("arrange")
def _arrange(chain: Pipeline, arguments: Arguments) -> None:
    sort(chain, [*map(Name, chain.groups * arguments.flag(".by_group")), *arguments.unnamed()])


def _rows_at(chain: Pipeline, node: Node, groups: Sequence[str]) -> None:
    match node:
        case Chain((Constant(float(first) | int(first)), Constant(float(last) | int(last))), (":",)):
            pass
        case Constant(float(first) | int(first)):
            last = first
        case _:
            first = last = 0
    if groups or not 1 <= first <= last:
        chain.pipe("rows_at", masking.of_group(chain, node), **({"by": texts(groups)} if groups else {}))
    elif first == 1:
        chain.step("head", literal(int(last)))
    else:
        chain.index("iloc", ast.Slice(literal(int(first) - 1), literal(int(last))))


@verb("slice")
def _slice(chain: Pipeline, arguments: Arguments) -> None:
    nodes = arguments.unnamed()
    _rows_at(chain, nodes[0] if len(nodes) == 1 else call_node("c", *nodes), chain.groups)


def _count(arguments: Arguments) -> Node:
    if share := arguments.take("prop"):
        count: Node = call_node("floor", Chain((Unary("(", share), _SIZE), ("*",)))
    else:
        count = share = arguments.take("n") or Constant(1.0)
    if isinstance(share, Unary) and share.operator == "-":
        raise Unported(f"{arguments.function}() has no port with a negative size")
    return count


@verb("slice_head slice_tail")
def _slice_end(chain: Pipeline, arguments: Arguments) -> None:
    count, end = _count(arguments), arguments.function.removeprefix("slice_")
    if isinstance(count, Constant) and not chain.groups:
        chain.step(end, literal(count.value))
    else:
        _rows_at(chain, call_node(f"utils::{end}", call_node("row_number"), count), chain.groups)


@verb("slice_min slice_max")
def _slice_extreme(chain: Pipeline, arguments: Arguments) -> None:
    key, count = arguments.need("order_by"), _count(arguments)
    key = call_node("desc", key) if arguments.function == "slice_max" else key
    chain.pipe(
        "lowest",
        masking.of_group(chain, key),
        masking.of_group(chain, count) if "n" in functions_in(count) else chain.context.expression(count),
        **({"by": texts(chain.groups)} if chain.groups else {}),
        **({} if arguments.flag("with_ties", True) else {"with_ties": literal(False)}),
    )


@verb("top_n")
def _top_n(chain: Pipeline, arguments: Arguments) -> None:
    count, key = arguments.need("n"), arguments.need("wt")
    if isinstance(count, Unary) and count.operator == "-":
        count = count.operand
    else:
        key = call_node("desc", key)
    chain.index("loc", masking.condition(chain, Chain((call_node("min_rank", key), count), ("<=",)), chain.groups))


@verb("slice_sample sample_n sample_frac")
def _sample(chain: Pipeline, arguments: Arguments) -> None:
    if arguments.function == "slice_sample":
        count = _count(arguments)
    elif arguments.function == "sample_n":
        count = arguments.need("size")
    else:
        share = arguments.take("size", by_position=True) or Constant(1.0)
        count = call_node("round", Chain((Unary("(", share), _SIZE), ("*",)))
    options = {"replace": Constant(True)} if arguments.flag("replace") else {}
    if not options and arguments.function == "slice_sample":
        count = call_node("min", count, _SIZE)
    _rows_at(chain, call_node("base::sample.int", _SIZE, count, **options), chain.groups)


@verb("distinct")
def _distinct(chain: Pipeline, arguments: Arguments) -> None:
    keeps_all, names = arguments.flag(".keep_all"), named_columns(chain, arguments)
    if names and not keeps_all:
        keep_columns(chain, names)
    chain.step("drop_duplicates", *[texts([*dict.fromkeys(chain.groups + names)])] * bool(names and keeps_all))


@verb("drop_na")
def _drop_na(chain: Pipeline, arguments: Arguments) -> None:
    nodes = arguments.unnamed()
    if (names := masking.plain_names(chain, nodes)) is None:
        chain.pipe("complete", masking.selection(chain, nodes))
    else:
        chain.step("dropna", **({"subset": texts(names)} if names else {}))
