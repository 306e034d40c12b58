"""The weighted rows of a regression, in blocks, and their cross-products.

With an intercept, the other columns are shifted towards zero first, which removes the commonest source of ill
conditioning.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import blas

from rmodels.numerics import Floats
from rmodels.numerics.rows import Grouping, Rows


class ShiftedRows:
    """The rows of sqrt(weights) ([x responses] - shift). Reading them sets the `shift`."""

    def __init__(self, x: Rows, responses: Floats, weights: Floats | None) -> None:
        self.x, self.responses, self.weights = x, responses, weights
        self.shift = np.zeros(x.shape[1] + responses.shape[1])

    def blocks(self) -> Iterator[tuple[slice, Floats]]:
        x, weights, is_shifted = self.x, self.weights, self.x.has_intercept
        for rows, block in x.blocks(self.responses.shape[1]):
            block[:, x.shape[1] :] = self.responses[rows]
            if is_shifted and rows.start == 0:
                self.shift[1:] = _centre(block[:, 1:], None if weights is None else weights[rows])
                # On tall data, a shift that is small beside the spread is not worth a pass over every block.
                if not x.is_one_block and (np.abs(self.shift) <= np.ptp(block[:20], axis=0) / 4).all():
                    self.shift[:], is_shifted = 0.0, False
            if is_shifted:
                block -= self.shift
            if weights is not None:
                block *= np.sqrt(weights[rows])[:, None]
            yield rows, block

    def products(self) -> Floats:
        """The upper triangle of their cross-products."""
        if (grouping := self.x.grouping()) is not None:
            return self._grouped_products(grouping)
        products = np.zeros((len(self.shift),) * 2, order="F")
        for _, block in self.blocks():
            products = _added_products(products, block)
        return products

    def _grouped_products(self, grouping: Grouping) -> Floats:
        """The products with a factor's columns come from each level's totals of the other columns."""
        span, codes, coding, others = grouping
        rest, weights = ShiftedRows(others, self.responses, self.weights), self.weights
        own, totals = np.zeros((len(rest.shift),) * 2, order="F"), np.zeros((len(rest.shift), len(coding)))
        for rows, block in rest.blocks():
            own = _added_products(own, block)
            if weights is not None:
                block *= np.sqrt(weights[rows])[:, None]
            for total, column in zip(totals, block.T):
                total += np.bincount(codes[rows], column, len(coding))
        sizes, places = (
            np.bincount(codes, weights, len(coding)).astype(float),
            np.delete(np.arange(len(self.shift)), span),
        )
        self.shift[places] = rest.shift
        if self.x.has_intercept:
            self.shift[span] = _centre(coding, sizes)
        coding = coding - self.shift[span]
        products = np.zeros((len(self.shift),) * 2, order="F")
        products[np.ix_(places, places)] = own
        products[places, span] = blas.dgemm(1.0, totals, coding)
        products[span, places] = products[places, span].T
        coding *= np.sqrt(sizes)[:, None]
        products[span, span] = blas.dsyrk(1.0, coding.T)
        return products


def _added_products(products: Floats, block: Floats) -> Floats:
    return blas.dsyrk(1.0, block, beta=1.0, c=products, trans=1, overwrite_c=1)


def _centre(block: Floats, weights: Floats | None) -> Floats:
    if weights is None:
        return np.add.reduce(block) / len(block)
    return weights.dot(block) / (np.add.reduce(weights) or 1.0)
