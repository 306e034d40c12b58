"""The bootstrap, after Davison and Hinkley (1997)."""

from rmodels.resampling.bootstrap import boot
from rmodels.resampling.fits import Boot
from rmodels.resampling.intervals import BootstrapIntervals, boot_ci
from rmodels.resampling.result import Bootstrap, BootstrapSummary

__all__ = ["Boot", "Bootstrap", "BootstrapIntervals", "BootstrapSummary", "boot", "boot_ci"]
