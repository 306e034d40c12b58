"""The record of a call, which prints as R's `Call:` line."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from rmodels.language.caller import Place, user_frame
from rmodels.language.deparser import deparse, deparse_lines
from rmodels.language.formula import Formula, placed, to_formula
from rmodels.language.nodes import PREFIX, Apply, Chain, Name, Node, Unary, precedence
from rmodels.language.site import Written, written_call
from rmodels.language.spelling import python_name, r_name, spell_source, spell_value

# Strings given for these arguments are R expressions, and so are shown without quotes.
_R_TEXT = frozenset(("formula", "subset", "weights", "offset", "scope"))
_LITERAL = (str, int, float, type(None))
_NOTHING = Written((), {}, False, frozenset())


def written_arguments(function: str, values: Sequence[object]) -> list[Node | None]:
    """What the user wrote for each positional argument of the current call, or else the name that it has there."""
    written = written_call(user_frame(), function)
    if written and not written.is_starred and len(written.positional) == len(values):
        return list(written.positional)
    return list(map(_known_as, values))


def _known_as(value: object) -> Node | None:
    name = None if isinstance(value, _LITERAL) else Place.here().name_of(value)
    return None if name is None else spell_source(ast.Name(name))


@dataclass(frozen=True, repr=False)
class Verbatim:
    """An argument of a call, which prints as it was written."""

    node: Node

    def __repr__(self) -> str:
        return "\n".join(deparse_lines(self.node))


class Call:
    """A function's name and the arguments that it was given, in R's spelling.

    Where there is no source to read, an argument is shown by the name that the caller had for it, or else by its value.
    """

    r_class = "call"
    places: Mapping[str, int | str] = MappingProxyType({})
    """The position or keyword that each argument was given with, in the order written."""

    def __init__(self, function: str, arguments: Mapping[str, Node]) -> None:
        self.function = function
        self.arguments = dict(arguments)
        """Each given argument's expression, under its Python name."""

    @classmethod
    def capture(cls, function: str, given: Mapping[str, object], places: Mapping[str, int | str]) -> "Call":
        """Record the user's current call. `places` has the position or keyword that each argument was written with."""
        written = written_call(user_frame(), function) or _NOTHING
        seen: dict[int | str, Node] = {**written.named}  # type: ignore[dict-item]
        # A method has its first argument before the dot.
        if not written.is_starred and len(written.positional) == list(map(type, places.values())).count(int):
            seen.update(enumerate(written.positional))
        call = cls(function, {})
        call.places = places
        for name, value in given.items():
            is_text = isinstance(value, str) and (name in _R_TEXT or "~" in value)
            place = places[name]
            if place in seen and (not is_text or (name == "formula" and place in written.made_in_r)):
                call.arguments[name] = seen[place]
            else:
                call.arguments[name] = _known_as(value) or spell_value(value, is_text)
        return call

    @classmethod
    def leading(cls, function: str, given: Mapping[str, object]) -> list[str]:
        """The text of the first arguments of the user's current call, for the labels of a plot."""
        shown = cls.capture(function, given, {name: name for name in given})
        written = written_call(user_frame(), function) or _NOTHING
        return [deparse(node) for node in (shown.arguments | dict(zip(given, written.positional))).values()]

    @property
    def node(self) -> Apply:
        function = self.function if self.function.startswith("ols_") else r_name(self.function)
        return Apply(
            function,
            tuple((None if name[:2] == ".." else r_name(name), value) for name, value in self.arguments.items()),
        )

    def text_of(self, argument: str) -> str:
        """One argument on one line, as in the `data:` line of a test."""
        return deparse(self.arguments[argument])

    def __getitem__(self, key: str | int) -> "Formula | Verbatim | None":
        """An argument as it was written, by its name or its place after the function: R's `call[[2]]` is `call[1]`."""
        written = self.arguments
        node = written.get(python_name(key)) if isinstance(key, str) else [Name(self.function), *written.values()][key]
        if isinstance(node, Chain | Unary) and precedence(node) == PREFIX["~"]:
            return placed(to_formula(deparse(node)), None)
        return None if node is None else Verbatim(node)

    __iter__ = None

    def updated(self, **changes: Node | None) -> "Call":
        """This call with arguments replaced, added at the end or, for None, removed."""
        merged = self.arguments | changes
        return Call(self.function, {name: value for name, value in merged.items() if value is not None})

    def ordered(self, parameters: Sequence[str]) -> "Call":
        """This call with its arguments in the order of the function's parameters, as R records them."""
        arguments = self.arguments
        return Call(self.function, {name: arguments[name] for name in parameters if name in arguments} | arguments)

    def __repr__(self) -> str:
        return "\n".join(deparse_lines(self.node))

    def __reduce__(self) -> tuple[type, tuple[str, dict[str, Node]]]:
        return Call, (self.function, self.arguments)
