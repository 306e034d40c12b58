"""Where R's searches treat the fits of `glm_nb` and `multinom` in their own way."""

from collections.abc import Mapping

import numpy as np

from rmodels.formulas.terms import Term
from rmodels.language.nodes import Node
from rmodels.models.categorical import MultinomialModel, NegativeBinomialModel
from rmodels.printing.containers import Frame
from rmodels.printing.text import say
from rmodels.selection.steps.scope import changed
from rmodels.selection.steps.stage import Columns, Request, Stage


class ThetaStage(Stage):
    """`stepAIC` estimates theta afresh for each neighbour, where `step` and `drop1` hold it."""

    def __init__(self, fit: NegativeBinomialModel) -> None:
        super().__init__(fit)
        self.df_residual = fit.df_residual


class RowsStage(Stage):
    """The residual degrees of freedom of a `multinom` count its rows, and not its weights."""

    def __init__(self, fit: MultinomialModel) -> None:
        super().__init__(fit)
        self.df_residual = fit.nobs - fit.edf


class MultinomialStage(RowsStage):
    """`step` announces each neighbour, and shows its number of parameters in a plain data frame."""

    def neighbour(self, sign: str, term: Term, variables: Mapping[str, Node], request: Request) -> MultinomialModel:
        say(f"trying {sign} {':'.join(term)} \n")
        formula = changed(self.terms, sign, term, variables).formula
        return self.fit.refit(self.fit.call, formula, trace=request.trace)

    def label(self, sign: str, term: Term) -> str:
        return f"{'+ +' if sign == '+' else '- '}{':'.join(term)}"

    def table_text(self, rows: list[str], columns: Columns) -> str:
        signs = np.array([-1 if row.startswith("-") else 1 for row in rows])
        parameters = self.fit.edf + signs * np.nan_to_num(columns["Df"])
        return Frame({"Df": parameters, "AIC": columns["AIC"]}, index=rows).r_text()
