"""Principal components, and the matrix decompositions behind them."""

from rmodels.models.components.decompositions import eigen, svd
from rmodels.models.components.prcomp import prcomp
from rmodels.models.components.princomp import loadings, princomp

__all__ = ["eigen", "loadings", "prcomp", "princomp", "svd"]
