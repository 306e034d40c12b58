"""Row labels: results keep the data's own index, and print R's row names."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rmodels.core.records import Record
from rmodels.numerics import Booleans, Integers
from rmodels.printing.containers import Matrix, NamedVector
from rmodels.printing.render import index_text, numbering_of


class RowLabels(Record):
    """The labels of some rows."""

    index: pd.Index
    numbered_by: pd.Index | None = None
    """Where R would have had no names, as with `d$x`, rows print as their positions in this index."""

    @classmethod
    def of(cls, x: pd.Series | pd.DataFrame) -> "RowLabels":
        return cls(index=x.index, numbered_by=numbering_of(x))

    def __len__(self) -> int:
        return len(self.index)

    def take(self, rows: Integers | Booleans | slice) -> "RowLabels":
        return self.replace(index=self.index[rows])

    def names(self, rows: Integers | Sequence[int] | None = None) -> list[str]:
        """The names that R prints for all rows, or for those at some positions."""
        return index_text(self.index if rows is None else self.index[np.asarray(rows, int)], self.numbered_by)

    def vector(self, values: ArrayLike) -> NamedVector:
        """A copy of the values under these labels. The index is a view, so that renaming it changes no fit."""
        return NamedVector(values, index=self.index.view(), copy=True).numbered_by(self.numbered_by)

    def matrix(self, values: ArrayLike, columns: Sequence[str] | None, copy: bool = True) -> Matrix:
        return Matrix(values, index=self.index.view(), columns=columns, copy=copy).numbered_by(self.numbered_by)
