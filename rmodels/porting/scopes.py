"""The second pass: which variables each function has, which it changes in place, and which it reads from outside."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeGuard

from rmodels.language.nodes import EMPTY, Apply, Constant, Name, Node, call_node, walk
from rmodels.porting.simplify import ASSIGNMENTS, is_formula, parts_of

UNKNOWN = call_node("<unknown>")
"""Stands for a value that only a run can tell."""
R_VALUE = call_node("[")
"""Stands for one of R's values that the port itself assigns, such as a data set."""
_MOST_VALUES = 50  # kept for one variable, so that a port's time grows in line with its length
_OWN_SCOPE = ("function", "with", "within", "replicate", "expression", "bquote", "quote")


def root_of(target: Node) -> str:
    """The variable that an assignment changes: the d of `levels(d$g)[1]`."""
    while isinstance(target, Apply) and target.arguments:
        target = target.arguments[0][1]
    return target.name if isinstance(target, Name) else ""


def in_own_scope(node: Node) -> Iterator[Node]:
    """The node and all within it that is evaluated among the same variables."""
    yield node
    if not (is_formula(node) or (isinstance(node, Apply) and node.function in _OWN_SCOPE)):
        for part in parts_of(node):
            yield from in_own_scope(part)


def assignments_in(nodes: Iterable[Node], operator: str) -> Iterator[tuple[Node, Node]]:
    """Each target with its value. A loop assigns `for(sequence)` to its variable."""
    for node in nodes:
        match node:
            case Apply(function, ((_, target), (_, value))) if function == operator:
                yield target, value
            case Apply("for", ((_, variable), (_, sequence), _)) if operator == "<-":
                yield variable, call_node("for", sequence)


class Scope:
    """The variables of a function, or of the script."""

    def __init__(self, parent: "Scope | None" = None, parameters: Iterable[tuple[str, Node]] = ()) -> None:
        self.parent = parent
        self.defaults = dict(parameters)
        self.values: dict[str, list[Node]] = defaultdict(list, {name: [UNKNOWN] for name in self.defaults})
        """All that is ever assigned to each variable as a whole."""
        self.changed: set[str] = set()
        """The variables that are assigned into, which must never share their value with another."""
        self.outer: set[str] = set()
        """The names that it assigns with `<<-`."""
        self.bound = set(self.defaults)
        """The variables that have been assigned, as far as the port has come."""

    def take(self, body: Node) -> "Scope":
        self.outer |= {root_of(target) for target, _ in assignments_in(in_own_scope(body), "<<-")}
        for target, value in assignments_in(in_own_scope(body), "<-"):
            self._note(target, value)
        for target, value in assignments_in(walk(body), "<<-"):
            if root_of(target) in self.values or self.parent is None:
                self._note(target, value)
        return self

    def _note(self, target: Node, value: Node) -> None:
        values = self.values[root_of(target)]
        if not isinstance(target, Name):
            self.changed.add(root_of(target))
        elif len(values) <= _MOST_VALUES:
            values.append(value if len(values) < _MOST_VALUES else UNKNOWN)

    def owner(self, name: str) -> "Scope | None":
        """The scope, from this one outwards, that has this variable."""
        return self if name in self.values else self.parent and self.parent.owner(name)

    def is_changed(self, name: str) -> bool:
        return (owner := self.owner(name)) is not None and name in owner.changed


def is_function_literal(node: Node) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.function == "function"


def parameters_and_body(function: Apply) -> tuple[list[tuple[str, Node]], Node]:
    return [(name or "", default) for name, default in function.arguments[:-1]], function.arguments[-1][1]


def free_names(node: Node, bound: Iterable[str] = ()) -> list[str]:
    """The variables that may be read before they are assigned, in order. A loop is taken to run at least once."""
    found: dict[str, None] = {}

    def visit(node: Node, bound: set[str]) -> None:
        match node:
            case Name(name) if node != EMPTY and name not in bound:
                found[name] = None
            case Apply(operator, ((_, target), (_, value))) if operator in ASSIGNMENTS:
                visit(value, bound)
                if not isinstance(target, Name | Constant):
                    visit(target, bound)
                bound.update([root_of(target)] if operator == "<-" else [])
            case Apply("for", ((_, Name(variable)), (_, sequence), (_, body))):
                visit(sequence, bound)
                bound.add(variable)
                visit(body, bound)
            case Apply("if", ((_, condition), *branches)):
                visit(condition, bound)
                after = [bound.copy(), bound.copy()]
                for (_, branch), own in zip(branches, after):
                    visit(branch, own)
                bound |= after[0] & after[1]
            case Apply("function", arguments):
                inner = bound | {name for name, _ in arguments if name}
                for _, part in arguments:
                    visit(part, inner)
            case _ if not is_formula(node):
                for part in parts_of(node):
                    visit(part, bound)

    visit(node, set(bound))
    return list(found)
