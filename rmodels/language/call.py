"""The record of a call, which prints as R's `Call:` line."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from types import MappingProxyType

from rmodels.language.caller import Place, user_frame
from rmodels.language.deparser import deparse, deparse_lines
from rmodels.language.formula import Formula, placed, to_formula
from rmodels.language.nodes import PREFIX, Apply, Chain, Name, Node, Unary, precedence
from rmodels.language.site import Site
from rmodels.language.spelling import python_name, r_name, spell_source, spell_value

# Strings given for these arguments are R expressions, and so are shown without quotes.
_R_TEXT = frozenset(("formula", "subset", "weights", "offset", "scope"))
_LITERAL = (str, int, float, type(None))
_written: dict[object, list[Node] | None] = {}  # by call site, because such calls sit in loops


def written_arguments(function: str, values: Sequence[object]) -> list[Node | None]:
    """What the user wrote for each positional argument of the current call, or else the name that it has there."""
    frame = user_frame()
    key = (frame.f_code, frame.f_lasti, function)
    if key not in _written:
        source = Site.of(frame).source(function)
        is_plain = source is not None and not any(isinstance(each, ast.Starred) for each in source.args)
        _written[key] = list(map(spell_source, source.args)) if source and is_plain else None
    if (nodes := _written[key]) is not None and len(nodes) == len(values):
        return list(nodes)
    names = (None if isinstance(value, _LITERAL) else Place.here().name_of(value) for value in values)
    return [None if name is None else spell_source(ast.Name(name)) for name in names]


def _is_r_too(formula: ast.expr) -> bool:
    """Whether R's `Call:` line would show this way of giving a formula as it was written."""
    is_pasted = isinstance(formula, ast.Call) and getattr(formula.func, "id", "") in ("paste", "paste0", "sprintf")
    return is_pasted or isinstance(formula, ast.Name)


@dataclass(frozen=True, repr=False)
class Verbatim:
    """An argument of a call, which prints as it was written."""

    node: Node

    def __repr__(self) -> str:
        return "\n".join(deparse_lines(self.node))


class Call:
    """A function's name and the arguments that it was given, in R's spelling.

    The source is read when the text is first wanted. Where there is none, an argument is shown by the name
    that the caller had for it, or else by its value.
    """

    r_class = "call"
    places: Mapping[str, int | str] = MappingProxyType({})
    """The position or keyword that each argument was given with, in the order written."""

    def __init__(self, function: str, arguments: Mapping[str, Node]) -> None:
        self.function = function
        self._arguments = dict(arguments)
        self._unread: tuple[Site, Mapping[str, int | str], frozenset[str]] | None = None

    @classmethod
    def capture(cls, function: str, given: Mapping[str, object], places: Mapping[str, int | str]) -> "Call":
        """Record the user's current call. `places` has the position or keyword that each argument was written with."""
        arguments: dict[str, Node] = {}
        texts, here = [], Place.here()
        for name, value in given.items():
            is_text = isinstance(value, str) and (name in _R_TEXT or "~" in value)
            known_as = None if isinstance(value, _LITERAL) else here.name_of(value)
            arguments[name] = spell_source(ast.Name(known_as)) if known_as else spell_value(value, is_text)
            if is_text:
                texts.append(name)
        call = cls(function, arguments)
        call.places = places
        call._unread = (Site.of(user_frame()), places, frozenset(texts))
        return call

    @classmethod
    def leading(cls, function: str, given: Mapping[str, object]) -> list[str]:
        """The text of the first arguments of the user's current call, for the labels of a plot."""
        shown = cls.capture(function, given, {name: name for name in given})
        source = Site.of(user_frame()).source(function)
        written = takewhile(lambda node: not isinstance(node, ast.Starred), source.args if source else ())
        nodes = shown.arguments | dict(zip(given, map(spell_source, written)))
        return [deparse(node) for node in nodes.values()]

    @property
    def arguments(self) -> dict[str, Node]:
        """Each given argument's expression, under its Python name."""
        if (unread := self._unread) is not None:
            site, places, texts = unread
            if source := site.source(self.function):
                written: dict[object, ast.expr] = {keyword.arg: keyword.value for keyword in source.keywords}
                # A method has its first argument before the dot, and a star hides the positions after it.
                count = sum(isinstance(place, int) for place in places.values())
                if count == len(source.args) and not any(isinstance(each, ast.Starred) for each in source.args):
                    written.update(enumerate(source.args))
                for name, place in places.items():
                    node = written.get(place)
                    if node and (name not in texts or (name == "formula" and _is_r_too(node))):
                        self._arguments[name] = spell_source(node)
            self._unread = None
        return self._arguments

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
