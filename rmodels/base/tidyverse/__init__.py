"""What ports of tidyverse scripts use beside pandas: tibbles, `kable`, and the steps that pandas takes otherwise."""

from rmodels.base.tidyverse import factors, kable, tibbles, vectors  # noqa: F401
from rmodels.base.tidyverse.groups import across, assign_all, by_group, lowest, rows_at, summarise
from rmodels.base.tidyverse.reshaping import longer, matching, wider
from rmodels.base.tidyverse.selecting import columns, complete, relocated
from rmodels.base.tidyverse.tables import as_pandas, n, piped, pull, to_r, where
from rmodels.base.tidyverse.vectors import case_when

__all__ = [
    "across", "as_pandas", "assign_all", "by_group", "case_when", "columns", "complete", "longer", "lowest",
    "matching", "n", "piped", "pull", "relocated", "rows_at", "summarise", "to_r", "where", "wider",
]  # fmt: skip
