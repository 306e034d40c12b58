"""What `drop1`, `add1` and `step` need of a model. A kind of fit joins in by registering with `stage_of`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import singledispatch
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import special

from rmodels.errors import ArgumentError, warn
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.terms import Term, Terms
from rmodels.language.nodes import Node
from rmodels.numerics import Floats
from rmodels.selection.regressions import Fits

Columns = dict[str, Floats]


class Request(NamedTuple):
    """What a table of single-term changes is to show."""

    scale: float
    k: float
    test: str = "none"


class Stage(ABC):
    """A model that a search has reached, which need not have been fitted to the rows yet.

    A table has a row for the model itself and then one for each term. Its columns include `Df`, and `AIC` or `Cp`.
    """

    tests: ClassVar[tuple[str, ...]]
    terms: Terms
    rows: int
    deviance: float
    df_residual: int

    @abstractmethod
    def criterion(self, request: Request) -> float:
        """The AIC, as `extractAIC` gives it."""

    @abstractmethod
    def deletions(self, terms: Sequence[Term], request: Request) -> Columns:
        """The table for dropping each of the model's own `terms`."""

    @abstractmethod
    def additions(self, terms: Sequence[Term], variables: Mapping[str, Node], request: Request) -> Columns:
        """The table for adding each of `terms`, which are made of `variables`."""

    @abstractmethod
    def moved(self, terms: Terms) -> "Stage":
        """The stage that has these terms instead."""

    @abstractmethod
    def model(self) -> Any:
        """The fit, whose call shows its formula."""


@singledispatch
def stage_of(fit: Any) -> Stage:
    raise ArgumentError(
        f"terms can be dropped from and added to a fit by lm() or glm() to one response, not {type(fit).__name__}"
    )


def refitted(fit: Any, terms: Terms) -> Any:
    return fit.refit(fit.call.updated(formula=terms.formula.node), terms.formula)


def widened(frame: ModelFrame, terms: Sequence[Term], variables: Mapping[str, Node]) -> ModelFrame:
    """The frame with any new variables of these terms, whose missing values may cost it rows."""
    new = {label: variables[label] for term in terms for label in term if label not in frame.values}
    if not new:
        return frame
    wider = build_frame(
        frame.terms.replace(variables=frame.terms.variables | new), frame.environment, **frame.arguments
    )
    if len(wider) < len(frame):
        warn(f"using the {len(wider)}/{len(frame)} rows from a combined fit")
    return wider


def changes(values: Any, adding: bool) -> Floats:
    """How much larger each value is in the smaller of the two models. The model's own row is blank."""
    return np.append(np.nan, values[0] - values[1:] if adding else values[1:] - values[0])


def df_changes(fits: Fits, adding: bool) -> Floats:
    return changes(-fits.rank, adding)


def f_test(fits: Fits, df_residual: int, adding: bool) -> Columns:
    """Each change in deviance against the mean deviance of the larger model."""
    df, gain = df_changes(fits, adding), np.maximum(changes(fits.deviance, adding), 0.0)
    left, left_df = (fits.deviance, df_residual - df) if adding else (fits.deviance[0], df_residual)
    statistics = np.where(df > 0, gain / df / (left / left_df), np.nan)
    return {"F value": statistics, "Pr(>F)": special.fdtrc(df, left_df, statistics)}


def chi_squared_test(statistics: Floats, df: Floats) -> Columns:
    return {"Pr(>Chi)": np.where(df > 0, special.chdtrc(df, np.maximum(statistics, 0.0)), np.nan)}
