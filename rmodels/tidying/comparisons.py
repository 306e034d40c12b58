"""`tidy` for marginal means and general linear hypotheses."""

from rmodels.comparisons.general import GeneralHypotheses, SimultaneousIntervals
from rmodels.comparisons.grid import EmmGrid
from rmodels.comparisons.layout import LIMITS
from rmodels.comparisons.summaries import Summariser
from rmodels.tidying.verbs import TidyFrame, table, tidy_methods

_RENAMED = dict(zip(LIMITS, ("conf.low", "conf.high") * 2)) | {
    "emmean": "estimate", "prediction": "estimate", "SE": "std.error", "t.ratio": "statistic", "z.ratio": "statistic",
}  # fmt: skip


@tidy_methods.register(EmmGrid)
def _grid(x: EmmGrid, conf_int: bool = False, conf_level: float = 0.95, **options: object) -> TidyFrame:
    found = Summariser(x.with_options(infer=(conf_int, True), level=conf_level, **options))  # type: ignore[arg-type]
    renamed = _RENAMED | ({} if found.method == "none" else {"p.value": "adj.p.value"})
    columns: dict[str, object] = {name: found.columns[name] for name in x.by}
    if x.compared and "contrast" in found.columns:
        columns |= {"term": "*".join(x.compared[0].levels), "contrast": found.columns["contrast"], "null.value": 0.0}
    return table(columns | {renamed.get(name, name): values for name, values in found.columns.items()})


@tidy_methods.register(GeneralHypotheses)
def _hypotheses(x: GeneralHypotheses, conf_int: bool = False, conf_level: float = 0.95) -> TidyFrame:
    factors, names = list(x.statements.factors), x.statements.names
    contrasts = [name.removeprefix(f"{factor}: ") for factor, name in zip(factors, names)] or list(names)
    labels = {"term": factors or None, "contrast": contrasts}
    if isinstance(x, SimultaneousIntervals):
        return table(labels | dict(zip(("estimate", "conf.low", "conf.high"), x.table.T)))
    tests = x.tests()
    estimates, errors, statistics, p = tests.table.T
    limits = dict(zip(("conf.low", "conf.high"), x.confint(level=conf_level).table.T[1:])) if conf_int else {}
    tested = {"statistic": statistics, "p.value" if tests.method in ("none", "univariate") else "adj.p.value": p}
    return table(
        labels | {"null.value": x.statements.rhs, "estimate": estimates, "std.error": errors} | limits | tested
    )
