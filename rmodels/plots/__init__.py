"""R's plots, on matplotlib, which loads with the first of them."""

from rmodels.plots import bootstrap, comparisons, kernels, paths, residuals, selection, smooths  # noqa: F401 (they register)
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
from rmodels.plots.enhanced import scatterplot
from rmodels.plots.envelopes import halfnorm, qqPlot
from rmodels.plots.grids import contour, image, persp
from rmodels.plots.groups import boxplot, stripchart
from rmodels.plots.interactions import interaction_plot
from rmodels.plots.marginal_means import emmip, pairs
from rmodels.plots.margins import axis, box, grid, mtext, plot_new
from rmodels.plots.mixed import dotplot
from rmodels.plots.notation import Expression, bquote, expression
from rmodels.plots.predictors import CurvatureTests, avPlots, crPlots, residualPlots
from rmodels.plots.samples import qqplot
from rmodels.plots.scatters import curve, matlines, matplot, panel_smooth
from rmodels.plots.series import acf, pacf
from rmodels.plots.shapes import arrows, polygon, rect
from rmodels.plots.surfaces import vis_gam
from rmodels.plots.terms import termplot
from rmodels.plots.unusual_rows import influenceIndexPlot, influencePlot
from rmodels.plots.validation import validationplot
from rmodels.plots.verb import plot

__all__ = [
    "CurvatureTests", "Expression", "abline", "acf", "adjustcolor", "arrows", "avPlots", "axis", "barplot", "biplot",
    "box", "boxplot", "bquote", "col2rgb", "colorRampPalette", "contour", "coplot", "crPlots", "curve", "dev_new",
    "dev_off", "dotchart", "dotplot", "emmip", "expression", "graphics_off", "gray", "gray_colors", "grey", "grid",
    "halfnorm", "heat_colors", "hist", "hsv", "identify", "image", "influenceIndexPlot", "influencePlot",
    "interaction_plot", "jpeg", "layout", "legend", "lines", "matlines", "matplot", "mosaicplot", "mtext", "pacf",
    "pairs", "palette", "panel_smooth", "par", "pdf", "persp", "pie", "plot", "plot_new", "png", "points", "polygon",
    "qqPlot", "qqline", "qqnorm", "qqplot", "rainbow", "rect", "residualPlots", "rgb", "rug", "scatterplot",
    "screeplot", "segments", "stripchart", "termplot", "terrain_colors", "text", "title", "topo_colors",
    "validationplot", "vis_gam",
]  # fmt: skip
