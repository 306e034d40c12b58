"""Nonlinear least squares and robust regression."""

from rmodels.models.nonlinear import intervals, robust_verbs, summary, verbs  # noqa: F401 (they register the verbs)
from rmodels.models.nonlinear.curves import (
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
from rmodels.models.nonlinear.fit import nls, nls_control
from rmodels.models.nonlinear.psi import psi_bisquare, psi_hampel, psi_huber
from rmodels.models.nonlinear.robust import rlm

__all__ = [
    "SSasymp", "SSasympOff", "SSasympOrig", "SSbiexp", "SSfol", "SSfpl", "SSgompertz", "SSlogis", "SSmicmen",
    "SSweibull", "nls", "nls_control", "psi_bisquare", "psi_hampel", "psi_huber", "rlm",
]  # fmt: skip
