"""R's matching of arguments to parameters: exact names, then unique prefixes, then positions."""

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from rmodels.errors import ArgumentError, suggestion

F = TypeVar("F", bound=Callable[..., object])
V = TypeVar("V")


class Parameters(NamedTuple):
    """What a function takes. A first parameter `call, /` is ours to give, and is left out."""

    positional: tuple[str, ...]
    named: tuple[str, ...]
    """The positional ones, and then those that only go by name."""
    required: tuple[str, ...]
    annotations: Mapping[str, object]
    takes_call: bool
    takes_more: bool
    """Whether any number of further positional arguments may follow."""
    passed_on: "Parameters | tuple[str, ...] | None"
    """What its `**keywords` are: another function's parameters, a list of names, or () for any name."""

    @property
    def other_names(self) -> tuple[str, ...]:
        passed_on = self.passed_on or ()
        return passed_on.named + passed_on.other_names if isinstance(passed_on, Parameters) else passed_on


def passes_on(receiver: Callable[..., object] | Iterable[str]) -> Callable[[F], F]:
    """Say which `**keywords` a function takes: the arguments of another function, or these names."""

    def mark(function: F) -> F:
        vars(function)["passes_on"] = parameters_of(receiver) if callable(receiver) else tuple(receiver)
        return function

    return mark


@cache
def parameters_of(function: Callable[..., object]) -> Parameters:
    function = inspect.unwrap(function)
    every = list(inspect.signature(function).parameters.values())
    takes_call = bool(every) and every[0].name == "call" and every[0].kind is every[0].POSITIONAL_ONLY
    kinds = {each.kind for each in every}
    single = [each for each in every[takes_call:] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return Parameters(
        positional=tuple(each.name for each in single if each.kind is not each.KEYWORD_ONLY),
        named=tuple(each.name for each in single if each.name != "self"),
        required=tuple(each.name for each in single if each.default is each.empty),
        annotations={each.name: each.annotation for each in single},
        takes_call=takes_call,
        takes_more=inspect.Parameter.VAR_POSITIONAL in kinds,
        passed_on=getattr(function, "passes_on", ()) if inspect.Parameter.VAR_KEYWORD in kinds else None,
    )


def full_names(parameters: Parameters, given: Iterable[str], where: str) -> dict[str, str]:
    """The parameter that each given name stands for."""
    known = parameters.named + parameters.other_names
    found = {name: name if name in known else _as_python(name) for name in given}
    for name, spelt in found.items():
        if spelt in known:
            continue
        begun = _begun(parameters, spelt, taken=found.values())
        if len(begun) > 1:
            raise ArgumentError(
                f"argument '{name}' matches multiple formal arguments of {where}(): {' or '.join(begun)}"
            )
        if not begun and parameters.passed_on != ():
            raise ArgumentError(f"unused argument '{name}' in {where}(){suggestion(name, known)}")
        found[name] = begun[0] if begun else name
    if len(set(found.values())) < len(found):
        repeated = max(found.values(), key=list(found.values()).count)
        raise ArgumentError(f'formal argument "{repeated}" matched by multiple actual arguments in {where}()')
    return found


def _as_python(name: str) -> str:
    return name.replace(".", "_") + "_" * keyword.iskeyword(name)


def _begun(parameters: Parameters, prefix: str, taken: Iterable[str]) -> list[str]:
    """As in R, a parameter that follows open-ended arguments cannot be shortened."""
    names = parameters.positional if parameters.passed_on == () else parameters.named
    begun = [name for name in names if name.startswith(prefix) and name not in taken]
    if not begun and isinstance(parameters.passed_on, Parameters):
        return _begun(parameters.passed_on, prefix, taken)
    return begun


def match(parameters: Parameters, positional: Sequence[V], named: Mapping[str, V], where: str) -> dict[str, V]:
    """Each argument under its parameter's name. Further positional ones are `..1`, `..2` and so on, as in R."""
    by_name, free = {}, parameters.positional
    if named:
        by_name = {full: named[name] for name, full in full_names(parameters, named, where).items()}
        free = tuple(name for name in free if name not in by_name)
    matched = dict(zip(free, positional)) | by_name
    if len(positional) > len(free):
        if not parameters.takes_more:
            raise ArgumentError(
                f"unused argument in {where}(): it takes {len(free)} more by position, and was given {len(positional)}"
            )
        matched |= {f"..{number}": value for number, value in enumerate(positional[len(free) :], 1)}
    for name in parameters.required:
        if name not in matched:
            raise ArgumentError(f'argument "{name}" is missing, with no default, in {where}()')
    return matched


def split(parameters: Parameters, matched: Mapping[str, V]) -> tuple[list[V], dict[str, V]]:
    """Matched arguments as the positional and the named ones of a Python call."""
    named, leading = dict(matched), []
    for name in parameters.positional:
        if name not in named:
            break
        leading.append(named.pop(name))
    if parameters.takes_more:
        leading += [named.pop(name) for name in matched if name.startswith("..")]
    return leading, named
