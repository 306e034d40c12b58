"""dplyr and tidyr pipelines as pandas method chains, and the rules for tibble, forcats, readr and broom.

A `Pipeline` is the chain so far. Each verb adds its steps, and `masking` writes the expressions among its columns.
"""

from rmodels.porting.tidyverse import calls, columns, joins, rows, summaries  # noqa: F401
