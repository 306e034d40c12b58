"""Coefficients with a covariance, and the Wald intervals that follow from them."""

import math
from collections.abc import Sequence
from functools import cached_property
from importlib import import_module
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

from rmodels.core.arguments import check_level, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.records import Record
from rmodels.core.types import Selection
from rmodels.core.verbs import no_method
from rmodels.errors import FitError, some_of
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Matrix, NamedVector, named, named_matrix
from rmodels.printing.numbers import undefined


class Estimates(Record):
    """The covariance is `scale` times `root` times its transpose, which keeps the digits of a triangular factor."""

    names: Sequence[str]
    values: Floats
    """NaN for a coefficient that is aliased."""
    root: Floats
    """A row for each coefficient, with zeros for an aliased one."""
    scale: float = 1.0
    df: float = math.inf
    """Those of a t test of one coefficient. Infinity means a z test."""
    residual_df: float | None = None
    """The denominator of an F test, if the model has one."""
    joint_test: Literal["F", "Chisq"] = "Chisq"
    """How car tests several coefficients at once, unless asked otherwise."""

    @cached_property
    def kept(self) -> Integers:
        return np.flatnonzero(~np.isnan(self.values))

    @property
    def kept_names(self) -> list[str]:
        return [self.names[at] for at in self.kept]

    @property
    def is_aliased(self) -> bool:
        return len(self.kept) < len(self.names)

    @property
    def usable_values(self) -> Floats:
        """With zero for the aliased ones, ready to multiply."""
        return np.where(np.isnan(self.values), 0.0, self.values)

    def errors(self) -> Floats:
        """The standard errors, with NA for the aliased ones."""
        errors = undefined(np.sqrt(np.add.reduce(np.square(self.root), axis=1) * self.scale))
        errors[np.isnan(self.values)] = np.nan
        return errors

    def covariance(self) -> Floats:
        """Of the coefficients that are not aliased."""
        root = self.root[self.kept]
        return undefined(root @ root.T * self.scale)

    def covariance_matrix(self, complete: bool = True) -> Matrix:
        """If it is to be `complete`, the aliased coefficients have rows and columns of NA."""
        names, values = self.kept_names, self.covariance()
        if complete and self.is_aliased:
            names, estimable, values = list(self.names), values, np.full((len(self.names),) * 2, np.nan)
            values[np.ix_(self.kept, self.kept)] = estimable
        return named_matrix(values, names, names)

    def intervals(self, parm: Selection | None, level: float) -> Matrix:
        return wald_intervals(self.names, self.values, self.errors(), self.df, parm, level)

    def refuse_aliased(self, cure: str) -> None:
        if self.is_aliased:
            aliased = some_of(np.delete(self.names, self.kept).tolist())
            raise FitError(f"there are aliased coefficients in the model. They are {aliased}: {cure}")


def root_of(covariance: Floats) -> Floats:
    """A `root` for a model that has only the covariance."""
    spread = np.sqrt(covariance.diagonal())
    spread = np.where(spread > 0, spread, 1.0)  # on the scale of correlations, small variances keep their digits
    values, vectors = np.linalg.eigh(covariance / np.outer(spread, spread))
    return spread[:, None] * vectors * np.sqrt(np.maximum(values, 0))


def critical_value(df: Floats | float, level: float) -> Floats:
    """How many standard errors a two-sided interval reaches."""
    return undefined(upper_quantile((1 - check_level(level)) / 2, df))


def upper_quantile(tail: float, df: Floats | float) -> Floats:
    """The value that t exceeds with this probability. With infinite `df`, t is normal."""
    return -np.where(np.isinf(df), special.ndtri(tail), special.stdtrit(df, tail))


def wald_intervals(
    names: Sequence[str], values: Floats, errors: Floats, df: float, parm: Selection | None, level: float
) -> Matrix:
    chosen = chosen_positions(names, parm)
    margins = np.where(np.isnan(values), np.nan, errors * critical_value(df, level))[chosen]
    return interval_table([names[at] for at in chosen], values[chosen] - margins, values[chosen] + margins, level)


def interval_table(names: Sequence[str], lower: Floats, upper: Floats, level: float) -> Matrix:
    """Confidence limits under R's headings, such as `2.5 %`."""
    tail = (1 - check_level(level)) / 2
    percents = (100 * tail, 100 * (1 - tail))
    decimals = max(len(f"{float(f'{p:.3g}'):.10f}".rstrip("0").partition(".")[2]) for p in percents)
    columns = [f"{percent:.{decimals}f} %" for percent in percents]
    return named_matrix(np.array((lower, upper)).T, names, columns)


class HasEstimates:
    """A model with `estimates`. It gets `coef`, `vcov`, `confint`, `coeftest`, `linearHypothesis` and `tidy`."""

    @property
    def estimates(self) -> Estimates:
        raise NotImplementedError

    @public
    def get_coef(self, complete: bool = True) -> NamedVector:
        """The coefficients.

        Args:
            complete: Whether to keep the aliased ones, as NA.
        """
        found = self.estimates
        return named(found.values, found.names) if complete else named(found.values[found.kept], found.kept_names)

    @public
    def vcov(self, complete: bool = True) -> Matrix:
        """The covariance matrix of the coefficients.

        Args:
            complete: Whether to keep the aliased ones, as rows and columns of NA.
        """
        return self.estimates.covariance_matrix(complete)

    @public
    def confint(self, parm: Selection | None = None, level: float = 0.95) -> Matrix | NamedVector:
        """Wald intervals for the coefficients.

        Args:
            parm: Their names, or numbers from 1. The default is all.
            level: The confidence level.
        """
        return self.estimates.intervals(parm, level)

    # The plug-in protocol of the package maketables. Its tables are made in a higher layer.
    @property
    def __maketables_coef_table__(self) -> pd.DataFrame:
        return import_module("rmodels.tidying.reported").coefficient_tests(self)

    @property
    def __maketables_depvar__(self) -> str:
        return import_module("rmodels.tidying.reported").response_name(self)

    def __maketables_stat__(self, key: str) -> float | None:
        return import_module("rmodels.tidying.reported").maketables_measure(self, key)


def estimates_of(fit: object, caller: str) -> Estimates:
    return fit.estimates if isinstance(fit, HasEstimates) else no_method(caller, fit)


@public
def confint_default(object: HasEstimates, parm: Selection | None = None, level: float = 0.95) -> Matrix:
    """Wald intervals from the normal distribution, for any fit with `coef` and `vcov` (R's `confint.default`).

    Args:
        object: The fit.
        parm: The coefficients' names, or numbers from 1. The default is all.
        level: The confidence level.

    >>> confint_default(glm("am ~ wt", binomial, data("mtcars")), "wt")
           2.5 %    97.5 %
    wt -6.839293 -1.208647
    """
    return estimates_of(object, "confint_default").replace(df=math.inf).intervals(parm, level)
