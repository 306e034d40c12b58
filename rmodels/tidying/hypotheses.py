"""`tidy` for tests, tables of variance and Tukey's intervals."""

import re

import numpy as np
import pandas as pd

from rmodels.hypothesis import HypothesisTest, PairwiseTests, PowerCalculation
from rmodels.models.aov import ManovaModel, StratifiedModel, VarianceModel, VarianceSummary
from rmodels.models.aov.tukey import TukeyIntervals
from rmodels.printing.containers import AnovaTable
from rmodels.tidying.verbs import TidyFrame, glance_methods, one_row, table, tidy_methods

_HEADINGS = {
    "df": ("Df", "Chi Df"),
    "sumsq": ("Sum Sq", "Sum of Sq"),
    "meansq": ("Mean Sq",),
    "statistic": ("F", "F value", "F values", "F-value", "approx F", "Chisq", "LR Chisq", "Chi.sq"),
    "p.value": ("Pr(>F)", "Pr(>Chi)", "Pr(>Chisq)", "Pr(>|Chi|)", "p-value"),
    "df.residual": ("Res.Df", "Resid. Df"),
    "rss": ("RSS", "Res.Sum Sq"),
    "deviance": ("Deviance",),
    "residual.deviance": ("Resid. Dev",),
    "X.Df": ("#Df",),
    "num.df": ("num Df",),
    "den.df": ("den Df",),
    "pillai": ("Pillai",),
    "wilks": ("Wilks",),
    "hl": ("Hotelling-Lawley",),
    "roy": ("Roy",),
}
_RENAMED = {heading: name for name, headings in _HEADINGS.items() for heading in headings}
_DIFFERENCES = ("Welch Two Sample t-test", "Two Sample t-test")


@glance_methods.register(HypothesisTest)
@tidy_methods.register(HypothesisTest)
def _test(test: HypothesisTest) -> TidyFrame:
    estimates, parameters = list(test.estimates.values()), test.parameters
    row: dict[str, object] = {}
    if test.method.strip() in _DIFFERENCES:
        row["estimate"] = estimates[0] - estimates[1]
    row |= {f"estimate{at + 1 if len(estimates) > 1 else ''}": value for at, value in enumerate(estimates)}
    if len(parameters) > 1:
        row |= {name.replace("denom", "den").replace(" ", "."): value for name, value in parameters.items()}
    row |= {"statistic": next(iter(test.statistics.values()), None), "p.value": test.p_value}
    if len(parameters) == 1:
        (row["parameter"],) = parameters.values()
    row |= dict(zip(("conf.low", "conf.high"), test.limits or ()))
    return one_row(row | {"method": test.method.strip(), "alternative": test.alternative})


@tidy_methods.register(AnovaTable)
def _variance_table(found: AnovaTable) -> TidyFrame:
    columns = {_RENAMED.get(name, name): values.to_numpy() for name, values in found.items()}
    if found._heading.startswith("Levene's Test") and len(found) == 2:
        between, within = columns.pop("df")
        return one_row({name: values[0] for name, values in columns.items()} | {"df": between, "df.residual": within})
    # A comparison of fits numbers its rows, and names the models in its heading.
    models = [" ".join(each.split()) for each in re.findall(r"^Model +\d+: (.*(?:\n +.*)*)", found._heading, re.M)]
    is_comparison = models and found.index.dtype.kind == "i"
    terms = [models[at] for at in found.index] if is_comparison else [name.strip() for name in found.row_names()]
    return table({"term": terms} | columns)


@tidy_methods.register(VarianceModel)
def _variance_model(fit: VarianceModel, intercept: bool = False) -> TidyFrame:
    return _variance_table(fit.summary(intercept=intercept).table)


@tidy_methods.register(VarianceSummary)
def _variance_summary(found: VarianceSummary) -> TidyFrame:
    return _variance_table(found.table)


@tidy_methods.register(StratifiedModel)
def _strata(fit: StratifiedModel) -> TidyFrame:
    tables = {name.removeprefix("Error: "): _variance_summary(each) for name, each in fit.summary().tables.items()}
    rows = pd.concat(tables)
    return table({"stratum": list(rows.index.get_level_values(0))} | {name: rows[name].to_numpy() for name in rows})


@tidy_methods.register(ManovaModel)
def _manova(fit: ManovaModel, test: str = "Pillai") -> TidyFrame:
    return _variance_table(fit.summary(test).table)


@tidy_methods.register(PairwiseTests)
def _pairs(found: PairwiseTests) -> TidyFrame:
    rows, columns = (each.tolist() for each in np.nonzero(~np.isnan(found.triangle)))
    groups = {"group1": [found.levels[at + 1] for at in rows], "group2": [found.levels[at] for at in columns]}
    return table(groups | {"p.value": found.triangle[rows, columns]})


@tidy_methods.register(PowerCalculation)
def _power(found: PowerCalculation) -> TidyFrame:
    names = ("n", "delta", "sd", "sig.level", "power")
    return table(dict(zip(names, np.broadcast_arrays(*(np.ravel(found[name]) for name in names)))))


@tidy_methods.register(TukeyIntervals)
def _comparisons(found: TukeyIntervals) -> TidyFrame:
    rows = [(term, pair) for term, each in found.comparisons.items() for pair in each.pairs]
    values = np.vstack([each.values for each in found.comparisons.values()])
    labels = {"term": [term for term, _ in rows], "contrast": [pair for _, pair in rows], "null.value": 0.0}
    return table(labels | dict(zip(("estimate", "conf.low", "conf.high", "adj.p.value"), values.T)))
