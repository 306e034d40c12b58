"""Arrays of three named dimensions, which R prints a page at a time."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rmodels.printing.containers import Array, Matrix
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.render import index_text
from rmodels.printing.tables import Cells


class Pages(Array):
    """A numpy array with R's `dimnames`. Arithmetic keeps the names, and a part is a plain array."""

    dimnames: Sequence[pd.Index] = ()
    titles: Sequence[str] | None = None
    """The names of the dimensions themselves."""

    @classmethod
    def of(cls, values: ArrayLike, *names: Sequence[str] | pd.Index, titles: Sequence[str] | None = None) -> Self:
        pages = np.array(values).view(cls)
        pages.dimnames, pages.titles = [pd.Index(each).view() for each in names], titles
        return pages

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if self.dimnames and array.shape == self.shape:
            return Pages.of(array, *self.dimnames, titles=self.titles)
        return super().__array_wrap__(array, context, return_scalar)

    def cells(self, digits: int | None = None) -> Cells:
        """The pages side by side."""
        if not self.dimnames:
            return super().cells(digits)
        rows, columns, pages = self.dimnames
        names = [f"{column}.{page}" for page in pages for column in columns]
        return Matrix(np.reshape(self, (len(rows), -1), order="F"), index=rows, columns=names).cells(digits)

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        if not self.dimnames or self.dtype.kind != "f":
            return super().r_text(digits, quote)
        rows, columns, pages = map(index_text, self.dimnames)
        row_title, column_title, page_title = self.titles or (None, None, None)
        return "".join(
            f", , {f'{page_title} = ' if page_title else ''}{name}\n\n"
            + matrix_text(rows, columns, [format_numbers(x, digits) for x in page], True, 1, row_title, column_title)
            + "\n"
            for name, page in zip(pages, np.asarray(self).T)
        )
