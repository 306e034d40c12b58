"""What rmodels has: its functions, their signatures, and the packages' data sets."""

import inspect
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

from rmodels.core.matching import parameters_of
from rmodels.evaluation import functions
from rmodels.language.nodes import Node
from rmodels.porting.python import keyword_name, words
from rmodels.porting.rules import DOTS, DRAWS_AT_RANDOM, RULES, SPECIAL_TERMS, Rule, Unported
from rmodels.reading.packages import LAZY_DATA
from rmodels.values.calling import R_FUNCTIONS

_WITHOUT_COURSE_DATA = words(
    """base stats graphics utils methods grid splines mgcv glmnet leaps np olsrr lmerTest emmeans sandwich broom knitr
    tidyverse dplyr tidyr readr readxl haven foreign magrittr gridExtra GGally corrplot class e1071 tree
    randomForest gbm nnet caret"""
)


class Signature(NamedTuple):
    leading: tuple[str, ...]
    """The parameters that positions fill."""
    others: tuple[str, ...] = ()
    is_open: bool = False
    """Whether it takes further arguments by position."""
    takes_any_name: bool = False
    shortens_others: bool = False


class Argument(NamedTuple):
    parameter: str
    """The parameter that takes it, or `DOTS`."""
    name: str | None
    node: Node


def matched(signature: Signature, given: Sequence[tuple[str | None, Node]], function: str) -> list[Argument]:
    """R's matching: exact names, then unique prefixes, then positions. The order stays as written."""
    known = signature.leading + signature.others
    by_spelling = {each.rstrip("_"): each for each in known} | {each: each for each in known}
    spelt = {place: keyword_name(name) for place, (name, _) in enumerate(given) if name}
    found = {place: each for place, name in spelt.items() if (each := by_spelling.get(name.rstrip("_")))}
    for place in sorted(spelt.keys() - found.keys()):
        for candidates in (signature.leading, signature.others * signature.shortens_others):
            begun = [each for each in candidates if each.startswith(spelt[place]) and each not in found.values()]
            if len(set(begun)) == 1:
                found.setdefault(place, begun[0])
        if place not in found and not signature.takes_any_name:
            raise Unported(f"{function}() has no argument '{given[place][0]}' here")
    free = [each for each in signature.leading if each not in found.values()]
    unnamed = [place for place in range(len(given)) if place not in spelt]
    found |= dict(zip(unnamed, free))
    return [Argument(found.get(place, DOTS), *pair) for place, pair in enumerate(given)]


class Known(NamedTuple):
    """A function or constant of rmodels."""

    name: str
    value: object
    rule: Rule

    @property
    def home(self) -> str:
        """The module that defines it."""
        return getattr(inspect.unwrap(self.value), "__module__", "") if callable(self.value) else ""

    @property
    def takes_named(self) -> bool:
        return hasattr(self.value, "takes_named")

    @property
    def signature(self) -> Signature:
        return _signature(self.value)

    @property
    def records_call(self) -> bool:
        return callable(self.value) and parameters_of(self.value).takes_call

    @property
    def gives_nothing(self) -> bool:
        return getattr(self.value, "__annotations__", {}).get("return", object) is None

    @property
    def is_random(self) -> bool:
        is_generator = self.name.startswith("r") and self.home.startswith("rmodels.distributions")
        return is_generator or self.name in DRAWS_AT_RANDOM

    @property
    def draws(self) -> bool:
        return self.home.startswith("rmodels.plots") and hasattr(self.value, "has_effects")


@cache
def _signature(function: object) -> Signature:
    if not callable(function):
        raise Unported("attempt to apply what is no function")
    parameters = parameters_of(function)
    if "dots" in parameters.named:
        place = parameters.named.index("dots")
        return Signature(parameters.named[:place], parameters.named[place + 1 :], True, True)
    others = parameters.named[len(parameters.positional) :] + parameters.other_names
    takes_any_name = parameters.passed_on == ()
    return Signature(parameters.positional, others, parameters.takes_more, takes_any_name, not takes_any_name)


def rule_for(name: str, packages: Sequence[str]) -> Rule:
    """`packages` are those attached, the latest last."""
    package, _, bare = name.rpartition("::")
    keys = (f"{each}::{bare}" for each in ([package] if package else reversed(packages)))
    return next((RULES[key] for key in (*keys, bare) if key in RULES), Rule())


def known(name: str, packages: Sequence[str] = ()) -> Known | None:
    rule = rule_for(name, packages)
    spelt = rule.name or keyword_name(name.rpartition("::")[2])
    exported = _exports(rule.module)
    found = next((each for each in (spelt, f"{spelt}_") if each in exported), None)
    return None if found is None or rule.unported else Known(found, exported[found], rule)


@cache
def _exports(name: str) -> dict[str, object]:
    module = import_module(name)
    return {each: getattr(module, each) for each in module.__all__}


def is_known_to_formulas(name: str) -> bool:
    """Whether R text can call this function with no import."""
    spelt = keyword_name(name.rpartition("::")[2])
    if spelt in R_FUNCTIONS:
        return not hasattr(R_FUNCTIONS[spelt], "has_effects") and not name.endswith("<-")
    tables = (functions.FUNCTIONS, functions.VERBS, functions.FALLBACKS)
    return name in SPECIAL_TERMS or any(spelt in table for table in tables)


def package_with(name: str, packages: Sequence[str]) -> str | None:
    """The package whose data set this name means."""
    package, _, bare = name.rpartition("::")
    if package:
        return package if bare in LAZY_DATA.get(package, (bare,)) else None
    return next((each for each in (*reversed(packages), "datasets") if bare in LAZY_DATA.get(each, ())), None)


def likely_package(packages: Sequence[str]) -> str | None:
    """Where a data set that we do not know must come from, if only one attached package could have it."""
    unlisted = set(packages) - LAZY_DATA.keys() - _WITHOUT_COURSE_DATA
    return unlisted.pop() if len(unlisted) == 1 else None


def data_sets_in(file: str, packages: Sequence[str]) -> list[str]:
    """What R's `data(file)` makes: `data(state)` gives state.x77 and six more."""
    for package in (*reversed(packages), "datasets"):
        names = LAZY_DATA.get(package, ())
        if found := [file] if file in names else [name for name in names if name.startswith(f"{file}.")]:
            return found
    return [file]
