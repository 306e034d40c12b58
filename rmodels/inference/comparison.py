"""Several fits of one response, each tested against the one before."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from scipy import special

from rmodels.core.types import HasFormula
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.inference.refitting import FormulaModel
from rmodels.numerics import Floats
from rmodels.printing.numbers import undefined

M = TypeVar("M", bound=FormulaModel)


def comparable(fits: Sequence[M], kind: type[M]) -> list[M]:
    """The fits that share the first one's response. They must be of one kind, and on as many rows."""
    for fit in fits:
        if not isinstance(fit, kind) and not getattr(type(fit), "compares_with_any", False):
            raise ArgumentError(f"anova() compares fits of one kind, not {kind.__name__} with {type(fit).__name__}")
    same = [fit for fit in fits if fit.terms.response == fits[0].terms.response]
    if len(same) < len(fits):
        others = ", ".join(f'"{fit.terms.response}"' for fit in fits if fit not in same)
        warn(f"models with response ‘{others}’ removed because response differs from model 1")
    sizes = [len(fit.frame) for fit in same]
    if len(set(sizes)) > 1:
        raise DataError(
            f"models were not all fitted to the same size of dataset: they have {', '.join(map(str, sizes))} "
            "rows; drop the rows with missing values first"
        )
    return same


def models_heading(title: str, fits: Sequence[HasFormula]) -> str:
    digits = len(str(len(fits)))
    return f"{title}\n\n" + "".join(f"Model {at + 1:{digits}}: {fit.formula}\n" for at, fit in enumerate(fits))


def differences(values: Floats) -> Floats:
    """How much each value fell from the one before."""
    return np.concatenate(([np.nan], values[:-1] - values[1:]))


def comparison_tests(test: str, df: Floats, change: Floats, scale: float, scale_df: float) -> dict[str, Floats]:
    """The F or chi-squared test of each change in deviance, left blank where it has no meaning."""
    statistic = change / df / scale if test == "F" else change * np.sign(df) / scale
    statistic = np.where((df == 0) | (statistic < 0), np.nan, statistic)
    if test != "F":
        return {"Pr(>Chi)": special.chdtrc(np.abs(df), statistic)}
    if np.isinf(scale_df):
        return {"F": statistic, "Pr(>F)": special.chdtrc(np.abs(df), statistic * np.abs(df))}
    return {"F": statistic, "Pr(>F)": special.fdtrc(np.abs(df), scale_df, statistic)}


def changes(names: tuple[str, str, str], df: Floats, deviances: Floats) -> dict[str, Floats]:
    """The four columns that every comparison starts with. `names` are those of all but "Df"."""
    return {names[0]: df, names[1]: deviances, "Df": differences(df), names[2]: differences(deviances)}


def tests_of_changes(
    test: str, df: Floats, deviances: Floats, change: Floats, scale: float, scale_df: float, rows: int
) -> dict[str, Floats]:
    """Mallows' Cp of each fit, or the test of each `change`. `df` and `deviances` are the residual ones."""
    if test == "Cp":
        return {"Cp": deviances + 2 * scale * (rows - df)}
    tests = comparison_tests(test, differences(df), change, scale, scale_df)
    is_undefined = np.isnan(change) & (np.arange(len(df)) > 0)  # a null model outside the link's range
    return {name: np.where(is_undefined, undefined(np.nan), values) for name, values in tests.items()}
