"""Regression modelling with R's formulas and R's exact output. Start with `from rmodels import *`."""

import sys as _sys
from types import ModuleType as _ModuleType
from typing import TYPE_CHECKING

# First, because OpenBLAS's threads spin for a while after loading: numpy's have stopped by the time scipy's start.
import pandas as _pandas  # noqa: F401

from rmodels.comparisons import *
from rmodels.describing import *
from rmodels.diagnostics import *
from rmodels.distributions import *
from rmodels.errors import *
from rmodels.evaluation.environment import attach as attach
from rmodels.evaluation.environment import detach as detach
from rmodels.hypothesis import *
from rmodels.inference import *
from rmodels.models.aov import *
from rmodels.models.categorical import *
from rmodels.models.components import *
from rmodels.models.gam import *
from rmodels.models.glm import *
from rmodels.models.glmnet import *
from rmodels.models.kernel import *
from rmodels.models.lm import *
from rmodels.models.mixed import *
from rmodels.models.nls import *
from rmodels.models.pls import *
from rmodels.models.ridge import *
from rmodels.models.rlm import *
from rmodels.models.smoothers import *
from rmodels.plots import *
from rmodels.printing.containers import AnovaTable as AnovaTable
from rmodels.printing.containers import Array as Array
from rmodels.printing.containers import Frame as Frame
from rmodels.printing.containers import Matrix as Matrix
from rmodels.printing.containers import NamedList as NamedList
from rmodels.printing.containers import NamedVector as NamedVector
from rmodels.printing.containers import Vector as Vector
from rmodels.printing.render import rprint as rprint
from rmodels.printing.settings import getOption as getOption
from rmodels.printing.settings import options as options
from rmodels.reading import *
from rmodels.resampling import *
from rmodels.selection import *
from rmodels.tidying import *
from rmodels.verbs import *
from rmodels.verbs.help import add_methods_to_help as _add_methods_to_help
from rmodels.version import FirstRelease as _FirstRelease
from rmodels.version import __version__ as __version__

_sys.meta_path.append(_FirstRelease())

if not TYPE_CHECKING:  # an editor finds the same names from the imports
    _TOO_COMMON = ("Array", "Frame", "Matrix", "Vector", "TYPE_CHECKING")  # other libraries' classes must not be hidden
    __all__ = [
        name
        for name, value in globals().items()
        if not (name.startswith("_") or name in _TOO_COMMON or isinstance(value, _ModuleType))
    ]
    _add_methods_to_help([globals()[name] for name in __all__])
