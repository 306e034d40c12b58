"""The types of what users pass."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from rmodels.language.formula import Formula


class ArrayLike(Protocol):
    """An array, a Series, a Categorical, or a column of polars or Arrow."""

    def __array__(self) -> np.ndarray: ...


class ForeignTable(Protocol):
    """A table of polars or Arrow."""

    @property
    def schema(self) -> object: ...


class HasFormula(Protocol):
    @property
    def formula(self) -> Formula: ...


class Formulaic(Protocol):
    """A `Formula` or a `ModelSpec` of formulaic."""

    @property
    def required_variables(self) -> object: ...


Scalar: TypeAlias = float | str | np.generic
VectorLike: TypeAlias = ArrayLike | Sequence[object] | Scalar
Data: TypeAlias = pd.DataFrame | Mapping[str, Any] | ForeignTable
MatrixLike: TypeAlias = VectorLike | Data
FormulaLike: TypeAlias = str | Formula | HasFormula | Formulaic
Selection: TypeAlias = str | int | Sequence[str] | Sequence[int] | ArrayLike
"""Names, or numbers from 1."""
Contrasts: TypeAlias = Mapping[str, object]


class NaFunction(Protocol):
    def __call__(self, x: Any, /) -> object: ...


NaAction: TypeAlias = str | NaFunction
