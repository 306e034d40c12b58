"""The contrasts behind lmerTest's tests of types I, II and III, which are SAS's.

See Kuznetsova, Brockhoff and Christensen (2017), section 4 and appendix B. A term contains another if it has the same
numeric variables, and all of its factors and more. Types II and III do not depend on the coding of factors.
"""

import math

import numpy as np

from rmodels.formulas.contrasts import sparse_indicators
from rmodels.formulas.matrix import Design, build_design
from rmodels.models.mixed.base import MixedModel
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import reduce_rows, solve_reduced


def term_contrasts(fit: MixedModel, kind: str) -> dict[str, Floats]:
    """For each term, rows with a column for each of the fit's coefficients."""
    found, kept = (_third_type(fit) if kind == "III" else _sequential(fit, kind)), fit.fixed.kept
    return {label: rows @ np.eye(len(fit.design.names))[kept] for label, rows in zip(fit.design.labels, found)}


def _columns(design: Design, kept: Integers) -> list[tuple[Integers, Integers]]:
    """For each term, its columns among those kept, and those of the terms that contain it."""
    owners, found = design.assign[kept] - 1, []
    factors = {part.label for parts in design.parts for part in parts if part.coding is not None}
    for at, term in enumerate(map(set, design.terms)):
        above = [i for i, other in enumerate(map(set, design.terms)) if term < other and other - term <= factors]
        found.append((np.flatnonzero(owners == at), np.flatnonzero(np.isin(owners, above))))
    return found


def _sequential(fit: MixedModel, kind: str) -> list[Floats]:
    """Rows of X's triangle, scaled to a unit diagonal. For type II, a term comes after all but those above it."""
    triangle, found = np.linalg.inv(fit.fixed.to_coefficients), []
    every = np.arange(len(triangle))
    for own, above in _columns(fit.design, fit.fixed.kept):
        if kind == "II" and not len(above):
            found.append(np.eye(len(every))[own])
            continue
        order = every if kind == "I" else np.concatenate((np.delete(every, np.append(own, above)), own, above))
        factor, place = np.linalg.qr(triangle[:, order]).R, np.argsort(order)
        found.append((factor / factor.diagonal()[:, None])[place[own]][:, place])
    return found


def _third_type(fit: MixedModel) -> list[Floats]:
    """A term's treatment contrasts, made orthogonal to those above it when written with an indicator for every cell."""
    frame, count = fit.frame, len(fit.fixed.kept)
    if not fit.design.contrasts:
        return [np.eye(count)[own] for own, _ in _columns(fit.design, fit.fixed.kept)]
    treatment = build_design(frame, dict.fromkeys(fit.design.contrasts, "contr.treatment"))
    both = np.hstack((fit.rows.dense()[:, fit.fixed.kept], _with_indicators(treatment).on(frame).dense()))
    solution = solve_reduced(reduce_rows(treatment.on(frame), both), len(treatment.names))
    recoded, general = np.hsplit(solution.coefficients[solution.kept], [count])
    return [
        recoded[own] - np.linalg.lstsq(general[above].T, general[own].T)[0].T @ recoded[above]
        for own, above in _columns(treatment, solution.kept)
    ]


def _with_indicators(design: Design) -> Design:
    all_parts, spans, end = [], [], int(design.intercept)
    for parts, span in zip(design.parts, design.spans):
        shapes = {part.label: part.coding.shape for part in parts if part.coding is not None}
        size = (span.stop - span.start) * math.prod(levels / columns for levels, columns in shapes.values())
        codings = {label: sparse_indicators([""] * levels)[0] for label, (levels, _) in shapes.items()}
        all_parts.append([part.replace(coding=codings.get(part.label)) for part in parts])
        spans.append(slice(end, end := end + round(size)))
    return design.replace(parts=all_parts, spans=spans, names=[""] * end)
