"""Predictions and simulations, with all, some or none of the random effects."""

from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from rmodels.core.types import FormulaLike
from rmodels.distributions.draws import rnorm
from rmodels.errors import ArgumentError, DataError, some_of, warn
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.checks import check_new_columns
from rmodels.formulas.frame import OFFSET, ModelFrame
from rmodels.inference.prediction import Prediction, linear_prediction
from rmodels.language.deparser import deparse
from rmodels.language.formula import to_formula
from rmodels.language.nodes import names_in
from rmodels.models.mixed.effects import RandomEffects, RandomTerm, grouping
from rmodels.models.mixed.specification import specify
from rmodels.numerics import Floats, Integers
from rmodels.values.kinds import level_of_double

if TYPE_CHECKING:
    from rmodels.models.mixed.base import MixedModel

RandomPart: TypeAlias = FormulaLike | float | None
"""None for all the random effects, NA or "~0" for none, or a formula of some."""


def chosen_terms(random: RandomEffects, re_form: RandomPart) -> list[RandomTerm]:
    if re_form is None:
        return random.terms
    if str(re_form) in ("nan", "NA", "<NA>", "[1] NA"):
        return []
    known = {(term.bar.group, term.bar.terms.terms, term.bar.terms.intercept): term for term in random.terms}
    wanted = {(bar.group, bar.terms.terms, bar.terms.intercept): bar for bar in specify(to_formula(re_form)).bars}
    if absent := [deparse(bar.node) for key, bar in wanted.items() if key not in known]:
        raise ArgumentError(f"random effects specified in re.form that were not present in original model: {absent[0]}")
    return [term for key, term in known.items() if key in wanted]


def mixed_prediction(
    fit: "MixedModel", newdata: object, terms: list[RandomTerm], allow_new_levels: bool, with_errors: bool
) -> Prediction:
    frame = fit.frame
    if newdata is not None:
        labels = [
            label for design in (fit.design, *(x.design for x in terms)) for term in design.terms for label in term
        ]
        if OFFSET in frame.values:
            warn("these predictions include the 'offset' argument, which lme4's leave out, so R's numbers differ")
        offsets = [*fit.terms.offsets, *[OFFSET] * (OFFSET in frame.values)]
        frame = frame.for_new_data(newdata, dict.fromkeys(labels + offsets))
    if not terms:
        return linear_prediction(fit, frame, with_errors)
    found, rows = linear_prediction(fit, frame, False), _on_rows(fit, frame, terms, allow_new_levels)
    errors = found.errors
    if with_errors:
        if len(fit.random.terms) > 1:
            warn("with several random-effect terms, lme4 2.0 gives other standard errors than these, or none")
        x = (fit.design.on(frame).dense()[:, fit.fixed.kept] @ fit.fixed.to_coefficients).T
        errors = fit.sigma * np.sqrt(fit.factor.with_beta.leverages(x, rows))
    return found.replace(values=found.values + rows.times(fit.effects), errors=errors)


def _on_rows(fit: "MixedModel", frame: ModelFrame, terms: list[RandomTerm], allow_new_levels: bool) -> RandomEffects:
    """Z for the frame's rows, with zeros for the other terms and for new levels."""
    blocks = []
    for at, block in enumerate(fit.random.blocks):
        values, codes = np.zeros((block.shape[0], len(frame))), np.zeros(len(frame), np.intp)
        if own := [term for term in terms if term.block == at]:
            codes = (
                block.factor.codes
                if frame is fit.frame
                else _codes(own[0], block.factor.levels, frame, fit.frame, allow_new_levels)
            )
        for term in own:
            values[term.span] = np.where(codes < 0, 0.0, term.design.on(frame).dense().T)
        blocks.append(block.replace(values=values, factor=block.factor.replace(codes=np.maximum(codes, 0))))
    return fit.random.replace(blocks=blocks)


def _codes(
    term: RandomTerm, levels: tuple[str, ...], frame: ModelFrame, fitted: ModelFrame, allow_new_levels: bool
) -> Integers:
    """Each new row's level, or -1. Levels match by their text, so the number 308 finds "308"."""
    for node in term.bar.groups:
        check_new_columns(deparse(node), list(names_in(node, fields=False)), frame.environment, fitted.environment)
    new = grouping(term.bar, {deparse(node): evaluate(node, frame.environment) for node in term.bar.groups})
    if len(new.codes) != len(frame):
        raise DataError(f"'newdata' needs the column {term.bar.group}, unless re_form=\"~0\" leaves its effects out")
    codes = new.replace(levels=tuple(map(level_of_double, new.levels))).with_levels(map(level_of_double, levels)).codes
    if (codes < 0).any() and not allow_new_levels:
        unknown = dict.fromkeys((*new.levels, "NA")[code] for code in new.codes[codes < 0])
        raise DataError(
            f"new levels detected in newdata: {some_of(list(unknown))}; allow_new_levels=True gives them the "
            f"average over {term.bar.group}"
        )
    return codes


def simulated_predictors(fit: "MixedModel", count: int, kept: list[RandomTerm]) -> Floats:
    """A row for each simulation, with new effects for the terms that are not `kept`, drawn in lme4's order."""
    random, effects = fit.random, [np.repeat(each[None], count, axis=0) for each in fit.effects]
    new = [term for term in random.terms if term not in kept]
    sizes = [effects[term.block][0, term.span].size for term in new]
    draws = np.asarray(rnorm(count * sum(sizes))).reshape(count, -1)
    for term, own in zip(new, np.split(draws, np.cumsum(sizes), axis=1)):
        spherical = own.reshape(count, -1, len(term.design.names)).transpose(0, 2, 1)
        effects[term.block][:, term.span] = fit.sigma * term.template(fit.theta) @ spherical
    return fit.fixed_predictor + np.array([random.times(each) for each in zip(*effects)])
