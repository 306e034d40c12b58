"""How far predictors stand in for each other: concurvity (Wood 2017), and condition indices (Belsley et al. 1980)."""

import numpy as np
from scipy import linalg

from rmodels.core.boundary import public
from rmodels.errors import ArgumentError, FitError
from rmodels.inference.collinearity import inflation_factors
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.lm.fit import LinearModel
from rmodels.numerics import Floats
from rmodels.numerics.least_squares import reduce_rows
from rmodels.numerics.rows import Rows
from rmodels.printing.containers import Frame, Matrix, NamedList
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells

_MEASURES = ("worst", "observed", "estimate")


def _triangle(rows: Rows) -> Floats:
    """The few rows that have the same cross-products as the design."""
    return reduce_rows(rows, np.zeros(rows.shape[0]))[:-1, :-1]


def _shares(own: Floats, others: Floats, coefficients: Floats) -> list[float]:
    """The share of a term that lies in the span of other columns: at worst, as fitted, and over all its columns."""
    basis = np.linalg.qr(others)[0]
    inside = basis.T @ own
    worst = np.square(linalg.svdvals(basis.T @ np.linalg.qr(own)[0])).max(initial=0)
    observed = np.square(inside @ coefficients).sum() / np.square(own @ coefficients).sum()
    return [worst, observed, np.square(inside).sum() / np.square(own).sum()]


@public
def concurvity(b: AdditiveModel, full: bool = True) -> Matrix | NamedList:
    """How well each smooth could be made from the other terms, from 0 to 1 (mgcv's `concurvity`).

    Args:
        b: A `gam` fit.
        full: False compares the terms in pairs: each column's term is made from each row's.

    >>> round(concurvity(gam("Ozone ~ s(Temp) + s(Wind)", data=data("airquality"))), 2)
             para s(Temp) s(Wind)
    worst       0    0.52    0.52
    observed    0    0.32    0.35
    estimate    0    0.35    0.26
    """
    if not isinstance(b, AdditiveModel) or not b.layout.smooths:
        raise ArgumentError("concurvity() needs a gam with a smooth term")
    x, values = _triangle(b.rows_on(b.frame)), b.estimates.values
    spans = {"para": slice(0, 1)} if b.nsdf else {}  # as in R, only the first parametric column
    spans |= {smooth.label: smooth.span for smooth in b.layout.smooths}
    if full:
        shares = {name: _shares(x[:, own], np.delete(x, own, axis=1), values[own]) for name, own in spans.items()}
        return Matrix(shares, index=_MEASURES)
    pairs = np.array([[_shares(x[:, own], x[:, by], values[own]) for own in spans.values()] for by in spans.values()])
    names = list(spans)
    return NamedList({name: Matrix(pairs[..., at], index=names, columns=names) for at, name in enumerate(_MEASURES)})


class Collinearity(Result):
    """The result of `ols_coll_diag`."""

    vif_t: Frame
    eig_cindex: Frame

    def exported_tables(self, digits: int | None = None) -> dict[str, Cells]:
        return NamedList({"Tolerance": self.vif_t, "Eigenvalues": self.eig_cindex}).exported_tables(digits)

    def r_text(self, digits: int | None = None) -> str:
        parts = {
            "Tolerance and Variance Inflation Factor": self.vif_t,
            "Eigenvalue and Condition Index": self.eig_cindex,
        }
        return "\n\n".join(f"{title}\n{'-' * len(title)}\n{table.r_text(digits)}" for title, table in parts.items())


@public
def ols_coll_diag(model: LinearModel) -> Collinearity:
    """Variance inflation factors `vif_t`, and condition indices `eig_cindex` (olsrr's `ols_coll_diag`).

    Args:
        model: An lm with an intercept. As in R, its weights play no part.

    >>> ols_coll_diag(lm("mpg ~ disp + hp + wt", data=data("mtcars"))).vif_t["VIF"]
    [1] 7.324517 2.736633 4.844618
    """
    if not isinstance(model, LinearModel) or not model.design.intercept or len(model.design.names) < 2:
        raise FitError("ols_coll_diag() needs an lm with an intercept and a predictor")
    model.estimates.refuse_aliased("drop the terms that the others determine")
    x, names = _triangle(model.rows), model.design.names[1:]
    factors = inflation_factors(x)
    _, sizes, axes = np.linalg.svd(x / np.linalg.norm(x, axis=0))
    parts = np.square(axes / sizes[:, None])
    table = np.column_stack((np.square(sizes), sizes[0] / sizes, parts / parts.sum(axis=0)))
    return Collinearity(
        vif_t=Frame({"Variables": names, "Tolerance": 1 / factors, "VIF": factors}),
        eig_cindex=Frame(table, columns=["Eigenvalue", "Condition Index", "intercept", *names]),
    )
