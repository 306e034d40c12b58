"""The kernels of Racine and Li (2004), whose product weighs mixed continuous and categorical predictors."""

import math
from typing import NamedTuple

import numpy as np

from rmodels.models.kernel.predictors import Predictors
from rmodels.numerics import Floats


class Shape(NamedTuple):
    """A continuous kernel: K(z) = height (1 - curvature z²) exp(-decay z²) where z² < reach."""

    title: str
    height: float
    curvature: float
    decay: float
    reach: float
    roughness: float
    """The integral of K²."""
    difference: float
    """np's integral of (K(z + ½) - K(z - ½))², which scales the variance of a gradient."""


_ROOT_PI, _ROOT_5 = math.sqrt(math.pi), math.sqrt(5)
CONTINUOUS = {
    "gaussian": Shape(
        "Second-Order Gaussian", 1 / math.sqrt(2 * math.pi), 0, 0.5, math.inf, 0.5 / _ROOT_PI,
        -math.expm1(-0.25) / _ROOT_PI,
    ),
    "epanechnikov": Shape("Second-Order Epanechnikov", 0.75 / _ROOT_5, 0.2, 0, 5, 0.6 / _ROOT_5, 0.294375 / _ROOT_5),
    "uniform": Shape("Uniform", 0.5, 0, 0, 1, 0.5, 0.5),
}  # fmt: skip
UNORDERED = {"aitchisonaitken": "Aitchison and Aitken", "liracine": "Li and Racine (normalized)"}
ORDERED = {"liracine": "Li and Racine", "wangvanryzin": "Wang and Van Ryzin"}
ESTIMATORS = {"lc": "Local-Constant", "ll": "Local-Linear"}


class ProductKernel(NamedTuple):
    """The kernels at given bandwidths, as the compiled loops take them."""

    continuous: Floats
    """A row of height, curvature, decay and reach for each predictor, in that predictor's units."""
    discrete: Floats
    """A row of same, other and decay: equal levels weigh `same`, and the rest other exp(-decay distance)."""

    @property
    def peak(self) -> float:
        """The weight that a point gives itself."""
        return math.prod(self.continuous[:, 0].tolist() + self.discrete[:, 0].tolist())


class Method(NamedTuple):
    """The estimator and its kernels, under np's names."""

    regtype: str
    ckertype: str
    ukertype: str
    okertype: str

    @property
    def shape(self) -> Shape:
        return CONTINUOUS[self.ckertype]

    def largest(self, x: Predictors) -> list[float]:
        """The greatest bandwidths. At its greatest, a predictor has no effect on the weights."""
        unordered = [1 - 1 / len(x.levels[at]) if self.ukertype == "aitchisonaitken" else 1 for at in x.unordered]
        return [math.inf] * len(x.continuous) + unordered + [1.0] * len(x.ordered)

    def kernel(self, x: Predictors, bandwidths: Floats, density: bool = True) -> ProductKernel:
        """With `density`, each continuous kernel is divided by its bandwidth. Only a ridge feels the difference."""
        shape, widths = self.shape, bandwidths.tolist()
        continuous = [
            (shape.height / (h if density else 1), shape.curvature / h / h, shape.decay / h / h, shape.reach * h * h)
            for h in widths[: len(x.continuous)]
        ]
        discrete = [self._unordered(widths[at], len(x.levels[at])) for at in x.unordered]
        discrete += [self._ordered(widths[at]) for at in x.ordered]
        return ProductKernel(np.array(continuous).reshape(-1, 4), np.array(discrete).reshape(-1, 3))

    def _unordered(self, width: float, levels: int) -> tuple[float, float, float]:
        if self.ukertype == "aitchisonaitken":
            return 1 - width, width / (levels - 1), 0.0
        total = 1 + (levels - 1) * width
        return 1 / total, width / total, 0.0

    def _ordered(self, width: float) -> tuple[float, float, float]:
        same, other = (1.0, 1.0) if self.okertype == "liracine" else (1 - width, (1 - width) / 2)
        return (same, other, -math.log(width)) if width else (same, 0.0, 0.0)
