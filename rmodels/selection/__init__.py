"""Choosing a model's terms: R's `step`, olsrr's searches and leaps' `regsubsets`."""

from rmodels.selection.leaps.regsubsets import regsubsets
from rmodels.selection.leaps.results import SubsetSearch, SubsetSummary
from rmodels.selection.olsrr.regress import RegressionReport, ols_regress, ols_vif_tol
from rmodels.selection.olsrr.stepwise import (
    StepwiseSelection,
    ols_step_backward_adj_r2,
    ols_step_backward_aic,
    ols_step_backward_p,
    ols_step_both_adj_r2,
    ols_step_both_aic,
    ols_step_both_p,
    ols_step_forward_adj_r2,
    ols_step_forward_aic,
    ols_step_forward_p,
)
from rmodels.selection.olsrr.subsets import AllSubsets, BestSubsets, ols_step_all_possible, ols_step_best_subset
from rmodels.selection.steps.search import step, stepAIC
from rmodels.selection.steps.single_terms import add1, drop1

__all__ = [
    "AllSubsets", "BestSubsets", "RegressionReport", "StepwiseSelection", "SubsetSearch", "SubsetSummary",
    "add1", "drop1", "ols_regress", "ols_step_all_possible", "ols_step_backward_adj_r2", "ols_step_backward_aic",
    "ols_step_backward_p", "ols_step_best_subset", "ols_step_both_adj_r2", "ols_step_both_aic", "ols_step_both_p",
    "ols_step_forward_adj_r2", "ols_step_forward_aic", "ols_step_forward_p", "ols_vif_tol", "regsubsets", "step",
    "stepAIC",
]  # fmt: skip
