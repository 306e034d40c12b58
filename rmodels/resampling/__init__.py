"""The bootstrap, after Davison and Hinkley (1997)."""

from rmodels.resampling.bootstrap import Bootstrap, BootstrapSummary, boot
from rmodels.resampling.fits import Boot
from rmodels.resampling.intervals import BootstrapIntervals, boot_ci

__all__ = ["Boot", "Bootstrap", "BootstrapIntervals", "BootstrapSummary", "boot", "boot_ci"]
