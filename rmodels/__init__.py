"""Regression modelling with R's formulas and R's exact output. Start with `from rmodels import *`."""

from rmodels import diagnostics as _diagnostics
from rmodels import generics as _generics
from rmodels import plots as _plots
from rmodels import selection as _selection
from rmodels import tidying as _tidying
from rmodels.basics import datasets, describing, factors, hypothesis, matrices, probability, reading, viewing
from rmodels.basics.datasets import *
from rmodels.basics.describing import *
from rmodels.basics.factors import *
from rmodels.basics.hypothesis import *
from rmodels.basics.matrices import *
from rmodels.basics.probability import *
from rmodels.basics.reading import *
from rmodels.basics.viewing import *
from rmodels.design.environment import attach, detach
from rmodels.diagnostics import *
from rmodels.errors import (
    ArgumentError,
    DataError,
    FieldError,
    FitError,
    FormulaError,
    LimitError,
    RModelsError,
    RModelsWarning,
)
from rmodels.generics import *
from rmodels.models import (
    additive,
    components,
    generalized,
    kernel,
    likelihood,
    linear,
    nonlinear,
    penalized,
    smoothers,
    variance,
)
from rmodels.models.additive import *
from rmodels.models.components import *
from rmodels.models.fitlm import fitlm
from rmodels.models.generalized import *
from rmodels.models.kernel import *
from rmodels.models.likelihood import *
from rmodels.models.linear import *
from rmodels.models.nonlinear import *
from rmodels.models.penalized import *
from rmodels.models.smoothers import *
from rmodels.models.variance import *
from rmodels.plots import *
from rmodels.printing.render import rprint
from rmodels.printing.settings import getOption, options
from rmodels.selection import *
from rmodels.tidying import *
from rmodels.version import __version__ as __version__

__all__ = [
    "ArgumentError", "DataError", "FieldError", "FitError", "FormulaError", "LimitError", "RModelsError",
    "RModelsWarning", "attach", "detach", "fitlm", "getOption", "options", "rprint",
]  # fmt: skip
for _area in (
    _generics, datasets, describing, factors, hypothesis, matrices, probability, reading, viewing, likelihood, linear,
    generalized, penalized, additive, kernel, smoothers, components, nonlinear, variance, _diagnostics, _selection,
    _tidying, _plots,
):  # fmt: skip
    __all__ += _area.__all__
