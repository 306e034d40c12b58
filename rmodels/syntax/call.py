"""The record of a call, which prints as R's `Call:` line."""

import ast
from collections.abc import Mapping, Sequence
from typing import Any

from rmodels.syntax import caller
from rmodels.syntax.deparser import deparse, deparse_lines
from rmodels.syntax.nodes import Apply, Node
from rmodels.syntax.spelling import r_name, spell_source, spell_value

# Strings given for these arguments are R expressions, and so are shown without quotes.
_R_TEXT = frozenset(("formula", "subset", "weights", "offset", "scope"))
_LITERAL = (str, int, float, type(None))


class Call:
    """A function's name and the arguments that it was given, in R's spelling.

    The source is read when the text is first wanted. Where there is none, an argument is shown by the name
    that the caller had for it, or else by its value.
    """

    def __init__(self, function: str, arguments: Mapping[str, Node]) -> None:
        self.function = function
        self._arguments = dict(arguments)
        self._unread: tuple[caller.Site, Sequence[str], frozenset[str]] | None = None

    @classmethod
    def capture(cls, function: str, parameters: Sequence[str], given: Mapping[str, Any]) -> "Call":
        """Record the user's current call. `parameters` name the positional arguments, and set the order."""
        arguments: dict[str, Node] = {}
        texts = []
        for name in (*(p for p in parameters if p in given), *(g for g in given if g not in parameters)):
            value = given[name]
            is_text = isinstance(value, str) and (name in _R_TEXT or "~" in value)
            known_as = None if isinstance(value, _LITERAL) else caller.name_of(value)
            arguments[name] = spell_source(ast.Name(known_as)) if known_as else spell_value(value, is_text)
            if is_text:
                texts.append(name)
        call = cls(function, arguments)
        call._unread = (caller.Site.here(), parameters, frozenset(texts))
        return call

    @property
    def arguments(self) -> dict[str, Node]:
        """Each given argument's expression, under its Python name."""
        if (unread := self._unread) is not None:
            site, parameters, texts = unread
            if source := site.source(self.function):
                written: dict[Any, ast.expr] = {keyword.arg: keyword.value for keyword in source.keywords}
                if not any(isinstance(argument, ast.Starred) for argument in source.args):
                    written.update(zip(parameters, source.args))
                for name in written.keys() & self._arguments.keys():
                    if name not in texts or (name == "formula" and isinstance(written[name], ast.Name)):
                        self._arguments[name] = spell_source(written[name])
            self._unread = None
        return self._arguments

    @property
    def node(self) -> Apply:
        function = self.function if self.function.startswith("ols_") else r_name(self.function)
        return Apply(function, tuple((r_name(name), value) for name, value in self.arguments.items()))

    def text_of(self, argument: str) -> str:
        """One argument on one line, as in the `data:` line of a test."""
        return deparse(self.arguments[argument])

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
