"""Predictions of a generalized linear model."""

import math
from typing import TYPE_CHECKING

from rmodels.core.types import Data, Selection
from rmodels.inference.prediction import linear_prediction, term_prediction
from rmodels.models.glm.summary import chosen_dispersion
from rmodels.printing.containers import Matrix, NamedList, NamedVector
from rmodels.printing.numbers import undefined

if TYPE_CHECKING:
    from rmodels.models.glm.fit import GeneralizedModel


def predictions(
    fit: "GeneralizedModel", newdata: Data | None, kind: str, se_fit: bool, dispersion: float | None,
    terms: Selection | None,
) -> NamedVector | Matrix | NamedList:  # fmt: skip
    frame = fit.frame if newdata is None else fit.frame.for_new_data(newdata)
    estimates = fit.estimates.replace(scale=chosen_dispersion(fit, dispersion)) if se_fit else fit.estimates
    if kind == "terms":
        found = term_prediction(fit, frame, terms, estimates)
    else:
        found = linear_prediction(fit, frame, se_fit, estimates)
        found = found.replace(values=fit.estimate.eta) if newdata is None else found
        found = found.through(fit.link) if kind == "response" else found
    if not se_fit:
        return found.labelled()
    # With one row or one coefficient R loses the errors' names, and gets them back only from a varying slope.
    is_flat = kind == "link" or (kind == "response" and fit.family.link == "identity")
    errors = found.labelled_errors(not (is_flat and 1 in (len(frame), fit.rank)))
    scale = undefined(math.sqrt(estimates.scale))
    return NamedList({"fit": found.labelled(), "se.fit": errors, "residual.scale": scale})
