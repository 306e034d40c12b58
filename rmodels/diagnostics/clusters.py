"""Covariances for errors that are correlated within clusters (Zeileis, Köll and Graham 2020).

The scores are summed within each cluster. Several clusterings are combined by inclusion and exclusion.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.types import MatrixLike
from rmodels.diagnostics.fits import variables_on_rows
from rmodels.errors import ArgumentError, DataError
from rmodels.inference.regression import HasWorkingRegression, Regression
from rmodels.language.formula import Formula
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats, Integers
from rmodels.printing.containers import Matrix
from rmodels.values.inputs import as_table, to_value
from rmodels.values.kinds import Factor, Value, length, missing_rows, take, to_factor


def _clusterings(model: Regression, cluster: MatrixLike | Formula | None) -> list[Integers]:
    frame = model.fit.frame
    if cluster is None:
        return [np.arange(len(frame))]
    if isinstance(cluster, str | Formula):
        values = list(variables_on_rows(model.fit, cluster, None).values.values())
    elif isinstance(cluster, pd.DataFrame | dict):
        values = [table.column(name) for table in [as_table(cluster, "cluster")] for name in table.names]
    else:
        values = [to_value(cluster, "cluster")]

    def codes(value: Value) -> Integers:
        if frame.complete is not None and length(value) == len(frame.offered):
            value = take(value, frame.complete)
        if length(value) != len(frame):
            raise DataError(f"'cluster' has {length(value)} values, and the fit has {len(frame)} rows")
        if missing_rows(value).any():
            raise DataError("cannot handle NAs in 'cluster': fit the model without those rows")
        return (value if isinstance(value, Factor) else to_factor(value)).codes

    if not 1 <= len(values) <= 8:
        raise ArgumentError("'cluster' must have from 1 to 8 variables")
    return [codes(value) for value in values]


def _corrected(totals: Floats, rows: Floats, codes: Integers, power: float) -> Floats:
    """Bell and McCaffrey's (2002) correction, which on orthonormal rows Q is a power of I - Q'Q for each cluster."""
    size = rows.shape[1]
    products = np.array([[np.bincount(codes, one * other) for one in rows.T] for other in rows.T]).T
    spare, axes = np.linalg.eigh(np.eye(size) - products)
    if spare.min() < 1e-10:
        raise DataError("HC2 and HC3 are undefined here, since a cluster alone determines a coefficient")
    return np.einsum("gij,gj->gi", axes, np.einsum("gij,gi->gj", axes, totals) / spare**power)


@public
def vcovCL(
    x: HasWorkingRegression,
    cluster: MatrixLike | Formula | None = None,
    type: str | None = None,
    *,
    fix: bool = False,
    cadjust: bool = True,
) -> Matrix:
    """The clustered covariance of an lm's or glm's coefficients (sandwich's `vcovCL`).

    Args:
        x: The fit.
        cluster: A formula such as "~ firm + year", a vector, or a table. By default each row is a cluster.
        type: "HC1" is the default for an lm, and "HC0" for other fits. "HC2" and "HC3" need an lm without weights.
        fix: Whether to set negative eigenvalues, which several clusterings can give, to zero.
        cadjust: Whether to multiply by G / (G - 1) for G clusters.

    >>> rprint(vcovCL(lm("mpg ~ wt + hp", data=data("mtcars"), weights="carb"), "~ cyl").loc["wt", "wt"])
    [1] 0.4269992
    """
    model = Regression.of(x, "vcovCL")
    kind = choose(type or ("HC1" if x.__class__ is LinearModel else "HC0"), ("HC", "HC0", "HC1", "HC2", "HC3"), "type")
    power = {"HC2": 0.5, "HC3": 1.0}.get(kind)
    if power and model.weights is not None:
        raise ArgumentError(f"vcovCL() has {kind} only for an lm without weights")
    root, kept = model.solution.covariance_root(), model.solution.kept
    rows = model.rows.times(root)
    residuals = model.residuals("working") * (1.0 if model.weights is None else np.sqrt(model.weights))
    ways, meat = _clusterings(model, cluster), np.zeros((len(kept), len(kept)))
    for chosen in (some for count in range(len(ways)) for some in combinations(ways, count + 1)):
        codes = np.zeros(len(rows), dtype=np.intp)
        for way in chosen:
            codes = pd.factorize(codes * (way.max() + 1) + way)[0]
        totals = np.column_stack([np.bincount(codes, column * residuals) for column in rows.T]).astype(float)
        if (count := len(totals)) < 2:
            raise DataError("'cluster' must have at least two clusters")
        if power:
            totals = _corrected(totals, rows, codes, power) * np.sqrt((count - 1) / count)
        meat -= (-1) ** len(chosen) * (count / (count - 1) if cadjust else 1) * totals.T @ totals
    if kind == "HC1":
        meat *= np.divide(len(rows) - 1, len(rows) - len(kept))
    covariance, names = root[kept] @ meat @ root[kept].T, [model.names[at] for at in kept]
    if fix:
        values, vectors = np.linalg.eigh(covariance)
        covariance = covariance if values.min() >= 0 else vectors * np.maximum(values, 0) @ vectors.T
    return Matrix(covariance, index=names, columns=names)
