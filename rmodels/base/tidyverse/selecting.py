"""Columns chosen by R text, such as "a:c, -b, starts_with('x')"."""

import re
from collections.abc import Callable, Sequence
from functools import reduce

from rmodels.base.tidyverse.tables import Table, vector_of
from rmodels.errors import DataError, RModelsError, suggestion
from rmodels.evaluation.evaluate import evaluate_r
from rmodels.language.nodes import Apply, Chain, Name, Node, Unary
from rmodels.language.parser import parse
from rmodels.values.calling import as_function
from rmodels.values.conversion import as_vector
from rmodels.values.rvector import RVector, r_list

Selection = str | Sequence[str]
"""R text, or a list of names."""
PATTERNS = {"starts_with": "^{}", "ends_with": "{}$", "contains": "{}", "matches": "{}"}


def _value(node: Node) -> RVector:
    return as_vector(evaluate_r(node, r_list([])))


def _named(value: RVector, names: list[str]) -> list[str]:
    chosen = value.tolist()
    if value.is_numeric and all(1 <= abs(at) <= len(names) for at in chosen):
        listed = [names[abs(int(at)) - 1] for at in chosen]
        return _without(names, listed) if chosen and max(chosen) < 0 else listed
    if absent := _without(chosen, names):
        raise DataError(f"column `{absent[0]}` doesn't exist{suggestion(str(absent[0]), names)}")
    return chosen


def _without(names: Sequence[str], others: Sequence[str]) -> list[str]:
    return [name for name in names if name not in others]


def _chosen(node: Node, table: Table) -> list[str]:
    names = list(table.columns)
    match node:
        case Name(name) if name in names:
            return [name]
        case Unary("(", inner):
            return _chosen(inner, table)
        case Unary("-" | "!", inner):
            return _without(names, _chosen(inner, table))
        case Chain((Unary("-", first), Unary("-", last)), (":",)):
            return _without(names, _chosen(Chain((first, last), (":",)), table))
        case Chain(ends, (":",)):
            start, stop = (names.index(_chosen(end, table)[0]) for end in ends)
            return names[start : stop + 1] if start <= stop else names[stop : start + 1][::-1]
        case Chain(parts, ("&", *_)):
            return reduce(lambda a, b: [name for name in a if name in b], (_chosen(part, table) for part in parts))
        case Chain(parts, ("|", *_)):
            return list(dict.fromkeys(name for part in parts for name in _chosen(part, table)))
        case Apply("c" | "vars", arguments):
            found: list[str] = []
            for place, (_, part) in enumerate(arguments):
                chosen = _chosen(part, table)
                if isinstance(part, Unary) and part.operator == "-":
                    found = [name for name in (found if place else names) if name in chosen]
                else:
                    found += _without(chosen, found)
            return found
        case Apply("everything", ()):
            return names
        case Apply("last_col", ()):
            return names[-1:]
        case Apply("where", ((_, Name(test)),)):
            return [name for name in names if as_function(test)(vector_of(table[name]))]
        case Apply("any_of", ((_, given),)):
            return [name for name in _value(given).tolist() if name in names]
        case Apply("all_of" | "one_of", arguments):
            return _named(_value(Apply("c", arguments)), names)
        case Apply(helper, ((_, given),)) if helper in PATTERNS:
            texts = [text if helper == "matches" else re.escape(text) for text in _value(given).tolist()]
            patterns = [re.compile(PATTERNS[helper].format(text), re.IGNORECASE) for text in texts]
            return list(dict.fromkeys(name for pattern in patterns for name in names if pattern.search(name)))
        case Name(name):
            try:
                return _named(_value(node), names)
            except RModelsError:
                return _named(as_vector(name), names)
    return _named(_value(node), names)


def selected(table: Table, selection: Selection) -> list[str]:
    """The names of the columns that a selection means."""
    if isinstance(selection, str):
        return _chosen(parse(f"c({selection})"), table)
    return _named(as_vector(list(selection)), list(table.columns))


def columns(selection: Selection, keep: Sequence[str] = ()) -> Callable[[Table], list[str]]:
    """A selection for `.loc[:, ...]`. Any of `keep` that it leaves out come first."""

    def names(table: Table) -> list[str]:
        chosen = selected(table, selection)
        return _without(keep, chosen) + chosen

    return names


def relocated(table: Table, moved: Selection, before: Selection = (), after: Selection = ()) -> Table:
    """The table with some columns moved, by default to the front (dplyr's `relocate`)."""
    names, chosen = list(table.columns), selected(table, moved)
    place = max(map(names.index, selected(table, after))) + 1 if after else 0
    place = min(map(names.index, selected(table, before))) if before else place
    return table.loc[:, _without(names[:place], chosen) + chosen + _without(names[place:], chosen)]


def complete(table: Table, selection: Selection) -> Table:
    """The rows with no NA in some columns (tidyr's `drop_na`)."""
    return table.dropna(subset=selected(table, selection))
