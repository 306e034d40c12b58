"""The columns of all the terms that a search has met, reduced to one triangle."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rmodels.errors import DataError
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import Design, DesignMatrix, Part, build_design
from rmodels.formulas.terms import Term
from rmodels.models.lm.fit import LinearModel, numeric_response
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows, squared
from rmodels.selection.regressions import Group, Regressions

_Coding = frozenset[tuple[str, int]]


def _coding(parts: Sequence[Part]) -> _Coding:
    """What tells a term's columns apart. The order of its variables changes no fit."""
    return frozenset((part.label, 0 if part.lookup is None else len(part.lookup)) for part in parts)


def net_response(frame: ModelFrame) -> Floats:
    response, offset = numeric_response(frame), frame.offset
    if response.ndim > 1:
        raise DataError(f"terms are chosen for one response at a time, and {frame.terms.response} has several")
    return response if offset is None else response - offset


def regressions_on(rows: DesignMatrix, tol: float = 1e-7) -> Regressions:
    """Read the rows, once."""
    weights = rows.frame.weights
    triangle = reduce_rows(rows, net_response(rows.frame), weights)
    if not np.isfinite(triangle).all():
        raise DataError("NA/NaN/Inf in 'x': a product of variables is too large for a double")
    return Regressions(triangle, len(rows.frame) if weights is None else int(np.count_nonzero(weights)), tol)


class ColumnPool:
    """The columns for any set of terms on one frame's rows.

    A factor in an interaction is coded by contrasts or by indicators, depending on the other terms, so a term
    may have several blocks of columns. The rows are read again only when a block is new.
    """

    def __init__(
        self, frame: ModelFrame, settings: dict[str, Any], design: Design, regressions: Regressions | None = None
    ) -> None:
        self.frame, self.contrasts, self.tol = frame, settings.get("contrasts"), settings.get("tol", 1e-7)
        self.constant = [0] if design.intercept else []
        self._blocks: dict[_Coding, Group] = {}
        self._fixed: dict[Term, Group] = {}
        self._adopt(design, regressions)

    @classmethod
    def of(cls, fit: LinearModel) -> "ColumnPool":
        regressions = Regressions(squared(fit.triangle), fit.nobs, fit.settings.get("tol", 1e-7))
        return cls(fit.frame, fit.settings, fit.design, regressions)

    def _adopt(self, design: Design, regressions: Regressions | None = None) -> None:
        self.design, self.regressions = design, regressions or regressions_on(design.on(self.frame), self.tol)
        for parts, span in zip(design.parts, design.spans):
            self._blocks[_coding(parts)] = list(range(span.start, span.stop))
        self._note_fixed(design)

    def _note_fixed(self, design: Design) -> None:
        for term, parts in zip(design.terms, design.parts):
            if (len(term) == 1 and design.intercept) or all(part.lookup is None for part in parts):
                self._fixed[term] = self._blocks[_coding(parts)]

    def has_fixed_columns(self, terms: Sequence[Term]) -> bool:
        """Whether each of these terms is known to have the same columns in every model."""
        return all(term in self._fixed for term in terms)

    def groups(self, terms: Sequence[Term]) -> list[Group]:
        """Each term's columns in the model of these terms."""
        if self.has_fixed_columns(terms):
            return [self._fixed[term] for term in terms]
        design = build_design(self.frame, self.contrasts, sorted(terms, key=len))
        if new := [at for at, parts in enumerate(design.parts) if _coding(parts) not in self._blocks]:
            self._adopt(_extended(self.design, design, new))
        self._note_fixed(design)
        coded = dict(zip(design.terms, design.parts))
        return [self._blocks[_coding(coded[term])] for term in terms]

    def joined(self, groups: Sequence[Group]) -> Group:
        """The columns of the groups, after the intercept."""
        return self.constant + [column for group in groups for column in group]

    def columns(self, terms: Sequence[Term]) -> Group:
        return self.joined(self.groups(terms))

    def fit(self, terms: Sequence[Term]) -> tuple[float, int]:
        """The residual sum of squares and the rank."""
        columns = self.columns(terms)  # first, as it may replace the regressions
        return self.regressions.fit(columns)


def _extended(design: Design, source: Design, chosen: Sequence[int]) -> Design:
    """The design, followed by the chosen terms of another."""
    names, spans = list(design.names), list(design.spans)
    for at in chosen:
        added = source.names[source.spans[at]]
        spans.append(slice(len(names), len(names) + len(added)))
        names += added
    return design.replace(
        terms=[*design.terms, *(source.terms[at] for at in chosen)],
        parts=[*design.parts, *(source.parts[at] for at in chosen)],
        spans=spans,
        names=names,
    )
