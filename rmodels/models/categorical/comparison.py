"""The table in which MASS and nnet compare fits by their likelihood ratios."""

from collections.abc import Mapping, Sequence
from typing import TypeVar, cast

import numpy as np
from scipy import special

from rmodels.errors import ArgumentError
from rmodels.inference.comparison import comparable, differences
from rmodels.inference.likelihood import HasLikelihood
from rmodels.inference.refitting import FormulaModel
from rmodels.language.deparser import deparse
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.tables import Cells

M = TypeVar("M", bound=FormulaModel)


class RatioTable(Frame):
    """A data frame that prints under a heading, with blanks for NA."""

    def cells(self, digits: int | None = None) -> Cells:
        columns = [
            ["" if cell == "NA" else cell for cell in map(str.strip, format_numbers(column, digits))]
            if column.dtype.kind == "f"
            else list(map(str, column))
            for _, column in self.items()
        ]
        return Cells(self.row_names(), list(self.columns), columns)

    def r_text(self, digits: int | None = None, row_names: bool = True, right: bool = True) -> str:
        return self._heading + matrix_text(*self.cells(digits)[:3])


def by_size(fits: Sequence[M], kind: type[M]) -> list[M]:
    """Fits that can be compared, from the smallest to the largest."""
    if len(fits := comparable(fits, kind)) < 2:
        name = fits[0].call.function
        raise ArgumentError(f'anova is not implemented for a single "{name}" object: give two fits, or use Anova()')
    return sorted(fits, key=lambda fit: cast(HasLikelihood, fit).log_likelihood.df)


def ratio_table(
    title: str, fits: Sequence[FormulaModel], measures: Mapping[str, object], df_name: str, deviances: Floats
) -> RatioTable:
    """Each fit's `measures`, which include "Resid. df", and its test against the fit before."""
    columns = {name: np.array(values, float) for name, values in measures.items()}
    df, ratios = differences(columns["Resid. df"]), differences(deviances)
    # R takes the lower tail from 1, so a tiny probability prints as 0.
    chances = 1 - np.where(df == 0, ratios > 0, special.chdtr(df, np.maximum(ratios, 0)))
    table = RatioTable(
        {"Model": [deparse(fit.terms.formula.predictors) for fit in fits]}
        | columns
        | {"Test": ["", *(f"{at} vs {at + 1}" for at in range(1, len(fits)))], df_name: df}
        | {"LR stat.": ratios, "Pr(Chi)": chances}
    )
    table._heading = f"Likelihood ratio tests of {title}\n\nResponse: {fits[0].terms.response}\n"
    return table
