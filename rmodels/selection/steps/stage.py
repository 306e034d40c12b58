"""What `drop1`, `add1` and `step` need of a model."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np
from scipy import special

from rmodels.core.verbs import method_of
from rmodels.errors import DataError, FitError, warn
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.terms import Term, Terms, expand_terms
from rmodels.inference.refitting import FormulaModel
from rmodels.language.formula import Formula
from rmodels.language.nodes import Node
from rmodels.numerics import Floats, Integers
from rmodels.printing.tables import anova_cells
from rmodels.selection.regressions import Fits
from rmodels.selection.steps.scope import changed

Columns = dict[str, Floats]
M = TypeVar("M", bound=FormulaModel)


class Request(NamedTuple):
    """What a table of single-term changes is to show."""

    scale: float
    k: float
    test: str
    trace: bool = False


class Stage:
    """A model that a search has reached. As in R's default methods, each neighbour is refitted for its `extractAIC`.

    A table has a row for the model itself and then one for each term. Its columns include `Df`, and `AIC` or `Cp`.
    Linear and generalized linear models have subclasses, with R's fuller tables and quicker ways to them.
    """

    tests: ClassVar[tuple[str, ...]] = ("none", "Chisq")
    scaled_criterion = "AIC"
    """What the criterion is called when a `scale` is given."""

    def __init__(self, fit: Any) -> None:
        """The fit is both a `FormulaModel` and a `HasLikelihood`, which no annotation can say."""
        self.fit, self.rows = fit, len(fit.frame)
        self.terms = expand_terms(fit.terms.formula)  # a gam's own terms leave out its smooths
        parameters, unpenalized = fit.extractAIC(k=0).tolist()
        if np.isnan(parameters) or np.isnan(getattr(fit, "df_residual", 0)):
            raise FitError("AIC is not defined for this model, so its terms cannot be compared")
        self.df_residual = fit.log_likelihood.nobs - parameters
        self.deviance = own() if (own := method_of(fit, "get_deviance")) else getattr(fit, "deviance", unpenalized)

    @property
    def formula(self) -> Formula:
        """The whole formula, with any random effects."""
        return self.fit.formula

    def criterion(self, request: Request) -> float:
        """The AIC, as `extractAIC` gives it."""
        return float(self.fit.extractAIC(request.scale, request.k)[1])

    def deletions(self, terms: Sequence[Term], request: Request) -> Columns:
        """The table for dropping each of the model's own `terms`."""
        return self._compared("-", terms, self.terms.variables, request)

    def additions(self, terms: Sequence[Term], variables: Mapping[str, Node], request: Request) -> Columns:
        """The table for adding each of `terms`, which are made of `variables`."""
        return self._compared("+", terms, variables, request)

    def neighbour(self, sign: str, term: Term, variables: Mapping[str, Node], request: Request) -> Any:
        return refitted(self.fit, changed(self.terms, sign, term, variables))

    def _compared(self, sign: str, terms: Sequence[Term], variables: Mapping[str, Node], request: Request) -> Columns:
        pairs, adding = [self.fit.extractAIC(request.scale, request.k)], sign == "+"
        for term in terms:
            other = self.neighbour(sign, term, variables, request)
            if len(other.frame) != self.rows:
                raise rows_changed(f"{sign} {':'.join(term)}", self.rows, len(other.frame))
            pairs.append(other.extractAIC(request.scale, request.k))
        parameters, criteria = np.array(pairs).T
        df, ratios = changes(-parameters, adding), changes(criteria - request.k * parameters, adding)
        if request.test == "none":
            return {"Df": df, "AIC": criteria}
        return {"Df": df, "AIC": criteria, "LRT": np.where(df == 0, 0.0, ratios)} | chi_squared_test(ratios, df)

    def label(self, sign: str, term: Term) -> str:
        """The name of a move, in the tables and the path of a search."""
        return f"{sign} {':'.join(term)}"

    def table_text(self, rows: list[str], columns: Columns) -> str:
        return anova_cells(rows, list(columns), np.column_stack(list(columns.values()))).text()

    def moved(self, terms: Terms) -> "Stage":
        """The stage that has these terms instead."""
        return type(self)(refitted(self.fit, terms))

    def model(self) -> FormulaModel:
        """The fit, whose call shows its formula."""
        return self.fit.replace(call=self.fit.call.updated(formula=self.terms.formula.node))


def refitted(fit: M, terms: Terms) -> M:
    return fit.refit(fit.call.updated(formula=terms.formula.node), terms.formula)


def rows_changed(move: str, before: int, after: int) -> DataError:
    return DataError(
        f"number of rows in use has changed: remove missing values? With {move} it went from "
        f"{before} to {after}; fit the model to the complete rows"
    )


def widened(frame: ModelFrame, terms: Sequence[Term], variables: Mapping[str, Node]) -> ModelFrame:
    """The frame with any new variables of these terms, whose missing values may cost it rows."""
    new = {label: variables[label] for term in terms for label in term if label not in frame.values}
    if not new:
        return frame
    wanted = frame.terms.replace(variables=frame.terms.variables | new)
    wider = build_frame(wanted, frame.environment, **frame.arguments)
    if len(wider) < len(frame):
        warn(f"using the {len(wider)}/{len(frame)} rows from a combined fit")
    return wider


def changes(values: Floats | Integers, adding: bool) -> Floats:
    """How much larger each value is in the smaller of the two models. The model's own row is blank."""
    return np.append(np.nan, values[0] - values[1:] if adding else values[1:] - values[0])


def f_test(fits: Fits, df_residual: float, adding: bool) -> Columns:
    """Each change in deviance against the mean deviance of the larger model."""
    df, gain = changes(-fits.rank, adding), np.maximum(changes(fits.deviance, adding), 0.0)
    left, left_df = (fits.deviance, df_residual - df) if adding else (fits.deviance[0], df_residual)
    statistics = np.where(df > 0, gain / df / (left / left_df), np.nan)
    return {"F value": statistics, "Pr(>F)": special.fdtrc(df, left_df, statistics)}


def chi_squared_test(statistics: Floats, df: Floats) -> Columns:
    return {"Pr(>Chi)": np.where(df > 0, special.chdtrc(df, np.maximum(statistics, 0.0)), np.nan)}
