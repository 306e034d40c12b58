"""Robust regression."""

from rmodels.models.rlm.fit import RobustModel, rlm
from rmodels.models.rlm.psi import psi_bisquare, psi_hampel, psi_huber
from rmodels.models.rlm.summary import RobustSummary

__all__ = ["RobustModel", "RobustSummary", "psi_bisquare", "psi_hampel", "psi_huber", "rlm"]
