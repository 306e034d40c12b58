"""`lmerControl` and `glmerControl`."""

from collections.abc import Mapping, Sequence

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public
from rmodels.errors import ArgumentError, suggestion
from rmodels.printing.result import Result

_OPTIMIZERS = ("nloptwrap", "bobyqa", "Nelder_Mead", "nlminbwrap", "optimx")
_CHECKS = ("check_nobs_vs_nlev", "check_nlev_gtr_1", "check_nobs_vs_nRE", "check_conv_singular")
# These tune lme4's own searches, and cannot change a fit that has converged.
_WITHOUT_EFFECT = (
    "restart_edge", "boundary_tol", "autoscale", "tolPwrss", "nAGQ0initStep", "check_nobs_vs_rankZ",
    "check_conv_grad", "check_conv_hess",
)  # fmt: skip


class MixedControl(Result):
    """The result of `lmerControl` and `glmerControl`."""

    optimizer: str
    most_evaluations: int
    calc_derivs: bool | None
    checks: dict[str, str]

    def r_text(self, digits: int | None = None) -> str:
        return f"Mixed model control: optimizer {self.optimizer}, at most {self.most_evaluations} evaluations\n"


def _control(
    optimizer: str | Sequence[str], limits: Mapping[str, object], calc_derivs: bool | None, others: Mapping[str, object]
) -> MixedControl:
    for name in others:
        if name not in (known := _CHECKS + _WITHOUT_EFFECT):
            raise ArgumentError(f"unused argument '{name}' in the control of a mixed model{suggestion(name, known)}")
    actions = ("stop", "warning", "message", "ignore")
    most = next((limits[name] for name in ("maxfun", "maxeval", "maxit") if name in limits), 10_000)
    return MixedControl(
        optimizer=choose(optimizer if isinstance(optimizer, str) else optimizer[-1], _OPTIMIZERS, "optimizer"),
        most_evaluations=check_count(most, "maxfun"),
        calc_derivs=calc_derivs,
        checks={name: choose(others[name], actions, name) for name in _CHECKS if name in others},
    )


@public
def lmerControl(
    optimizer: str = "nloptwrap",
    *,
    calc_derivs: bool | None = None,
    optCtrl: Mapping[str, object] | None = None,
    **checks: object,
) -> MixedControl:
    """Settings for `lmer` (lme4's `lmerControl`).

    Args:
        optimizer: The name that a note on convergence shows. One search serves for all of lme4's.
        calc_derivs: It has no effect on `lmer`.
        optCtrl: Its "maxfun" or "maxeval" limits the number of evaluations.
        **checks: "ignore" or "warning" relaxes `check_nobs_vs_nlev`, `check_nlev_gtr_1`, `check_nobs_vs_nRE` or
            `check_conv_singular`.

    >>> lmerControl(optimizer="bobyqa").optimizer
    'bobyqa'
    """
    return _control(optimizer, optCtrl or {}, calc_derivs, checks)


@public
def glmerControl(
    optimizer: str | Sequence[str] = "Nelder_Mead",
    *,
    calc_derivs: bool | None = None,
    optCtrl: Mapping[str, object] | None = None,
    **checks: object,
) -> MixedControl:
    """Settings for `glmer` (lme4's `glmerControl`).

    Args:
        optimizer: The name that a note on convergence shows. One search serves for all of lme4's.
        calc_derivs: Whether standard errors come from the deviance's Hessian. By default they do for fewer than
            10,000 rows and 20 parameters.
        optCtrl: Its "maxfun" or "maxeval" limits the number of evaluations.
        **checks: "ignore" or "warning" relaxes `check_nlev_gtr_1`, `check_nobs_vs_nRE` or `check_conv_singular`.

    >>> glmerControl(optimizer="bobyqa").optimizer
    'bobyqa'
    """
    return _control(optimizer, optCtrl or {}, calc_derivs, checks)
