"""`tidy` for models: a row for each coefficient, smooth, step of a path, component or subset."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from rmodels.core.arguments import check_level, choose
from rmodels.errors import ArgumentError
from rmodels.inference.coefficient_tests import CoefficientTests, coeftest
from rmodels.inference.coefficients import CoefficientTable
from rmodels.inference.estimates import HasEstimates, confint_default
from rmodels.models.components.prcomp import PrincipalComponents
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.fit import GeneralizedModel
from rmodels.models.glmnet.cross_validation import CrossValidatedNet
from rmodels.models.glmnet.fit import ElasticNet
from rmodels.models.lm.fit import LinearModel, MultipleResponseModel
from rmodels.models.lm.summary import LinearSummary
from rmodels.models.rlm.fit import RobustModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.selection.leaps.results import SubsetSearch
from rmodels.tidying.verbs import TidyFrame, table, tidy_methods

_COMPONENT_MATRICES = {
    "scores": ("u", "samples", "scores", "x"),
    "rotation": ("v", "rotation", "variables", "loadings"),
    "eigenvalues": ("d", "eigenvalues", "pcs"),
}


def coefficient_rows(
    names: Sequence[str], values: Floats, limits: Matrix | NamedVector | Floats | None, exponentiate: bool = False
) -> TidyFrame:
    columns = dict(zip(("estimate", "std.error", "statistic", "p.value"), values.T))
    if limits is not None:
        columns["conf.low"], columns["conf.high"] = np.reshape(np.asarray(limits), (-1, 2)).T
    if exponentiate:
        columns |= {name: np.exp(columns[name]) for name in ("estimate", "conf.low", "conf.high") if name in columns}
    return table({"term": list(names)} | columns)


def _with_aliased(tests: CoefficientTable) -> Floats:
    values = np.full((len(tests.names), 4), np.nan)
    values[tests.kept] = tests.values
    return values


def _limits(fit: HasEstimates | CoefficientTests, wanted: bool, level: float) -> Matrix | NamedVector | None:
    return fit.confint(level=check_level(level, "conf_level")) if wanted else None


@tidy_methods.register(HasEstimates)
def _wald(fit: HasEstimates, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False) -> TidyFrame:
    tests = coeftest(fit)
    return coefficient_rows(tests.index, tests.to_numpy(), _limits(fit, conf_int, conf_level), exponentiate)


@tidy_methods.register(LinearModel, GeneralizedModel)
def _model(
    fit: LinearModel | GeneralizedModel, conf_int: bool = False, conf_level: float = 0.95, exponentiate: bool = False
) -> TidyFrame:
    """The summary warns of a perfect fit, and has t tests for a glm whose dispersion is estimated."""
    tests = fit.summary().table
    return coefficient_rows(tests.names, _with_aliased(tests), _limits(fit, conf_int, conf_level), exponentiate)


@tidy_methods.register(LinearSummary)
def _linear_summary(found: LinearSummary, conf_int: bool = False, conf_level: float = 0.95) -> TidyFrame:
    return _model(found.fit, conf_int, conf_level).iloc[found.table.kept].reset_index(drop=True)


@tidy_methods.register(MultipleResponseModel)
def _several_responses(fit: MultipleResponseModel, conf_int: bool = False, conf_level: float = 0.95) -> TidyFrame:
    tables = [_model(each, conf_int, conf_level) for each in fit.each_response()]
    for at, each in enumerate(tables):
        each.insert(0, "response", (fit.response_names and fit.response_names[at]) or f"Y{at + 1}")
    return pd.concat(tables, ignore_index=True)


@tidy_methods.register(CoefficientTests)
def _tests(tests: CoefficientTests, conf_int: bool = False, conf_level: float = 0.95) -> TidyFrame:
    return coefficient_rows(tests.index, tests.to_numpy(), _limits(tests, conf_int, conf_level))


@tidy_methods.register(RobustModel)
def _robust(fit: RobustModel, conf_int: bool = False, conf_level: float = 0.95) -> TidyFrame:
    tests = fit.summary().coefficients
    limits = confint_default(fit, level=check_level(conf_level, "conf_level")) if conf_int else None
    return coefficient_rows(tests.index, tests.to_numpy(), limits)


@tidy_methods.register(AdditiveModel)
def _additive(
    fit: AdditiveModel,
    parametric: bool = False,
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
) -> TidyFrame:
    found = fit.summary()
    if parametric:
        names = found.table.names
        limits = confint_default(fit, list(names), check_level(conf_level, "conf_level")) if conf_int else None
        return coefficient_rows(names, _with_aliased(found.table), limits, exponentiate)
    if conf_int or exponentiate:
        raise ArgumentError("'conf_int' and 'exponentiate' apply to a gam's coefficients: add parametric=True")
    tests = np.reshape(np.asarray(found.s_table if found.labels else []), (-1, 4))
    return table({"term": found.labels} | dict(zip(("edf", "ref.df", "statistic", "p.value"), tests.T)))


@tidy_methods.register(ElasticNet)
def _path(fit: ElasticNet, return_zeros: bool = False) -> TidyFrame:
    found = fit.table(fit.path.values, fit.step_names)
    tables = list(found.values()) if isinstance(found, dict) else [found]
    values = np.array(tables) + 0.0
    classes, terms, steps = np.nonzero((values != 0) | return_zeros)
    labels = {"class": np.array(fit.classes)[classes] if isinstance(found, dict) else None}
    estimates = {"term": tables[0].index[terms], "step": steps + 1, "estimate": values[classes, terms, steps]}
    return table(labels | estimates | {"lambda": fit.path.lambdas[steps], "dev.ratio": fit.path.explained[steps]})


@tidy_methods.register(CrossValidatedNet)
def _validation(fit: CrossValidatedNet) -> TidyFrame:
    names = ("lambda", "estimate", "std.error", "conf.low", "conf.high", "nzero")
    return table(dict(zip(names, map(np.array, (fit.lambda_, fit.cvm, fit.cvsd, fit.cvlo, fit.cvup, fit.nzero)))))


@tidy_methods.register(PrincipalComponents)
def _components(fit: PrincipalComponents, matrix: str = "u") -> TidyFrame:
    meanings = {name: meaning for meaning, names in _COMPONENT_MATRICES.items() for name in names}
    meaning = meanings[choose(matrix, list(meanings), "matrix")]
    if meaning == "eigenvalues":
        importance = fit.summary().importance.to_numpy()
        numbers = np.arange(importance.shape[1]) + 1
        return table({"PC": numbers} | dict(zip(("std.dev", "percent", "cumulative"), importance)))
    values = fit.rotation if meaning == "rotation" else scores_of(fit)
    rows, count = values.shape
    names = {"column" if meaning == "rotation" else "row": np.repeat(values.row_names(), count)}
    return table(names | {"PC": np.tile(np.arange(count) + 1, rows), "value": values.to_numpy().ravel()})


def scores_of(fit: PrincipalComponents) -> Matrix:
    if (scores := fit.x) is None:
        raise ArgumentError("no scores are available: refit with retx=True")
    return scores


@tidy_methods.register(SubsetSearch)
def _subsets(search: SubsetSearch) -> TidyFrame:
    found = search.summary()
    measures = {"r.squared": found.rsq, "adj.r.squared": found.adjr2, "BIC": found.bic, "mallows_cp": found.cp}
    return table({name: np.array(values) for name, values in (*found.which.items(), *measures.items())})
