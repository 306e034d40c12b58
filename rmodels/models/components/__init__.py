"""Principal components, and the matrix decompositions behind them."""

from rmodels.models.components.decompositions import Eigen, eigen, svd
from rmodels.models.components.prcomp import PrincipalComponents, PrincipalComponentsSummary, prcomp
from rmodels.models.components.princomp import EigenComponents, EigenComponentsSummary, Loadings, loadings, princomp

__all__ = [
    "Eigen", "EigenComponents", "EigenComponentsSummary", "Loadings", "PrincipalComponents",
    "PrincipalComponentsSummary", "eigen", "loadings", "prcomp", "princomp", "svd",
]  # fmt: skip
