"""Single-term changes to a generalized linear model. Its weights change with each model, so each is iterated."""

from collections.abc import Mapping, Sequence

import numpy as np

from rmodels.errors import warn
from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import Term
from rmodels.language.nodes import Node
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glm.irls import columns_of, held, irls
from rmodels.models.glm.response import prepare_response
from rmodels.selection.regressions import Fits
from rmodels.selection.steps import stage
from rmodels.selection.steps.stage import Columns, Request, Stage


class GeneralizedStage(Stage):
    fit: GeneralizedModel
    tests = ("none", "Rao", "LRT", "Chisq", "F")

    def __init__(self, fit: GeneralizedModel) -> None:
        self.fit, self.terms, self.rows = fit, fit.terms, len(fit.frame)
        self.deviance, self.df_residual = fit.deviance, fit.df_residual

    def deletions(self, terms: Sequence[Term], request: Request) -> Columns:
        fit, whole = self.fit, held(self.fit.rows)
        spans = dict(zip(fit.design.terms, fit.design.spans))
        pairs, scores = [(fit.deviance, fit.rank)], [np.nan]
        for term in terms:
            smaller = fit.estimate_on(columns_of(whole, np.delete(np.arange(whole.shape[1]), spans[term])))
            pairs.append((smaller.deviance, smaller.rank))
            if request.test == "Rao":
                scores.append(smaller.score_statistic(whole))
        return self._table(Fits.of(pairs), scores, self.rows, False, request)

    def additions(self, terms: Sequence[Term], variables: Mapping[str, Node], request: Request) -> Columns:
        fit, frame = self.fit, stage.widened(self.fit.frame, terms, variables)
        design = build_design(frame, fit.settings.get("contrasts"), sorted([*self.terms.terms, *terms], key=len))
        whole, numbers = held(design.on(frame)), np.arange(len(design.names))
        groups = {term: numbers[span].tolist() for term, span in zip(design.terms, design.spans)}
        present = [0] * design.intercept + [column for term in self.terms.terms for column in groups[term]]
        response = fit.response if len(frame) == self.rows else prepare_response(fit.family, frame)
        problem = (response, fit.family, frame.offset, fit.iteration_control)
        is_unchanged = len(frame) == self.rows and len(present) == len(fit.design.names)
        base = fit.estimate if is_unchanged else irls(columns_of(whole, present), *problem)
        pairs, scores = [(base.deviance, base.rank)], [np.nan]
        for term in terms:
            x = columns_of(whole, sorted(present + groups[term]))
            larger = irls(x, *problem)
            pairs.append((larger.deviance, larger.rank))
            if request.test == "Rao":
                scores.append(base.score_statistic(x))
        return self._table(Fits.of(pairs), scores, len(frame), True, request)

    def _table(self, fits: Fits, scores: list[float], rows: int, adding: bool, request: Request) -> Columns:
        (scale, k, test, _), family = request, self.fit.family
        dispersion, df = scale or self.fit.dispersion, stage.changes(-fits.rank, adding)
        is_profiled = family.family == "gaussian" and not scale
        # Minus twice the log-likelihood, up to a constant.
        losses = rows * np.log(fits.deviance) if is_profiled else fits.deviance / dispersion
        columns = {"Df": df, "Deviance": fits.deviance}
        if not np.isnan(start := self.criterion(request)):
            columns["AIC"] = start + (losses - losses[0] + k * (fits.rank - fits.rank[0]))
        if test == "F":
            if not family.estimates_dispersion:
                name = f"quasi{family.family}" if adding else f"'quasi{family.family}'"
                warn(f"F test assumes {name} family")
            return columns | stage.f_test(fits, self.df_residual, adding)
        if test == "none":
            return columns
        if test == "Rao":
            name, statistics = "Rao score" if dispersion == 1 else "scaled Rao sc.", np.array(scores) / dispersion
        else:
            name, statistics = "LRT" if dispersion == 1 else "scaled dev.", stage.changes(losses, adding).clip(0)
        return columns | {name: statistics} | stage.chi_squared_test(statistics, df)
