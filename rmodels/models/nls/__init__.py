"""Nonlinear least squares."""

from rmodels.models.nls.curves import (
    SSasymp,
    SSasympOff,
    SSasympOrig,
    SSbiexp,
    SSfol,
    SSfpl,
    SSgompertz,
    SSlogis,
    SSmicmen,
    SSweibull,
)
from rmodels.models.nls.fit import NonlinearModel, nls, nls_control
from rmodels.models.nls.summary import NonlinearSummary

__all__ = [
    "NonlinearModel", "NonlinearSummary", "SSasymp", "SSasympOff", "SSasympOrig", "SSbiexp", "SSfol", "SSfpl",
    "SSgompertz", "SSlogis", "SSmicmen", "SSweibull", "nls", "nls_control",
]  # fmt: skip
