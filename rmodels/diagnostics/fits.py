"""The fit whose assumptions are tested, and other variables on its rows."""

from typing import Any

import numpy as np

from rmodels.core.types import Data, FormulaLike, VectorLike
from rmodels.errors import ArgumentError, DataError, some_of
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.inference.regression import Regression
from rmodels.language.formula import Formula, to_formula
from rmodels.models.lm.fit import LinearModel, lm
from rmodels.values.inputs import as_table
from rmodels.values.kinds import Factor, take


def least_squares_fit(source: Any, data: Data | None, caller: str, weights: VectorLike | None = None) -> LinearModel:
    """An lm as it is, the lm of a formula on `data` or, as in R, the lm of a glm's variables."""
    if isinstance(source, str | Formula):
        source = lm(source, data, weights=weights)
    elif weights is not None:
        raise ArgumentError(f"{caller}() takes 'weights' only with a formula: a fit has its own")
    if not Regression.of(source, caller).is_linear:
        return lm(source.formula, source.frame.environment, **source.frame.arguments)
    return source


def variables_on_rows(fit: LinearModel, formula: FormulaLike, data: Data | None) -> ModelFrame:
    """Another formula's variables, from `data` or else from the fit's own data, on the rows that the fit used."""
    own = fit.frame
    environment = own.environment if data is None else own.environment.with_table(as_table(data))
    environment = environment.for_new_call([to_formula(formula).node])
    frame = build_frame(formula, environment, na_action="na.omit")
    if len(frame.offered) != len(own) and own.arguments["subset"] is not None:
        frame = build_frame(formula, environment, own.arguments["subset"], na_action="na.omit")
    if len(frame.offered) not in (len(own), len(own.offered)):
        raise DataError(f"variable lengths differ: {formula} has {len(frame.offered)} rows, and the fit {len(own)}")
    wanted = np.arange(len(own)) if len(frame.offered) == len(own) else own.complete
    present = np.full(len(frame.offered), -1)
    present[slice(None) if frame.complete is None else frame.complete] = np.arange(len(frame))
    chosen = present[wanted]
    if len(missing := np.flatnonzero(chosen < 0)):
        raise DataError(f"{formula} has missing values in rows that the fit used: {some_of(own.rows.names(missing))}")
    taken = {label: take(value, chosen) for label, value in frame.values.items()}
    values = {label: x.without_unused_levels() if isinstance(x, Factor) else x for label, x in taken.items()}
    return frame.replace(values=values, rows=own.rows, offered=own.rows, complete=None)
