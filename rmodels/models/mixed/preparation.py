"""What `lmer` and `glmer` do before and after their searches: the frame, and lme4's checks."""

from rmodels.errors import ArgumentError, DataError, FormulaError, warn
from rmodels.evaluation.environment import Environment
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.deparser import deparse
from rmodels.language.formula import to_formula
from rmodels.models.mixed.control import MixedControl
from rmodels.models.mixed.effects import RandomEffects, build_effects
from rmodels.models.mixed.specification import Specification, specify
from rmodels.numerics import Floats
from rmodels.printing.text import tell

SINGULAR = "boundary (singular) fit: see help('isSingular')"
SINGULAR_BELOW = 1e-4
NO_BARS = "No random effects terms specified in formula: add one such as (1 | group), or use lm() or glm()"


def prepare(
    formula: object, data: object, control: object, has_scale: bool, *frame_arguments: object
) -> tuple[Specification, ModelFrame, RandomEffects]:
    """`has_scale` says whether there is a residual variance, from which an effect for each row cannot be told."""
    if not isinstance(control, MixedControl):
        raise ArgumentError("'control' must come from lmerControl() or glmerControl()")
    environment, written = Environment.of(data, formula), to_formula(formula)
    columns = tuple(environment.table.names) if written.has_dot and environment.table is not None else None
    if not (specification := specify(written, columns)).bars:
        raise FormulaError(NO_BARS)
    frame = build_frame(specification.fixed, environment, *frame_arguments)
    random, rows = build_effects(specification.bars, frame), len(frame)
    for block in random.blocks:
        if block.shape[1] < 2:
            cause = f"{block.name} is '{block.factor.levels[0]}' in every row used"
            _report(control, "check_nlev_gtr_1", f"grouping factors must have > 1 sampled level: {cause}")
        if has_scale and block.shape[1] >= rows:
            problem = (
                f"number of levels of each grouping factor must be < number of observations (problems: {block.name})"
            )
            _report(control, "check_nobs_vs_nlev", f"{problem}: every row is a group of its own")
    for term in random.terms:
        if (effects := len(term.design.names) * random.blocks[term.block].shape[1]) + has_scale > rows:
            _report(
                control,
                "check_nobs_vs_nRE",
                f"number of observations (={rows}) {'<=' if has_scale else '<'} number of random effects (={effects}) "
                f"for term {deparse(term.bar.node)}; the random-effects parameters "
                f"{'and the residual variance (or scale parameter) ' * has_scale}are probably unidentifiable",
            )
    return specification, frame, random


def _report(control: MixedControl, check: str, message: str, default: str = "stop") -> bool:
    """Do what the control asks about a failed check, and say whether that was anything."""
    action = control.checks.get(check, default)
    if action == "stop":
        raise DataError(message)
    if action != "ignore":
        (warn if action == "warning" else tell)(message)
    return action != "ignore"


def convergence_notes(control: MixedControl, random: RandomEffects, theta: Floats, failure: str) -> tuple[str, ...]:
    """Report a search that failed or ended on the boundary. The fit prints the notes again."""
    if failure:
        warn(message := f"Model failed to converge: {failure}")
        return (message,)
    is_singular = theta[random.on_diagonal].min() < SINGULAR_BELOW
    return (SINGULAR,) if is_singular and _report(control, "check_conv_singular", SINGULAR, "message") else ()
