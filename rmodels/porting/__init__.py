"""R scripts to Python: R's parser, a few passes over the tree, and Python text. Nothing is run.

`simplify` takes out pipes and other sugar, `scopes` finds what each name is, and a `Porter` then writes each
statement. `rules` holds all that is particular to a function.
"""

from rmodels.porting import (
    ggplot,  # noqa: F401 (it adds its rules)
    tidyverse,  # noqa: F401
)
from rmodels.porting.script import Mark, Port, Porter, port

__all__ = ["Mark", "Port", "Porter", "port"]
