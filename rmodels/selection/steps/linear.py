"""Single-term changes to a linear model, all worked out on a triangle."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, cast

import numpy as np

from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import Term, Terms
from rmodels.language.formula import Formula
from rmodels.language.nodes import Node
from rmodels.models.lm.anova import selection_criterion
from rmodels.models.lm.fit import LinearModel
from rmodels.models.rlm.fit import RobustModel
from rmodels.selection.pool import ColumnPool
from rmodels.selection.regressions import Fits
from rmodels.selection.steps import stage
from rmodels.selection.steps.stage import Columns, Request, Stage


class LinearStage(Stage):
    tests: ClassVar[tuple[str, ...]] = ("none", "Chisq", "F")
    scaled_criterion = "Cp"

    def __init__(self, origin: LinearModel, terms: Terms, pool: ColumnPool) -> None:
        self.origin, self.terms, self.pool = origin, terms, pool
        self.deviance, rank = pool.fit(terms.terms)
        self.rows, self.df_residual = len(origin.frame), origin.nobs - rank

    @classmethod
    def of(cls, fit: LinearModel) -> "LinearStage":
        return cls(fit, fit.terms, ColumnPool.of(fit))

    def criterion(self, request: Request) -> float:
        rank = self.rows - self.df_residual
        return float(selection_criterion(self.deviance, rank, self.rows, request.scale, request.k))

    def deletions(self, terms: Sequence[Term], request: Request) -> Columns:
        groups = dict(zip(self.terms.terms, self.pool.groups(self.terms.terms)))
        columns = self.pool.joined(list(groups.values()))
        fits = self.pool.regressions.without_each(columns, [groups[term] for term in terms])
        return self._table(fits, self.rows, False, request)

    def additions(self, terms: Sequence[Term], variables: Mapping[str, Node], request: Request) -> Columns:
        pool, everything, count = self.pool, [*self.terms.terms, *terms], len(self.terms.terms)
        if (frame := stage.widened(pool.frame, terms, variables)) is not pool.frame:
            design = build_design(frame, pool.contrasts, sorted(everything, key=len))
            pool = ColumnPool(frame, self.origin.settings, design)
            if len(frame) == self.rows:
                self.pool = pool
        groups = pool.groups(everything)
        fits = pool.regressions.with_each(pool.joined(groups[:count]), groups[count:])
        return self._table(fits, len(frame), True, request)

    @property
    def formula(self) -> Formula:
        return self.terms.formula

    def _table(self, fits: Fits, rows: int, adding: bool, request: Request) -> Columns:
        scale, k, test, _ = request
        df, squares = stage.changes(-fits.rank, adding), stage.changes(fits.deviance, adding)
        criteria = selection_criterion(fits.deviance, fits.rank, rows, scale, k)
        columns = {"Df": df, "Sum of Sq": squares, "RSS": fits.deviance, "Cp" if scale else "AIC": criteria}
        if test == "Chisq":
            ratios = squares / scale if scale else rows * stage.changes(np.log(fits.deviance), adding)
            return columns | stage.chi_squared_test(ratios, df)
        return columns | stage.f_test(fits, self.df_residual, adding) if test == "F" else columns

    def moved(self, terms: Terms) -> Stage:
        frame = self.pool.frame
        if frame.deleted or not terms.variables.keys() <= frame.values.keys():  # the rows may change
            return LinearStage.of(stage.refitted(self.origin, terms))
        return LinearStage(self.origin, terms, self.pool)

    def model(self) -> LinearModel:
        if self.terms is self.origin.terms:
            return self.origin.replace(call=self.origin.call.updated(formula=self.terms.formula.node))
        return stage.refitted(self.origin, self.terms)


class RobustStage(LinearStage):
    """As in R, an rlm's own squared residuals are set against those of least-squares fits to the other models."""

    tests = ("none", "Chisq")

    def __init__(self, fit: RobustModel) -> None:
        super().__init__(cast(LinearModel, fit), fit.terms, ColumnPool(fit.frame, fit.settings, fit.design))
        self.deviance = fit.deviance

    def _table(self, fits: Fits, rows: int, adding: bool, request: Request) -> Columns:
        if not adding:
            fits = fits._replace(deviance=np.append(self.deviance, fits.deviance[1:]))
        return super()._table(fits, rows, adding, request)
