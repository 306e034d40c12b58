"""The degrees of freedom of a loess fit with smoother matrix L: the traces of (I - L)(I - L)' and of its square.

Cleveland and Grosse (1991) approximate both from the trace of L. With k local coefficients, let z run from 0
where that trace is n to 1 where it is k. Then each is n - trace exp(a z^b (1 - z)^c exp(g(z))), where g is a
cubic Hermite spline. `tools/measure_loess_freedom.py` finds a, b, c and the spline's values and slopes from the
output of R's fits, and checks the knots.
"""

import math

import numpy as np

from rmodels.errors import warn
from rmodels.numerics import Floats

# (a, b, c) for the first and second trace, for degrees 1 and 2, and for one to four predictors.
_SHAPES = (
    (
        ((1.0, 0.380266, 0.5886043), (1.4348288139, 0.3346498, 0.6271053),
         (1.7637510853, 0.3484836, 0.6687687), (2.1331108957, 0.4076457, 0.7207693)),
        ((0.5423846252, 0.3091323, 0.4401023), (0.9892277613, 0.3580278, 0.5555741),
         (1.3367759, 0.4171278, 0.6293196), (1.5732741737, 0.469907, 0.6674802)),
    ),
    (
        ((0.9585034426, 0.2254512, 0.2914126), (1.8150449923, 0.251723, 0.389897),
         (2.5586148296, 0.2969113, 0.474013), (3.2524198922, 0.3629838, 0.5348889)),
        ((0.6984977891, 0.2822574, 0.2369957), (1.3163076033, 0.2981154, 0.3623232),
         (1.8538268688, 0.3501989, 0.4371032), (2.3565149649, 0.4291632, 0.493037)),
    ),
)  # fmt: skip
KNOTS = (-0.005, 0.1204, 0.2017, 0.2815, 0.3705, 0.4536, 0.5591, 0.7132, 0.8751, 1.005)
_VALUES = (
    -1.3040498343, -1.1176708343, -1.1873258343, -1.2454038343, -1.2671958343,
    -1.2776478343, -1.2718648343, -1.2341138343, -1.1733058343, -1.2243338343,
)  # fmt: skip
_SLOPES = (4.4844, -0.7978, -0.7286, -0.4457, -0.3495, 0.032813, 0.1611, 0.335, -0.041032, -0.7736)


def approximate_deltas(trace: float, count: int, dimensions: int, coefficients: int) -> tuple[float, float]:
    from scipy.interpolate import CubicHermiteSpline

    floor = math.sqrt(coefficients / count)
    z = (math.sqrt(coefficients / trace) - floor) / (1 - floor) if floor != 1 else 0.0
    if not 0 <= z <= 1:
        warn(
            f"Chernobyl! trL{'<k' if z > 1 else '>n'} {trace:.5g}: the degrees of freedom are unreliable; use "
            'statistics="exact"'
        )
    z = min(1.0, max(0.0, z))
    correction = math.exp(CubicHermiteSpline(KNOTS, _VALUES, _SLOPES)(z))
    # The share is 0 for a local plane and 1 for a full quadratic. Fits that drop squares lie between.
    share = (coefficients - dimensions - 1) / math.comb(dimensions + 1, 2)

    def delta(which: int) -> float:
        shapes = (by_dimensions[dimensions - 1] for by_dimensions in _SHAPES[which])
        linear, quadratic = (count - trace * math.exp(a * z**b * (1 - z) ** c * correction) for a, b, c in shapes)
        return (1 - share) * linear + share * quadratic

    return delta(0), delta(1)


def approximate_trace(span: float, dimensions: int, coefficients: int) -> float:
    return coefficients * max(1, (1.05 + dimensions * (0.13 - 0.08125 * dimensions)) / span)


def exact_deltas(smoother: Floats) -> tuple[float, float]:
    """The two traces themselves. The matrix is overwritten."""
    smoother[np.diag_indices_from(smoother)] -= 1
    product = smoother @ smoother.T
    return float(product.trace()), float(np.vdot(product, product))
