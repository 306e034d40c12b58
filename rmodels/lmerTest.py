"""`from rmodels.lmerTest import *` is R's `library(lmerTest)`: its `lmer` hides lme4's, and adds p-values."""

import inspect

from rmodels.core.boundary import records_call
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.language.call import Call
from rmodels.models.mixed import linear
from rmodels.models.mixed.control import MixedControl
from rmodels.models.mixed.tested import TestedMixedModel, ranova

__all__ = ["lmer", "ranova"]


@records_call
def lmer(
    call: Call,
    /,
    formula: FormulaLike,
    data: Data | None = None,
    REML: bool = True,
    control: MixedControl | None = None,
    *,
    subset: VectorLike | None = None,
    weights: VectorLike | None = None,
    na_action: NaAction | None = None,
    offset: VectorLike | None = None,
    contrasts: Contrasts | None = None,
) -> TestedMixedModel:
    """Fit a linear mixed model whose `summary`, `anova` and `drop1` have Satterthwaite's tests (lmerTest's `lmer`).

    Args:
        formula: The model, with random effects such as `(1 | g)`, `(x | g)`, `(x || g)` and `(1 | a/b)`.
        data: The table that holds the variables.
        REML: Whether to maximise the restricted likelihood, and not the likelihood.
        control: Settings from `lmerControl`.
        subset: The rows to use, as R text such as "x > 0" or as an array.
        weights: Each row's precision, as R text or an array.
        na_action: Rows with missing values meet "na.omit" (the default), "na.exclude" or "na.fail".
        offset: A known part of the linear predictor.
        contrasts: It maps factors to names such as "contr.sum", or to matrices.

    >>> from rmodels.lmerTest import lmer
    >>> rprint(anova(lmer("extra ~ group + (1 | ID)", data=data("sleep")))["DenDF"], digits=4)
    [1] 9
    """
    rows = {"subset": subset, "weights": weights, "na_action": na_action, "offset": offset}
    fit = inspect.unwrap(linear.lmer)(call, formula, data, REML, control, contrasts=contrasts, **rows)
    return fit.recast(TestedMixedModel, fitter=lmer)
