"""faraway's `vif`, which has a factor for each column, where car's has one for each term."""

import numpy as np

import rmodels
from rmodels.errors import FitError, warn
from rmodels.values.conversion import as_vector
from rmodels.values.matrices import axis_names
from rmodels.values.objects import RObject
from rmodels.values.rvector import RVector, double

__all__ = ["vif"]


def vif(object: RObject | RVector) -> RVector:
    """The variance inflation factor of each column of a table, or of a fit's model matrix."""
    if not isinstance(object, RObject):
        table = as_vector(object)
        return double(
            rmodels.vif(table)["VIF"].to_numpy(), names=table.names if table.is_frame else axis_names(table, 1)
        )
    design, unscaled = rmodels.model_matrix(object), as_vector(rmodels.summary(object)["cov.unscaled"])
    columns, names = design.to_numpy(), list(design.columns)
    if unscaled.ncol < len(names):
        raise FitError("the model has coefficients that cannot be estimated")
    first = int(names[0] == "(Intercept)")
    if not first:
        warn("No intercept term detected.  Results may surprise.")
    squares = np.square(columns - first * columns.mean(axis=0)).sum(axis=0)
    return double((np.diag(unscaled.grid) * squares)[first:], names=names[first:])
