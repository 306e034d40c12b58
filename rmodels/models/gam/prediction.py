"""Predictions from an additive model."""

from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.formulas.frame import OFFSET, ModelFrame
from rmodels.formulas.matrix import INTERCEPT
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.gam.layout import AdditiveRows
from rmodels.models.gam.verbs import posterior_covariance
from rmodels.numerics import Booleans, Floats
from rmodels.printing.containers import Array, NamedList, named
from rmodels.printing.render import attributes_text
from rmodels.values.kinds import missing_rows


class TermPredictions(NamedList):
    """Each term's share and its standard error, with the intercept beside them."""

    attributes: dict[str, Any]

    def r_text(self, digits: int | None = None) -> str:
        return super().r_text(digits) + attributes_text(self.attributes, digits)


def standard_errors(x: Floats, covariance: Floats) -> Floats:
    return np.sqrt(np.maximum(np.einsum("ij,ij->j", covariance @ x.T, x.T), 0.0))


def column_means(fit: AdditiveModel) -> Floats:
    """Those of the parametric columns, with zero for the smooths'."""
    means = np.zeros(len(fit.layout.names))
    means[: fit.nsdf] = sum(block.sum(axis=0) for _, block in fit.rows.blocks()) / len(fit.frame)
    return means


def errors_with_mean(x: Floats, span: slice, means: Floats, covariance: Floats) -> Floats:
    """The standard errors of one smooth, whose columns are `x`, plus the overall mean."""
    variances = np.square(standard_errors(x, covariance[span, span]))
    return np.sqrt(np.maximum(variances + 2 * x @ (covariance[span] @ means) + means @ covariance @ means, 0.0))


@generics.predict.register(AdditiveModel)
def _predict(
    fit: AdditiveModel,
    newdata: Any = None,
    type: str = "link",
    se_fit: bool = False,
    terms: Any = None,
    exclude: Any = None,
    *,
    unconditional: bool = False,
) -> Any:
    kind = choose(type, ("link", "response", "terms", "iterms", "lpmatrix"), "type")
    if unconditional and fit.estimate.corrected is None:
        warn("Smoothness uncertainty corrected covariance not available: it needs method REML or ML")
    spans = _chosen_spans(fit, terms, exclude)
    frame = _frame(fit, newdata, spans)
    rows, covariance = AdditiveRows(fit.layout, frame), posterior_covariance(fit, unconditional)
    missing = np.any([missing_rows(frame.values[label]) for label in frame.values] or [np.zeros(len(frame), bool)], 0)
    if kind in ("terms", "iterms"):
        spans.pop(INTERCEPT, None)
        return _by_term(fit, rows, spans, missing, covariance if se_fit else None, kind == "iterms")
    used = np.zeros(rows.shape[1])
    for span in spans.values():
        used[span] = 1.0
    offset = frame.offset
    if kind == "lpmatrix":
        matrix = frame.padded(np.where(missing[:, None], np.nan, rows.dense() * used), fit.layout.names)
        return matrix.with_attributes({"model.offset": 0.0 if offset is None else offset.view(Array)})
    values, errors = np.empty((2, len(frame)))
    for part, block in rows.blocks():
        values[part] = block @ (fit.estimate.coefficients * used)
        if se_fit:
            errors[part] = standard_errors(block, covariance * used * used[:, None])
    values = np.where(missing, np.nan, values if offset is None else values + offset)
    if kind == "response":
        values, errors = fit.family.linkinv(values), errors * np.abs(fit.family.mu_eta(values))
    if not se_fit:
        return frame.padded(values)
    return NamedList({"fit": frame.padded(values), "se.fit": frame.padded(np.where(missing, np.nan, errors))})


def _frame(fit: AdditiveModel, newdata: Any, spans: dict[str, slice]) -> ModelFrame:
    """As in mgcv, an offset in the formula is part of a prediction, and the `offset` argument is not."""
    frame = fit.frame
    if OFFSET in frame.values:
        warn("predictions leave out the 'offset' argument, as R's do: to include it, put offset() in the formula")
        values = {label: value for label, value in frame.values.items() if label != OFFSET}
        frame = frame.replace(values=values, arguments=frame.arguments | {"offset": None})
    if newdata is None:
        return frame
    # A random effect that is left out needs no column, and may have new levels.
    needed = {*frame.terms.offsets, *(label for term in fit.design.terms for label in term)}
    for smooth in fit.layout.smooths:
        needed.update(smooth.variables if smooth.label in spans or not smooth.is_random else ())
    return frame.for_new_data(newdata, [label for label in frame.values if label in needed])


def _chosen_spans(fit: AdditiveModel, terms: Any, exclude: Any) -> dict[str, slice]:
    spans = ({INTERCEPT: slice(0, 1)} if fit.design.intercept else {}) | fit.layout.spans

    def labels(given: Any, argument: str) -> list[str]:
        found = np.atleast_1d(np.asarray(given, dtype=object)).tolist()
        for label in found:
            if not isinstance(label, str) or label not in spans:
                raise ArgumentError(f"non-existent {argument} requested: {label!r}{suggestion(str(label), spans)}")
        return found

    left_out = [] if exclude is None else labels(exclude, "exclude terms")
    return {
        label: spans[label] for label in (spans if terms is None else labels(terms, "terms")) if label not in left_out
    }


def _by_term(
    fit: AdditiveModel,
    rows: AdditiveRows,
    spans: dict[str, slice],
    missing: Booleans,
    covariance: Floats | None,
    with_mean: bool,
) -> Any:
    coefficients, frame = fit.estimate.coefficients, rows.frame
    values, errors = np.empty((2, len(frame), len(spans)))
    centred = [each.label for each in fit.layout.smooths if with_mean and each.is_centred]
    means = column_means(fit) if centred else np.empty(0)
    for part, block in rows.blocks():
        for at, (label, span) in enumerate(spans.items()):
            values[part, at] = block[:, span] @ coefficients[span]
            if covariance is not None and label in centred:
                errors[part, at] = errors_with_mean(block[:, span], span, means, covariance)
            elif covariance is not None:
                errors[part, at] = standard_errors(block[:, span], covariance[span, span])
    values[missing] = errors[missing] = np.nan
    attributes = {"constant": named(coefficients[:1], [INTERCEPT])} if fit.design.intercept else {}
    if covariance is None:
        return frame.padded(values, list(spans)).with_attributes(attributes)
    result = TermPredictions({"fit": frame.padded(values, list(spans)), "se.fit": frame.padded(errors, list(spans))})
    result.attributes = attributes
    return result
