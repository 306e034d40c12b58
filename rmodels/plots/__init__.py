"""R's plots, on matplotlib, which loads with the first of them."""

from rmodels.plots import comparisons, kernels, paths, residuals, selection, smooths  # noqa: F401 (they register)
from rmodels.plots.additions import abline, identify, legend, lines, points, rug, segments, text, title
from rmodels.plots.bars import barplot, dotchart, mosaicplot, pie
from rmodels.plots.colours import (
    adjustcolor,
    col2rgb,
    colorRampPalette,
    gray,
    gray_colors,
    grey,
    heat_colors,
    hsv,
    palette,
    rainbow,
    rgb,
    terrain_colors,
    topo_colors,
)
from rmodels.plots.components import biplot, screeplot
from rmodels.plots.conditioning import coplot
from rmodels.plots.device import dev_new, dev_off, graphics_off, jpeg, layout, par, pdf, png
from rmodels.plots.distributions import hist, qqline, qqnorm
from rmodels.plots.grids import contour, image, persp
from rmodels.plots.groups import boxplot, stripchart
from rmodels.plots.marginal_means import emmip, pairs
from rmodels.plots.margins import axis, box, grid, mtext, plot_new
from rmodels.plots.mixed import dotplot
from rmodels.plots.notation import Expression, bquote, expression
from rmodels.plots.samples import qqplot
from rmodels.plots.scatters import curve, matlines, matplot, panel_smooth
from rmodels.plots.series import acf, pacf
from rmodels.plots.shapes import arrows, polygon, rect
from rmodels.plots.validation import validationplot
from rmodels.plots.verb import plot

__all__ = [
    "Expression", "abline", "acf", "adjustcolor", "arrows", "axis", "barplot", "biplot", "box", "boxplot", "bquote",
    "col2rgb", "colorRampPalette", "contour", "coplot", "curve", "dev_new", "dev_off", "dotchart", "dotplot", "emmip",
    "expression", "graphics_off", "gray", "gray_colors", "grey", "grid", "heat_colors", "hist", "hsv", "identify",
    "image", "jpeg", "layout", "legend", "lines", "matlines", "matplot", "mosaicplot", "mtext", "pacf", "pairs",
    "palette", "panel_smooth", "par", "pdf", "persp", "pie", "plot", "plot_new", "png", "points", "polygon", "qqline",
    "qqnorm", "qqplot", "rainbow", "rect", "rgb", "rug", "screeplot", "segments", "stripchart", "terrain_colors",
    "text", "title", "topo_colors", "validationplot",
]  # fmt: skip
