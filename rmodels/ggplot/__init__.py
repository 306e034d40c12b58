"""ggplot2's functions for ported scripts. Each hands its work to plotnine, which loads on first use.

They take R's values and R's argument names, and the strings in `aes` are R text, which plotnine never sees.
"""

from rmodels.ggplot.arguments import alpha, margin, rel, unit
from rmodels.ggplot.facets import facet_grid, facet_wrap
from rmodels.ggplot.layers import LAYERS
from rmodels.ggplot.mappings import aes
from rmodels.ggplot.parts import PARTS
from rmodels.ggplot.plot import ggplot, ggsave, grid_arrange, last_plot, qplot

_own = (aes, alpha, facet_grid, facet_wrap, ggplot, ggsave, grid_arrange, last_plot, margin, qplot, rel, unit)
_exported = LAYERS | PARTS | {each.__name__: each for each in _own}
globals().update(_exported)
__all__ = [*_exported]
