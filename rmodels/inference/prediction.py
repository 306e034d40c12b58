"""Predictions from a linear predictor, with standard errors and limits."""

import numpy as np

from rmodels.core.arguments import choose, chosen_positions
from rmodels.core.boundary import public
from rmodels.core.records import Record
from rmodels.core.types import Data, Selection
from rmodels.errors import warn
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import Design
from rmodels.inference.estimates import Estimates, HasEstimates, critical_value
from rmodels.inference.links import IDENTITY, Link
from rmodels.numerics import Booleans, Floats
from rmodels.numerics.rows import Rows
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, named

_ESTIMABLE_TOLERANCE = 1e-6


class Prediction(Record):
    """Values for the rows of a frame: one for each row or, with `columns`, one for each row and term."""

    frame: ModelFrame
    values: Floats
    errors: Floats
    """Empty unless they were asked for."""
    columns: list[str] | None = None
    attributes: dict[str, object]
    """What R prints after the values."""

    def through(self, link: Link) -> "Prediction":
        """On the scale of the response, with errors by the delta method."""
        errors = self.errors * np.abs(link.mu_eta(self.values)) if self.errors.size else self.errors
        return self.replace(values=link.linkinv(self.values), errors=errors)

    def limits(self, df: float, level: float, noise: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """Those of the mean or, with the variance `noise` of a new response, those of that."""
        margins = np.sqrt(np.square(self.errors).T + noise).T * critical_value(df, level)
        return self.values - margins, self.values + margins

    def labelled(self, values: Floats | None = None) -> NamedVector | Matrix:
        return self.frame.padded(self.values if values is None else values, self.columns).with_attributes(
            self.attributes
        )

    def with_limits(self, limits: tuple[Floats, Floats]) -> NamedVector | Matrix:
        return self.frame.padded(np.array((self.values, *limits)).T, ["fit", "lwr", "upr"])

    def labelled_errors(self, is_named: bool = True) -> NamedVector | Matrix | Array:
        errors = self.frame.padded(self.errors, self.columns)
        return errors if is_named else np.array(errors).view(Array)


class HasLinearPredictor(HasEstimates):
    """A model whose mean is the inverse link of X b, for a formula's terms. It gets `predict`, `Anova` and `vif`."""

    frame: ModelFrame
    design: Design

    @property
    def coefficients(self) -> NamedVector:
        return named(self.estimates.values, self.estimates.names)

    @property
    def link(self) -> Link:
        return IDENTITY

    @property
    def term_spans(self) -> dict[str, slice]:
        """The coefficients of each term, by its label."""
        return dict(zip(self.design.labels, self.design.spans))

    def rows_on(self, frame: ModelFrame) -> Rows:
        """X, with a column for each coefficient."""
        return self.design.on(frame)

    def row_space(self) -> Floats:
        """Orthonormal columns that span the fitted rows of X. Only a model with aliased coefficients needs it."""
        x, kept = self.rows_on(self.frame).dense(), self.estimates.kept
        return np.linalg.qr(x.T @ np.linalg.qr(x[:, kept]).Q).Q

    def is_estimable(self, x: Floats) -> Booleans:
        """For each row of `x`, whether its prediction is the same whichever aliased columns were dropped."""
        if not self.estimates.is_aliased:
            return np.ones(len(x), bool)
        spanned = self.row_space()
        outside = np.linalg.norm(x - x @ spanned @ spanned.T, axis=1)
        return ~(outside > _ESTIMABLE_TOLERANCE * np.linalg.norm(x, axis=1))

    @public
    def predict(
        self, newdata: Data | None = None, type: str = "link", se_fit: bool = False
    ) -> NamedVector | Matrix | NamedList:
        """Predict for new rows, or for the fitted ones.

        Args:
            newdata: A table with the predictors.
            type: The scale: "link" or "response".
            se_fit: Whether to give a list with the standard errors too.
        """
        found = linear_prediction(self, self.frame if newdata is None else self.frame.for_new_data(newdata), se_fit)
        found = found.through(self.link) if choose(type, ("link", "response"), "type") == "response" else found
        return NamedList({"fit": found.labelled(), "se.fit": found.labelled_errors()}) if se_fit else found.labelled()


def linear_prediction(
    fit: HasLinearPredictor, frame: ModelFrame, with_errors: bool, estimates: Estimates | None = None
) -> Prediction:
    """X b plus the offset, from the fit's own estimates unless others are given."""
    found, rows, attributes = estimates or fit.estimates, fit.rows_on(frame), dict[str, object]()
    if found.is_aliased and frame is not fit.frame:
        x = rows.dense()
        values = x[:, found.kept] @ found.values[found.kept]  # as in R, an NA in an aliased column does no harm
        if len(doubtful := np.flatnonzero(~fit.is_estimable(x))):
            warn('prediction from rank-deficient fit; attr(*, "non-estim") has doubtful cases')
            attributes["non-estim"] = named(doubtful + 1, frame.rows.names(doubtful))
    else:
        values = rows.times(found.usable_values)
    errors = np.sqrt(rows.squared_norms(found.root) * found.scale) if with_errors else np.empty(0)
    offset = frame.offset
    return Prediction(
        frame=frame, values=values if offset is None else values + offset, errors=errors, attributes=attributes
    )


def term_prediction(
    fit: HasLinearPredictor, frame: ModelFrame, terms: Selection | None = None, estimates: Estimates | None = None
) -> Prediction:
    """Each term's share of the linear predictor, centred if there is an intercept."""
    found, x, constant = estimates or fit.estimates, fit.rows_on(frame).dense(), 0.0
    if fit.design.intercept:
        means = sum(block.sum(axis=0) for _, block in fit.rows_on(fit.frame).blocks()) / len(fit.frame)
        x -= means
        constant = float(means @ found.usable_values)
    spans = fit.term_spans
    labels = [list(spans)[at] for at in chosen_positions(list(spans), terms, "terms")]
    shares, variances = np.empty((2, len(x), len(labels)))
    for at, span in enumerate(map(spans.__getitem__, labels)):
        shares[:, at] = x[:, span] @ found.usable_values[span]
        variances[:, at] = np.einsum("ij,ij->i", x[:, span] @ (found.root[span] @ found.root[span].T), x[:, span])
    errors = np.sqrt(variances * found.scale)
    return Prediction(frame=frame, values=shares, errors=errors, columns=labels, attributes={"constant": constant})
