"""The verbs that group and summarise."""

import ast

from rmodels.language.deparser import deparse
from rmodels.language.nodes import Constant, Name, Node, call_node
from rmodels.porting.python import literal
from rmodels.porting.rules import Unported
from rmodels.porting.tidyverse import masking
from rmodels.porting.tidyverse.columns import named_columns
from rmodels.porting.tidyverse.pipeline import Arguments, Pipeline, keywords, mapping, texts, verb, word
from rmodels.porting.tidyverse.rows import sort


@verb("group_by")
def _group_by(chain: Pipeline, arguments: Arguments) -> None:
    kept = chain.groups * arguments.flag(".add")
    chain.groups = list(dict.fromkeys(kept + named_columns(chain, arguments)))
    chain.is_tibble = True


@verb("ungroup")
def _ungroup(chain: Pipeline, arguments: Arguments) -> None:
    if isinstance(start := chain.value, ast.Call) and isinstance(start.func, ast.Name):  # any groups will do
        start.keywords = keywords({"groups": literal(None)})
    chain.groups = []


@verb("summarise summarize summarise_if summarize_if summarise_at summarize_at summarise_all summarize_all")
def _summarise(chain: Pipeline, arguments: Arguments) -> None:
    masking.scoped(arguments)
    groups, left = masking.groups_for(chain, arguments), word(arguments.take(".groups") or Constant("drop_last"))
    if left not in ("drop_last", "drop", "keep"):
        raise Unported(f"summarise() has no port with .groups = '{left}'")
    ordered: list[ast.expr] = []
    named: dict[str, ast.expr] = {}
    made = set(groups)
    for key, node in arguments.dots():
        if several := masking.across(chain, node):
            ordered += [mapping(named)] * bool(named) + [several]
            named = {}
        else:
            name = key or deparse(node)
            if name in named:
                ordered, named = [*ordered, mapping(named)], {}
            named[name] = masking.of_group(chain, node)
            chain.made.add(name)
            made.add(name)
    options = {} if groups is chain.groups else {"_sort": literal(False)}
    chain.pipe("summarise", texts(groups), *ordered, **options).keywords += keywords(named)
    chain.groups = {"drop_last": chain.groups[:-1], "drop": [], "keep": chain.groups}[left]
    chain.made = made


def _counting(chain: Pipeline, arguments: Arguments) -> tuple[list[str], str, Node, bool]:
    """The keys, the new column's name, what it holds, and whether to sort by it."""
    sorts, name, weight = arguments.flag("sort"), arguments.take("name"), arguments.take("wt")
    keys = list(dict.fromkeys(chain.groups + named_columns(chain, arguments)))
    total = call_node("n") if weight is None else call_node("sum", weight, **{"na.rm": Constant(True)})
    return keys, word(name) if name else "nn" if "n" in keys else "n", total, sorts


@verb("count tally")
def _count(chain: Pipeline, arguments: Arguments) -> None:
    keys, name, total, sorts = _counting(chain, arguments)
    chain.pipe("summarise", texts(keys)).keywords += keywords({name: masking.of_group(chain, total)})
    chain.made = {*keys, name}
    if arguments.function == "tally":
        chain.groups = chain.groups[:-1]
    if sorts:
        sort(chain, [call_node("desc", Name(name))])


@verb("add_count")
def _add_count(chain: Pipeline, arguments: Arguments) -> None:
    keys, name, total, sorts = _counting(chain, arguments)
    chain.assign({name: masking.column(chain, total, keys)})
    if sorts:
        sort(chain, [call_node("desc", Name(name))])
