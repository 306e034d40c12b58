"""What a port knows as it goes, and how each of R's names is reached in Python."""

import ast
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import NamedTuple

from rmodels.language.nodes import CALL, EMPTY, Apply, Chain, Constant, Node, Unary, walk
from rmodels.porting import library
from rmodels.porting.library import Known
from rmodels.porting.python import Line, assigned, call, literal, variable_name
from rmodels.porting.rules import GIVES_FUNCTION, POINTERS, Unported
from rmodels.porting.scopes import (
    R_VALUE,
    UNKNOWN,
    Scope,
    assignments_in,
    is_function_literal,
    root_of,
)
from rmodels.porting.simplify import ASSIGNMENTS
from rmodels.porting.survey import Survey

_TRUTHS = {"T": True, "F": False}


class Use(Enum):
    """What is done with a statement's value, if it is not assigned."""

    NOTHING = auto()
    PRINT = auto()
    RETURN = auto()


class Target(NamedTuple):
    node: Node
    operator: str = "<-"


class Context(ABC):
    def __init__(self, folder: Path | None) -> None:
        self.survey = Survey()
        self.folder = folder
        """Where the files that the script names are looked for."""
        self.sourced = 0
        self.is_sourced = False
        self.script = self.scope = Scope()
        self.spellings: dict[str, str] = {}
        """The Python name of each of the script's variables."""
        self.taken: dict[str, str] = {}
        """The same, the other way round."""
        self.fields: set[tuple[Node, str]] = set()
        """Each `x$name` that the script has used so far, and so is known to be there."""
        self.imports: dict[str, str] = {}
        """The module of each imported name."""
        self.needed: set[str] = set()
        """The names that the written port does use, in its code or its formulas."""
        self.modules: dict[str, str] = {}
        """The name of each module that is imported whole."""
        self.r_spelling: dict[str, str] = {}
        """The R text of Python that output would otherwise show wrongly."""
        self.packages: list[str] = []
        self.attached = 0
        self.has_unknown_variables = False
        self.fits: dict[str, tuple[Apply, dict[str, int]]] = {}
        """The call that made each variable, and how often the variables in it had been assigned by then."""
        self.assignment_counts: Counter[str] = Counter()
        self.effects: dict[str, set[str]] = {}
        """What a call of each of the script's functions changes."""
        self.before: list[Line] = []
        """Definitions that go above the statement in hand."""
        self.preamble: list[Line] = []
        """Lines that go above the top-level statement in hand."""
        self.helpers: set[str] = set()
        self.loops = 0
        self.on_return: Use | None = None
        """What `return` does with its value here, or None where it cannot stand."""
        self.mixes_visibility = False
        self.keeps_truths = False

    @abstractmethod
    def expression(self, node: Node) -> ast.expr:
        """The Python for an R expression."""

    @abstractmethod
    def body(self, node: Node, use: Use | Target) -> list[Line]:
        """The Python for a block or a single statement."""

    @contextmanager
    def setting(self, **changes: object) -> Iterator[None]:
        old = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(old)

    def declare(self, script: Node) -> None:
        """Learn the variables of a script, or of one more part of it, before any of it is ported."""
        self.script.take(script)
        nodes = list(walk(script, fields=False))
        self.survey.take(script)
        names = [root_of(target) for each in ASSIGNMENTS for target, _ in assignments_in(nodes, each)]
        names += [name for node in nodes if is_function_literal(node) for name, _ in node.arguments if name]
        for name in sorted(names, key=lambda name: name != variable_name(name)):  # a_b before a.b
            self.spelt(name)

    def spelt(self, name: str, is_local: bool = False) -> str:
        """The Python name of a variable of the script."""
        if name not in self.spellings:
            spelling = variable_name(name.lstrip("*") or name)
            while (
                spelling in self.taken
                or (spelling in self.imports and not is_local)
                or spelling in self.modules.values()
            ):
                spelling += "_"
            self.spellings[name] = spelling
            self.taken[spelling] = name
        return self.spellings[name]

    def fresh(self, wanted: str) -> str:
        """A name of our own, which is free until the end of the top-level statement."""
        candidates = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
        name = next(each for each in candidates if each not in self.taken and each not in self.helpers)
        self.helpers.add(name)
        return name

    def spare(self, wanted: str) -> str:
        """A variable of our own, for R that the port writes itself."""
        name = self.fresh(wanted)
        self.spellings[name] = name
        self.scope.values[name].append(Constant(None))
        self.scope.bound.add(name)
        return name

    def known(self, name: str) -> Known | None:
        return library.known(name, self.packages)

    def imported(self, found: Known | str) -> ast.expr:
        """One of rmodels' names. If a variable hides it, it goes by its module, as `base::t` does in R."""
        name, module = (found, "rmodels.base") if isinstance(found, str) else (found.name, found.rule.module)
        is_hidden = name in self.taken and self.scope.owner(self.taken[name])
        if not is_hidden and self.imports.setdefault(name, module) == module:
            return ast.Name(name)
        if module not in self.modules:
            self.modules[module] = self.fresh(module.rpartition(".")[2])
        return ast.Attribute(ast.Name(self.modules[module]), name)

    def call(self, function: str, /, *positional: ast.expr, **named: ast.expr) -> ast.expr:
        """A call of a function of `rmodels.base`."""
        return call(self.imported(function), *positional, **named)

    def owner(self, name: str) -> Scope | None:
        """The scope whose variable this name now means. The script's own count only once they are assigned."""
        owner = self.scope.owner(name)
        is_ahead = self.scope is self.script and not self.loops and name not in self.script.bound
        return None if is_ahead else owner

    def variable(self, name: str, wants_function: bool = False) -> ast.expr:
        if wants_function and self.is_function(name) is False and self.known(name):
            return self.callee(name)
        owner = self.scope.owner(name)
        if owner and (owner is not self.script or name in owner.bound):
            return ast.Name(self.spelt(name))
        found = self.known(name)
        if found and callable(found.value) and (wants_function or not self.attached):
            return ast.Name(self.spelt(name)) if self.owner(name) else self.imported(found)
        if name in _TRUTHS or (found and not callable(found.value)):
            value = self.imported(found) if found and (name not in _TRUTHS or self.keeps_truths) else None
            value = value or literal(_TRUTHS[name])
            return self.bind(name, value) if self.owner(name) else value
        if self.attached and "::" not in name and not (self.owner(name) and self.scope is not self.script):
            package = library.package_with(name, self.packages)
            column = self.call("attached", literal(name), **({"package": literal(package)} if package else {}))
            return self.bind(name, column) if self.survey.calls["attach"] == 1 and not self.owner(name) else column
        if data_set := self.data_set(name):
            return data_set if "::" in name else self.bind(name, data_set)
        if owner or self.has_unknown_variables:
            return ast.Name(self.spelt(name))
        if self.scope is not self.script and self.survey.calls["attach"]:
            return self.call("attached", literal(name))
        if name in self.survey.tables and (package := library.likely_package(self.packages)):
            return self.bind(name, self.read_data(name, package))
        raise Unported(f"object '{name}' is not defined in the script, or known to rmodels")

    def data_set(self, name: str) -> ast.expr | None:
        package = library.package_with(name, self.packages)
        return self.read_data(name, package) if package else None

    def read_data(self, name: str, package: str) -> ast.expr:
        where = {} if package == "datasets" else {"package": literal(package)}
        return self.call("data", literal(name.rpartition("::")[2]), **where)

    def load(self, name: str) -> None:
        """Load a package's data set, if the name can mean nothing else."""
        owner = self.scope.owner(name)
        is_free = owner is None or (owner is self.script and name not in owner.bound)
        if is_free and "::" not in name and (data_set := self.data_set(name)):
            self.bind(name, data_set)

    def bind(self, name: str, value: ast.expr) -> ast.expr:
        """Make a variable of what R would find outside the script."""
        if self.spelt(name) in self.imports:
            return value
        self.preamble.append(assigned(self.spelt(name), value))
        self.script.values[name].append(R_VALUE)
        self.script.bound.add(name)
        return ast.Name(self.spelt(name))

    def is_function(self, name: str) -> bool | None:
        """Whether the script's variable of this name is a function, or None if only a run can tell."""
        if (owner := self.owner(name)) is None:
            return False
        default = owner.defaults.get(name, EMPTY)
        values = [default if each is UNKNOWN and default != EMPTY else each for each in owner.values[name]]
        verdicts = {self._gives_function(each, owner) for each in values} or {False}
        return verdicts.pop() if len(verdicts) == 1 else None

    def _gives_function(self, value: Node, owner: Scope) -> bool | None:
        match value:
            case Apply(function) if function == "function" or function in GIVES_FUNCTION:
                return True
            case Apply("for", ((_, Chain() | Apply("seq" | "seq_along" | "seq_len")),)) | Apply("["):
                return False
            case Constant() | Chain() | Unary("-" | "!" | "~"):
                return False
            case Apply(function) if function not in (CALL, "switch") and self.known(function):
                own = owner.owner(function)
                return None if own and any(map(is_function_literal, own.values[function])) else False
        return None

    def function(self, name: str) -> Known | None:
        """The function of rmodels that a call of this name surely means."""
        return self.known(name) if self.is_function(name) is False else None

    def definition(self, name: str) -> Apply | None:
        """The script's one definition of this function."""
        values = owner.values[name] if (owner := self.owner(name)) else []
        literals = [each for each in values if is_function_literal(each)]
        if owner is self.scope and len(literals) > 1 and (latest := self.fits.get(name)) and latest[0] in literals:
            return latest[0]
        return literals[0] if len(values) == len(literals) == 1 else None

    def callee(self, name: str) -> ast.expr:
        """In a call, R passes over variables that are not functions."""
        found, is_function = self.known(name), self.is_function(name)
        if found and is_function is False:
            return self.imported(found)
        if self.owner(name) is None:
            rule, bare = library.rule_for(name, self.packages), name.rpartition("::")[2]
            pointer = f"; {POINTERS[bare]}" if bare in POINTERS else ""
            raise Unported(f"{name}() {rule.unported}" if rule.unported else f"rmodels has no {name}(){pointer}")
        variable = ast.Name(self.spelt(name))
        if found is None or is_function:
            return variable
        if name in self.scope.values and name not in self.scope.bound:
            return self.imported(found)
        return ast.IfExp(call("callable", variable), variable, self.imported(found))
