"""The `split=` of a table of variance: which columns of the design make up each part of a term."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np

from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, suggestion
from rmodels.formulas.matrix import Design
from rmodels.numerics import Integers

Split: TypeAlias = Mapping[str, Mapping[str, VectorLike] | Sequence[VectorLike]]
Parts: TypeAlias = dict[str, Integers]


def split_parts(design: Design, split: Split, expand: bool) -> dict[str, Parts]:
    """For each term that is split, the design's columns in each of its parts."""
    if not isinstance(split, Mapping):
        raise ArgumentError("""'split' must be a dict, such as {"dose": {"linear": 1, "quadratic": 2}}""")
    spans = dict(zip(design.labels, design.spans))
    if unknown := [label for label in split if label not in spans]:
        raise ArgumentError(f"unknown name ‘{unknown[0]}’ in the 'split' list{suggestion(unknown[0], spans)}")
    given = {label: _positions(label, parts, spans[label]) for label, parts in split.items()}
    found = {label: {name: spans[label].start + at for name, at in parts.items()} for label, parts in given.items()}
    for (label, span), variables in zip(spans.items(), design.parts if expand else ()):
        axes = [axis for axis, variable in enumerate(variables) if variable.label in given]
        if label in given or not axes:
            continue
        shape = [1 if each.coding is None else each.coding.shape[1] for each in variables]
        # There are no contrasts to follow in a basis such as poly(x, 2), or for the outer factor of a / b.
        is_nested = any(shape[axis] != _count(spans[variables[axis].label]) for axis in axes)
        if is_nested or math.prod(shape) != _count(span):
            continue
        places = np.unravel_index(np.arange(_count(span)), shape, order="F")
        found[label] = {}
        for backwards in product(*(given[variables[axis].label].items() for axis in reversed(axes))):
            names, chosen = zip(*reversed(backwards))
            is_inside = np.all([np.isin(places[axis], at) for axis, at in zip(axes, chosen)], axis=0)
            found[label][".".join(names)] = span.start + np.flatnonzero(is_inside)
    return found


def _count(span: slice) -> int:
    return span.stop - span.start


def _positions(label: str, parts: Mapping[str, VectorLike] | Sequence[VectorLike], span: slice) -> Parts:
    named = parts if isinstance(parts, Mapping) else {f"C{number}": part for number, part in enumerate(parts, 1)}
    count = _count(span)
    for name, part in named.items():
        if not all(number in range(1, count + 1) for number in np.ravel(np.asarray(part)).tolist()):
            raise ArgumentError(f"'{name}' in 'split' must be numbers from 1 to {count}, for the contrasts of {label}")
    return {name: np.ravel(np.asarray(part, dtype=np.intp)) - 1 for name, part in named.items()}
