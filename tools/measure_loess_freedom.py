"""Find the constants of rmodels/models/smoothers/loess_freedom.py from the output of R's loess on simulated data.

usage: python -m tools.measure_loess_freedom
The approximation is linear in its constants after taking logarithms twice, so least squares finds them. A
largest error near 1e-13 shows that the form and the knots are right. Needs Rscript on PATH, or in $RSCRIPT.
"""

import io
import os
import subprocess

import numpy as np
from scipy.interpolate import CubicHermiteSpline

from rmodels.models.smoothers.loess_freedom import KNOTS

FITS = r"""
set.seed(1)
for (d in 1:4) for (degree in 1:2) for (draw in 1:(if (d == 1) 1200 else 60)) {
  k <- choose(d + degree, d)
  n <- sample((2 * k + 4):70, 1)
  x <- matrix(runif(n * d), n)
  y <- rnorm(n)
  span <- exp(runif(1, log(k + 2), log(2 * n))) / n
  fit <- suppressWarnings(loess(y ~ x, span = span, degree = degree, surface = "direct"))
  cat(d, degree, k, n, sprintf("%.17g", c(fit$trace.hat, fit$one.delta, fit$two.delta)), "\n")
}
"""


def constants(fits, knots):
    """The constants that best reproduce R's fits with these knots, and their largest error."""
    dimensions, degrees, coefficients, counts, traces, *deltas = fits.T
    floors = np.sqrt(coefficients / counts)
    z = (np.sqrt(coefficients / traces) - floors) / (1 - floors)
    ones = np.eye(len(knots))
    spline = [CubicHermiteSpline(knots, ones, 0 * ones)(z), CubicHermiteSpline(knots, 0 * ones, ones)(z)]
    shapes = np.column_stack((np.ones_like(z), np.log(z), np.log(1 - z)))
    designs = []
    for which in range(2):
        groups = np.eye(16)[(8 * which + 4 * (degrees - 1) + dimensions - 1).astype(int)]
        designs.append(np.hstack([(groups[:, :, None] * shapes[:, None]).reshape(len(z), -1), *spline]))
    usable = np.tile((z > 1e-4) & (z < 1 - 1e-5), 2)
    design = np.vstack(designs)[usable, 1:]  # the first factor is fixed at 1, as the spline holds a constant too
    response = np.log(np.log((counts - np.array(deltas)) / traces)).ravel()[usable]
    found = np.linalg.lstsq(design, response)[0]
    return found, np.abs(design @ found - response).max()


def main():
    command = [os.environ.get("RSCRIPT", "Rscript"), "-"]
    printed = subprocess.run(command, input=FITS, capture_output=True, text=True, check=True).stdout
    fits = np.loadtxt(io.StringIO(printed))
    found, error = constants(fits, KNOTS)
    print(f"largest error: {error:.1e}")
    for at in range(1, len(KNOTS) - 1):  # the outer two only say where the end pieces are read off
        moved = np.add(KNOTS, 1e-4 * np.eye(len(KNOTS))[at])
        print(f"with the knot {KNOTS[at]} moved by 0.0001: {constants(fits, moved)[1]:.1e}")
    table, values, slopes = np.split(np.append(0, found), [48, 48 + len(KNOTS)])
    table[::3] = np.exp(table[::3])
    np.set_printoptions(precision=10, suppress=True)
    print("shapes:", table.reshape(2, 2, 4, 3), "values:", values, "slopes:", slopes, sep="\n")


if __name__ == "__main__":
    main()
