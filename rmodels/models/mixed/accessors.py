"""lme4's functions that read a part of a fit."""

from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError
from rmodels.models.mixed.base import MixedModel
from rmodels.models.mixed.components import ConditionalModes, VarianceComponents
from rmodels.models.mixed.preparation import SINGULAR_BELOW
from rmodels.printing.containers import NamedVector


def _mixed(fit: object, caller: str) -> MixedModel:
    return fit if isinstance(fit, MixedModel) else no_method(caller, fit)


@public
def fixef(object: MixedModel, add_dropped: bool = False) -> NamedVector:
    """The fixed effects of a mixed model (lme4's `fixef`).

    Args:
        object: A fit by `lmer` or `glmer`.
        add_dropped: Whether to keep the aliased ones, as NA.

    >>> fixef(lmer("extra ~ 1 + (1 | ID)", data=data("sleep")))
    (Intercept)
           1.54
    """
    return _mixed(object, "fixef").fixef(add_dropped)


@public
def ranef(object: MixedModel, condVar: bool = True) -> ConditionalModes:
    """The predicted random effects, as a table for each grouping (lme4's `ranef`).

    Args:
        object: A fit by `lmer` or `glmer`.
        condVar: Whether to give their conditional standard deviations too, as `condsd`.

    >>> head(ranef(lmer("extra ~ group + (1 | ID)", data=data("sleep"))).ID, 1)
      (Intercept)
    1  -0.2118668
    """
    return _mixed(object, "ranef").ranef(condVar)


@public
def VarCorr(x: MixedModel) -> VarianceComponents:
    """The standard deviations and correlations of the random effects (lme4's `VarCorr`).

    Args:
        x: A fit by `lmer` or `glmer`.

    >>> VarCorr(lmer("extra ~ group + (1 | ID)", data=data("sleep")))
     Groups   Name        Std.Dev.
     ID       (Intercept) 1.68770
     Residual             0.86974
    """
    return _mixed(x, "VarCorr").VarCorr()


@public
def ngrps(object: MixedModel) -> NamedVector:
    """The number of levels of each grouping (lme4's `ngrps`).

    Args:
        object: A fit by `lmer` or `glmer`.

    >>> ngrps(lmer("extra ~ group + (1 | ID)", data=data("sleep")))
    ID
    10
    """
    return _mixed(object, "ngrps").ngrps()


@public
def isSingular(x: MixedModel, tol: float = SINGULAR_BELOW) -> bool:
    """Whether a variance is estimated as zero, or a correlation as perfect (lme4's `isSingular`).

    Args:
        x: A fit by `lmer` or `glmer`.
        tol: A relative standard deviation below this counts as zero.

    >>> isSingular(lmer("extra ~ group + (1 | ID)", data=data("sleep")))
    False
    """
    return _mixed(x, "isSingular").isSingular(tol)


@public
def REMLcrit(object: MixedModel) -> float:
    """Minus twice the restricted log-likelihood (lme4's `REMLcrit`).

    Args:
        object: A fit by `lmer`, with `REML=True`.

    >>> rprint(REMLcrit(lmer("extra ~ group + (1 | ID)", data=data("sleep"))), digits=4)
    [1] 69.96
    """
    if not _mixed(object, "REMLcrit").by_reml:
        raise ArgumentError("REMLcrit() needs a fit by lmer(REML=True): use logLik() for this one")
    return object.criterion_value
