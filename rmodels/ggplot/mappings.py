"""`aes`. plotnine would run its strings as Python, so rmodels evaluates them as R and hands over only columns."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from rmodels.errors import ArgumentError, DataError, FormulaError
from rmodels.evaluation.evaluate import evaluate_r
from rmodels.ggplot.arguments import escaped, mirrored, spelt
from rmodels.language.caller import Place
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Chain, Constant, Name, Node, Unary, names_in, rewritten, walk
from rmodels.language.parser import parse
from rmodels.values.calling import R_FUNCTIONS
from rmodels.values.conversion import as_r, as_vector, to_pandas
from rmodels.values.rvector import RVector, r_list

_COMPUTED = ("count", "density", "ncount", "ndensity", "prop", "scaled", "level", "n", "width", "x", "y")
_DOTTED = {f"..{name}..": name for name in _COMPUTED}


class Mapped(NamedTuple):
    """An R expression, with the local variables of the function in which it was written."""

    node: Node
    variables: Mapping[str, object]

    @classmethod
    def of(cls, node: Node) -> "Mapped":
        place, variables = Place.here(), {}
        for name in names_in(node, fields=False):
            with suppress(FormulaError, StopIteration):
                if not (found := next(place.find(name))).is_global:
                    variables[name] = as_r(found.value)
        return cls(node, variables)

    @property
    def label(self) -> str:
        node = rewritten(self._without_pronoun(), _without_stage)
        return escaped(node.name if isinstance(node, Name) else deparse(node))

    @property
    def is_computed(self) -> bool:
        """Whether it is about what a statistic gives, as `after_stat(density)` is."""
        return any(_without_stage(each) for each in walk(self.node))

    def as_python(self) -> str:
        return _arithmetic(rewritten(self.node, _without_stage))

    def value(self, data: RVector | None) -> RVector:
        every = {**self.variables, **dict(data.items() if data is not None else ())}
        return as_vector(evaluate_r(self._without_pronoun(), r_list(every.values(), names=every)))

    def _without_pronoun(self) -> Node:
        def column(node: Node) -> Node | None:
            match node:
                case Apply("$", ((_, Name(".data")), (_, name))):
                    return name
                case Apply("[[", ((_, Name(".data")), (_, name))):
                    return Name(Mapped(name, self.variables).value(None).item())
            return None

        return rewritten(self.node, column)


def _without_stage(node: Node) -> Node | None:
    match node:
        case Apply("after_stat" | "stat", ((_, inner),)):
            return inner
        case Name(name) if name in _DOTTED:
            return Name(_DOTTED[name])
    return None


def _arithmetic(node: Node) -> str:
    """Python for plotnine to run, put together from numbers and our own words alone."""
    match node:
        case Name(name) if name in _COMPUTED:
            return name
        case Constant(float(number)):
            return repr(number)
        case Unary("(" | "-" as sign, operand):
            return f"{sign.strip('(')}({_arithmetic(operand)})"
        case Apply("sum" | "max" as function, ((_, operand),)):
            return f"({_arithmetic(operand)}).{function}()"
        case Chain((first, *rest), operators) if {"+", "-", "*", "/"}.issuperset(operators):
            return _arithmetic(first) + "".join(sign + _arithmetic(each) for sign, each in zip(operators, rest))
    raise ArgumentError(f"after_stat() takes arithmetic on {', '.join(_COMPUTED)}, and not {deparse(node)}")


class Aesthetics(dict[str, Mapped | None]):
    """None takes away what the plot maps."""

    def mirror(self) -> "Aesthetics":
        return Aesthetics({mirrored(name): each for name, each in self.items()})


def aes(x: object = ..., y: object = ..., **others: object) -> Aesthetics:
    """Map aesthetics to R text, as in `aes("log(wt)", "mpg", colour="factor(cyl)")`."""
    given = {spelt(name): text for name, text in {"x": x, "y": y, **others}.items() if text is not ...}
    return Aesthetics(
        {name: None if text is None else Mapped.of(parse(str(as_vector(text).item()))) for name, text in given.items()}
    )


def categories(value: RVector, prefix: str = "") -> pd.Categorical:
    """Levels in R's order, which is not Python's."""
    factor = value if value.is_factor else R_FUNCTIONS["factor"](value)
    levels = [escaped(f"{prefix}{level}") for level in factor.levels or ()]
    return pd.Categorical.from_codes(factor.codes, levels, ordered=factor.is_ordered)


def column(value: RVector) -> object:
    if value.is_time:
        return pd.to_datetime(np.asarray(to_pandas(value)))
    return value.array if value.is_numeric and not value.is_factor and value.kind != "logical" else categories(value)


def table(columns: Mapping[str, object], data: RVector | None) -> pd.DataFrame:
    """The columns side by side, with those of length one repeated."""
    series = {name: pd.Series(each) for name, each in columns.items()}
    rows = (data is not None and data.nrow) or max(map(len, series.values()), default=0)
    if wrong := [name for name, each in series.items() if len(each) not in (1, rows)]:
        raise DataError(f"Aesthetics must be either length 1 or the same as the data ({rows}): {', '.join(wrong)}")
    return pd.DataFrame({name: each.array.repeat(rows if len(each) == 1 else 1) for name, each in series.items()})
