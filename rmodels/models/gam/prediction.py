"""Predictions from an additive model."""

from typing import TYPE_CHECKING

import numpy as np

from rmodels.core.types import Data, Selection
from rmodels.errors import ArgumentError, suggestion, warn
from rmodels.formulas.frame import OFFSET, ModelFrame
from rmodels.formulas.matrix import INTERCEPT
from rmodels.inference.estimates import Estimates
from rmodels.inference.prediction import linear_prediction
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, named
from rmodels.printing.render import attributes_text
from rmodels.values.kinds import missing_rows

if TYPE_CHECKING:
    from rmodels.models.gam.fit import AdditiveModel


class TermPredictions(NamedList):
    """Each term's share and its standard error, with the intercept beside them."""

    attributes: dict[str, NamedVector]

    def r_text(self, digits: int | None = None) -> str:
        return super().r_text(digits) + attributes_text(self.attributes, digits)


def column_means(fit: "AdditiveModel") -> Floats:
    """Those of the parametric columns, with zero for the smooths'."""
    means = np.zeros(len(fit.layout.names))
    means[: fit.nsdf] = sum(block.sum(axis=0) for _, block in fit.rows.blocks()) / len(fit.frame)
    return means


def term_errors(x: Floats, span: slice, found: Estimates, means: Floats | None = None) -> Floats:
    """The standard errors of one term, whose columns are `x`. With `means`, of that term plus the overall mean."""
    spread = x @ found.root[span]
    if means is not None:
        spread += means @ found.root
    return np.sqrt(np.einsum("ij,ij->i", spread, spread) * found.scale)


def predicted(
    fit: "AdditiveModel",
    found: Estimates,
    newdata: Data | None,
    kind: str,
    se_fit: bool,
    terms: Selection | None,
    exclude: Selection | None,
) -> NamedVector | Matrix | NamedList:
    spans = _chosen_spans(fit, terms, exclude)
    frame = _frame(fit, newdata, spans)
    if kind in ("terms", "iterms"):
        spans.pop(INTERCEPT, None)
        return _by_term(fit, found, frame, spans, se_fit, with_mean=kind == "iterms")
    used = np.zeros(len(found.names))
    for span in spans.values():
        used[span] = 1.0
    if kind == "lpmatrix":
        matrix = _labelled(frame, fit.rows_on(frame).dense() * used, fit.layout.names)
        return matrix.with_attributes({"model.offset": 0.0 if frame.offset is None else frame.offset.view(Array)})
    chosen = found.replace(values=found.values * used, root=found.root * used[:, None])
    result = linear_prediction(fit, frame, se_fit, chosen)
    if kind == "response":
        result = result.through(fit.link)
    values = _labelled(frame, result.values)
    return NamedList({"fit": values, "se.fit": _labelled(frame, result.errors)}) if se_fit else values


def _labelled(frame: ModelFrame, values: Floats, columns: list[str] | None = None) -> NamedVector | Matrix:
    """As in mgcv, a row that lacks any variable is NA throughout."""
    for variable in frame.values.values():
        values[missing_rows(variable)] = np.nan
    return frame.padded(values, columns)


def _frame(fit: "AdditiveModel", newdata: Data | None, spans: dict[str, slice]) -> ModelFrame:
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


def _chosen_spans(fit: "AdditiveModel", terms: Selection | None, exclude: Selection | None) -> dict[str, slice]:
    spans = ({INTERCEPT: slice(0, 1)} if fit.design.intercept else {}) | fit.layout.spans

    def labels(given: Selection, argument: str) -> list[str]:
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
    fit: "AdditiveModel", found: Estimates, frame: ModelFrame, spans: dict[str, slice], se_fit: bool, with_mean: bool
) -> NamedVector | Matrix | NamedList:
    """Unlike those of `lm`, the parametric terms are not centred."""
    values, errors = np.empty((2, len(frame), len(spans)))
    centred = [each.label for each in fit.layout.smooths if each.is_centred]
    means = dict.fromkeys(centred, column_means(fit)) if with_mean else {}
    for part, block in fit.rows_on(frame).blocks():
        for at, (label, span) in enumerate(spans.items()):
            values[part, at] = block[:, span] @ found.values[span]
            if se_fit:
                errors[part, at] = term_errors(block[:, span], span, found, means.get(label))
    shares = _labelled(frame, values, list(spans))
    attributes = {"constant": named(found.values[:1], [INTERCEPT])} if fit.design.intercept else {}
    if not se_fit:
        return shares.with_attributes(attributes)
    result = TermPredictions({"fit": shares, "se.fit": _labelled(frame, errors, list(spans))})
    result.attributes = attributes
    return result
