"""R's plots, on matplotlib, which loads with the first of them."""

from rmodels.plots import comparisons, kernels, paths, residuals, selection, smooths  # noqa: F401 (they register)
from rmodels.plots.additions import abline, legend, lines, points, rug, segments, text, title
from rmodels.plots.components import biplot, screeplot
from rmodels.plots.device import dev_off, graphics_off, par, pdf, png
from rmodels.plots.distributions import barplot, boxplot, hist, qqline, qqnorm
from rmodels.plots.scatters import curve, matlines, matplot, pairs, panel_smooth
from rmodels.plots.verb import plot

__all__ = [
    "abline", "barplot", "biplot", "boxplot", "curve", "dev_off", "graphics_off", "hist", "legend", "lines", "matlines",
    "matplot", "pairs", "panel_smooth", "par", "pdf", "plot", "png", "points", "qqline", "qqnorm", "rug", "screeplot",
    "segments", "text", "title",
]  # fmt: skip
