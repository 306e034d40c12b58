"""How one of R's base functions is declared, so that formula text and `rmodels.base` both get it."""

import inspect
import keyword
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import lru_cache, partial, wraps
from types import ModuleType, UnionType
from typing import Any, NamedTuple, TypeAlias, Union, get_args, get_origin

import numpy as np

from rmodels.core.boundary import MISTAKES, for_user
from rmodels.errors import ArgumentError, FormulaError, suggestion
from rmodels.language.call import written_arguments
from rmodels.language.caller import Place
from rmodels.language.nodes import Name, Node
from rmodels.language.spelling import python_name, r_name
from rmodels.values import arithmetic, indexing
from rmodels.values.conversion import as_r, as_vector
from rmodels.values.rvector import NUMBER_KINDS, RVector, integer
from rmodels.values.syntactic import CONSTANT_NAMES

Function: TypeAlias = Callable[..., object]

R_FUNCTIONS: dict[str, Callable[..., Any]] = {}
"""The base functions, under their Python names."""
formula_functions = ContextVar[Callable[[str], Function] | None]("formula_functions", default=None)
"""While formula text is evaluated, how it finds a function by name."""
_LITERALS = [Name(name) for name in CONSTANT_NAMES]
"""These look like variables, but give no name to a row or a column."""
_NOT_THE_USERS = sys.stdlib_module_names | {"IPython", "ipykernel", "_sitebuiltins"}


class Named(NamedTuple):
    """An argument with its name, which is empty if it has none, and perhaps the R text that it was written as."""

    name: str
    value: object
    expression: Node | None = None


def named(name: str, value: object) -> Named:
    """A named argument that may stand in any place and have any name: R's `c(a = 1, 2)` is `c(named("a", 1), 2)`."""
    return Named(name, value)


class Dots:
    """R's `...`: the arguments that no parameter took, in the order given."""

    def __init__(
        self,
        values: Iterable[object] = (),
        names: Iterable[str] | None = None,
        expressions: Callable[[], list[Node | None]] | None = None,
    ) -> None:
        self.values: list[Any] = [as_r(value) for value in values]
        self.names = [""] * len(self.values) if names is None else list(names)
        self.expressions = expressions or (lambda: [None] * len(self.values))

    def __len__(self) -> int:
        return len(self.values)

    def pairs(self) -> list[tuple[str, Any]]:
        return list(zip(self.names, self.values))

    def call(self, function: Function, *first: object) -> Any:
        """Call a function with some arguments and then these, for an R value."""
        if hasattr(function, "takes_named"):
            return function(*first, *map(Named, self.names, self.values))
        keywords = {keyword_name(name): value for name, value in self.pairs() if name}
        return as_r(function(*first, *(value for name, value in self.pairs() if not name), **keywords))


NO_DOTS = Dots()


def keyword_name(name: str) -> str:
    name = python_name(name)
    return name + "_" * keyword.iskeyword(name)


def is_users_function(found: object) -> bool:
    """Whether formula text may reach it among the caller's variables: never a class, a builtin or Python's library."""
    if not callable(found) or isinstance(found, ModuleType):
        return False
    package = (getattr(found, "__module__", None) or "").partition(".")[0]
    is_python = hasattr(found, "__code__") or hasattr(found, "__wrapped__")
    return isinstance(found, np.ufunc) or (is_python and package not in _NOT_THE_USERS)


def refuse_effects(function: Function, name: str) -> Function:
    if getattr(function, "has_effects", False):
        raise FormulaError(f"a formula cannot call {name}(), which reads files, draws, prints or changes settings")
    return function


def as_function(given: object) -> Function:
    """A function, or the one that some text names (R's `match.fun`)."""
    in_formula = formula_functions.get()
    if callable(given):
        if in_formula is not None and not is_users_function(given):
            raise FormulaError("a formula can only call R's functions and your own")
        return given if in_formula is None else refuse_effects(given, getattr(given, "__name__", "a function"))
    name = _scalar(given, str, "FUN")
    if name in arithmetic.ARITHMETIC or name in arithmetic.COMPARISONS or name in ("&", "|", "%*%"):
        return lambda *sides: arithmetic.binary(name, *sides) if len(sides) > 1 else arithmetic.unary(name, *sides)
    if name in ("[", "[["):
        return lambda x, *indexes: (indexing.subset if name == "[" else indexing.element)(as_vector(x), indexes)
    if in_formula is not None:
        return in_formula(name)
    own = (found.value for found in Place.here().find(name) if callable(found.value))
    if function := next(own, None) or R_FUNCTIONS.get(keyword_name(name)):
        return function
    raise ArgumentError(f"object '{name}' of mode 'function' was not found")


def _scalar(given: object, kind: type, name: str) -> Any:
    if type(given) is kind:
        return given
    value = as_r(given)
    if isinstance(value, RVector) and len(value) == 1 and not value.is_list:
        cell = value.item()
        if kind is str and isinstance(cell, str):
            return cell
        if kind is not str and value.kind in NUMBER_KINDS and (kind is float or np.isfinite(float(value))):
            return kind(float(value))
    raise ArgumentError(f"invalid '{r_name(name)}' argument")


def _converter(parameter: inspect.Parameter) -> Callable[[object], object]:
    annotation = parameter.annotation
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    wanted = [kind for kind in kinds if kind is not type(None)]
    convert: Callable[[object], object] = as_r
    if wanted == [RVector]:
        convert = as_vector
    elif wanted == [Function]:
        convert = as_function
    elif len(wanted) == 1 and wanted[0] in (bool, int, float, str):
        convert = partial(_scalar, kind=wanted[0], name=parameter.name)
    if len(wanted) == len(kinds):
        return convert
    return lambda x: None if x is None or (type(x) is RVector and x.kind == "NULL") else convert(x)


class _Signature:
    """R's matching with `...` in any place: exact names, then unique prefixes before the dots, then positions."""

    def __init__(self, name: str, function: Function) -> None:
        every = inspect.signature(function).parameters
        self.name, self.has_dots = name, "dots" in every
        self.converters = {key: _converter(each) for key, each in every.items() if key != "dots"}
        self.leading = list(every)[: list(every).index("dots")] if self.has_dots else list(every)
        self.required = {key for key in self.converters if every[key].default is inspect.Parameter.empty}
        self._matched = lru_cache(maxsize=16)(self._match)

    def bind(self, args: Sequence[object], kwargs: Mapping[str, object]) -> dict[str, object]:
        labels, values = [""] * len(args), [*args, *kwargs.values()]
        for at, each in enumerate(args):
            if type(each) is Named:
                labels[at], values[at] = each.name, each.value
        places, rest, names = self._matched(*labels, *map(_without_escape, kwargs))
        bound = {key: self.converters[key](values[place]) for key, place in places}
        if self.has_dots:
            bound["dots"] = Dots([values[at] for at in rest], names, partial(self._expressions, args, values, rest))
        return bound

    def _match(self, *labels: str) -> tuple[list[tuple[str, int]], list[int], list[str]]:
        """For arguments under these labels: each parameter's place, and the places and names of the rest."""
        places = self._by_name(labels)
        free = (key for key in self.leading if key not in places)
        rest, taken = [], set(places.values())
        for place, label in enumerate(labels):
            if place not in taken:
                if not label and (key := next(free, None)):
                    places[key] = place
                else:
                    rest.append(place)
        if rest and not self.has_dots:
            label = labels[rest[0]]
            hint = suggestion(label, self.converters) if label else ""
            raise ArgumentError(f"unused argument {label and repr(label) + ' '}in {self.name}(){hint}")
        if absent := self.required.difference(places):
            raise ArgumentError(f'argument "{r_name(min(absent))}" is missing, with no default, in {self.name}()')
        return list(places.items()), rest, [labels[at] for at in rest]

    def _by_name(self, labels: Sequence[str]) -> dict[str, int]:
        spelt = {place: keyword_name(label) for place, label in enumerate(labels) if label}
        places: dict[str, int] = {}
        for place, name in list(spelt.items()):
            key = name if name in self.converters else f"{name}_"
            if key in places:
                raise ArgumentError(f'formal argument "{r_name(key)}" matched by multiple actual arguments')
            if key in self.converters:
                places[key] = place
                del spelt[place]
        for place, name in spelt.items():
            begun = [key for key in self.leading if key.startswith(name) and key not in places]
            if len(begun) > 1:
                raise ArgumentError(f"argument '{name}' matches multiple formal arguments of {self.name}()")
            places |= dict.fromkeys(begun, place)
        return places

    def _expressions(
        self, args: Sequence[object], values: Sequence[object], places: Sequence[int]
    ) -> list[Node | None]:
        count = len(args)
        if formula_functions.get() is not None:
            written = [each.expression if type(each) is Named else None for each in args]
        else:
            written = written_arguments(self.name, values[:count])
        return [written[place] if place < count and written[place] not in _LITERALS else None for place in places]


def _without_escape(name: str) -> str:
    return name[:-1] if name[-1:] == "_" and keyword.iskeyword(name[:-1]) else name


def register(name: str, function: Function) -> Callable[..., Any]:
    """Make a function one of R's under this name. Its annotations say how each argument is converted."""
    signature, quiet = _Signature(name, function), np.errstate(all="ignore")(function)

    @wraps(function)
    def entered(*args: object, **kwargs: object) -> object:
        __tracebackhide__ = True
        try:
            result = quiet(**signature.bind(args, kwargs))
        except MISTAKES as error:
            raise for_user(error, name, args, kwargs) from error.__cause__
        if type(result) is RVector:
            return result.copy()  # it may be an argument, or part of one
        return integer(result) if type(result) is int else as_r(result)

    entered.__name__ = entered.__qualname__ = name
    vars(entered)["takes_named"] = True
    R_FUNCTIONS[name] = entered
    return entered


def r_function(function: Function) -> Callable[..., Any]:
    """Register a function under its own name, less any underscore that only keeps it from hiding a builtin."""
    return register(keyword_name(function.__name__.rstrip("_")), function)
