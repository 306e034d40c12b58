"""The random effects' design Z, and how the parameters theta fill their covariance.

Z is never formed. Terms that share a grouping make one `Block`, which holds each row's level and its few values.
A level's effects have the covariance sigma^2 T T', where the lower triangle T of each term is a part of theta.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce

import numpy as np
from scipy.linalg import block_diag

from rmodels.core.limits import check_size
from rmodels.core.records import Record
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import Design, build_design
from rmodels.language.deparser import deparse
from rmodels.models.mixed.specification import Bar
from rmodels.numerics import Floats, Integers
from rmodels.numerics.least_squares import invert_triangle
from rmodels.values.kinds import Factor, Value, to_factor

MOST_FURTHER_EFFECTS = 6_000
MOST_PARAMETERS = 250


class Block(Record):
    """A grouping, and a row of `values` for each effect that varies over it."""

    name: str
    factor: Factor
    names: list[str]
    values: Floats

    @cached_property
    def shape(self) -> tuple[int, int]:
        """That of its effects: one column for each level."""
        return len(self.values), len(self.factor.levels)

    @cached_property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def totals(self, row_values: Floats) -> Floats:
        """The sum over each level's rows."""
        return np.asarray(np.bincount(self.factor.codes, row_values, self.shape[1]), float)

    def project(self, row_values: Floats) -> Floats:
        """Z' times a vector."""
        return np.array([self.totals(values * row_values) for values in self.values])

    def times(self, effects: Floats) -> Floats:
        return np.einsum("an,an->n", self.values, effects.take(self.factor.codes, axis=1))


class RandomTerm(Record):
    bar: Bar
    design: Design
    block: int
    span: slice
    """Its effects among those of its block."""
    parameters: slice
    """Its part of theta."""

    @cached_property
    def cells(self) -> tuple[Integers, Integers]:
        """The rows and columns of T that its parameters fill, column by column."""
        columns, rows = np.triu_indices(len(self.design.names))
        return rows, columns

    def template(self, theta: Floats) -> Floats:
        template = np.zeros((len(self.design.names),) * 2)
        template[self.cells] = theta[self.parameters]
        return template


class RandomEffects(Record):
    terms: list[RandomTerm]
    """In the order that lme4 prints."""
    blocks: list[Block]
    """The one with the most effects first."""

    @cached_property
    def groups(self) -> dict[str, int]:
        """The number of each grouping's block, in the order that lme4 prints."""
        return {self.blocks[term.block].name: term.block for term in self.terms}

    @cached_property
    def on_diagonal(self) -> Integers:
        return np.flatnonzero(np.concatenate([np.equal(*term.cells) for term in self.terms]))

    @property
    def parameter_count(self) -> int:
        return self.terms[-1].parameters.stop

    @cached_property
    def further_spans(self) -> list[slice]:
        """Where the effects of each block after the first lie among those of all such blocks."""
        ends = np.cumsum([0, *(block.size for block in self.blocks[1:])]).tolist()
        return list(map(slice, ends, ends[1:]))

    @cached_property
    def further_size(self) -> int:
        return sum(block.size for block in self.blocks[1:])

    def templates(self, theta: Floats) -> list[Floats]:
        """T for each block."""
        templates = [np.zeros((block.shape[0],) * 2) for block in self.blocks]
        for term in self.terms:
            templates[term.block][term.span, term.span][term.cells] = theta[term.parameters]
        return templates

    def gathered(self, matrices: Sequence[Floats]) -> Floats:
        """The cells that theta fills, from a matrix for each block."""
        return np.concatenate([matrices[term.block][term.span, term.span][term.cells] for term in self.terms])

    def times(self, effects: Sequence[Floats]) -> Floats:
        return reduce(np.add, map(Block.times, self.blocks, effects))

    @cached_property
    def scaling(self) -> Floats:
        """The matrix that gives theta from the parameters that each term would have with orthonormal columns.

        A search in those is the same whatever the units and origins of the variables.
        """
        parts = []
        for term in self.terms:
            values, (rows, columns) = self.blocks[term.block].values[term.span], term.cells
            squares = np.einsum("an,bn->ab", values, values) / values.shape[1]
            squares += np.diag(np.where(squares.diagonal() > 0, 1e-10 * squares.diagonal(), 1.0))
            whitening = invert_triangle(np.linalg.cholesky(squares[::-1, ::-1]).T)[::-1, ::-1]
            parts.append(whitening[rows[:, None], rows] * (columns[:, None] == columns))
        return parts[0] if len(parts) == 1 else block_diag(*parts)

    @property
    def start(self) -> Floats:
        """Scaled parameters that make each T the identity."""
        start = np.zeros(self.parameter_count)
        start[self.on_diagonal] = 1.0
        return start

    def settled(self, scaled: Floats) -> Floats:
        """Theta from a search's result: zero on the boundary, and with no negative diagonal, since signs are free."""
        theta = self.scaling @ np.where(np.abs(scaled) < 1e-5, 0.0, scaled)
        return self.gathered([each * np.where(each.diagonal() < 0, -1, 1) for each in self.templates(theta)]) + 0.0


def grouping(bar: Bar, values: Mapping[str, Value]) -> Factor:
    """The combinations that occur, with the first variable varying slowest."""
    factor, *others = (to_factor(values[deparse(node)]) for node in bar.groups)
    for other in others:
        count, is_known = len(other.levels), (factor.codes >= 0) & (other.codes >= 0)
        codes = np.full(len(is_known), -1)
        used, codes[is_known] = np.unique((factor.codes * np.int64(count) + other.codes)[is_known], return_inverse=True)
        levels = (f"{factor.levels[each // count]}:{other.levels[each % count]}" for each in used.tolist())
        factor = Factor(codes=codes, levels=tuple(levels))
    return factor


def build_effects(bars: Sequence[Bar], frame: ModelFrame) -> RandomEffects:
    factors = {bar.group: grouping(bar, frame.values) for bar in bars}
    counts = [len(factors[bar.group].levels) for bar in bars]
    if counts != sorted(counts, reverse=True):  # as in lme4, ties then come out reversed
        bars = sorted(bars, key=lambda bar: len(factors[bar.group].levels))[::-1]
    designs = [build_design(frame.replace(terms=bar.terms.replace(offsets=frame.terms.offsets))) for bar in bars]
    widths = [len(design.names) for design in designs]
    check_size("the number of variances and correlations", sum(k * (k + 1) // 2 for k in widths), MOST_PARAMETERS)
    blocks = []
    for name, factor in factors.items():
        own = [design for bar, design in zip(bars, designs) if bar.group == name]
        names, values = [x for each in own for x in each.names], np.vstack([each.on(frame).dense().T for each in own])
        blocks.append(Block(name=name, factor=factor, names=names, values=values))
    blocks.sort(key=lambda block: -block.size)
    further = sum(block.size for block in blocks[1:])
    check_size(f"the number of random effects besides those of {blocks[0].name}", further, MOST_FURTHER_EFFECTS)
    terms, filled, start = [], dict.fromkeys(factors, 0), 0
    for bar, design, width in zip(bars, designs, widths):
        span = slice(filled[bar.group], filled[bar.group] + width)
        parameters = slice(start, start + width * (width + 1) // 2)
        block = [block.name for block in blocks].index(bar.group)
        terms.append(RandomTerm(bar=bar, design=design, block=block, span=span, parameters=parameters))
        filled[bar.group], start = span.stop, parameters.stop
    return RandomEffects(terms=terms, blocks=blocks)
