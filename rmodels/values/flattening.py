"""A data frame's cells as a matrix."""

import numpy as np

from rmodels.printing.numbers import format_numbers
from rmodels.values import coercion, conversion
from rmodels.values.rvector import RVector, character, logical, objects


def side_by_side(frame: RVector, columns: list[tuple[str, RVector]]) -> RVector:
    """Columns as a matrix of their common type, with a data frame's row names."""
    parts = [column for _, column in columns] or [logical([])]
    kind = coercion.common_kind(parts)
    cells = np.concatenate([coercion.cells_as(part, kind) for part in parts])
    names = [name for name, _ in columns]
    return RVector(cells, kind, dim=(frame.nrow, len(columns)), dimnames=(frame.row_names, names))


def _as_shown(column: RVector) -> RVector:
    """Beside text, numbers become the text that they print as, all of one width."""
    if not column.is_numeric:
        return character(coercion.texts_of(column))
    shown = format_numbers(column.array, 15 if column.kind == "integer" else None)
    width = max(map(len, shown), default=0)
    texts = objects(text.rjust(width) for text in shown)
    texts[column.missing()] = None
    return character(texts)


def frame_matrix(frame: RVector) -> RVector:
    """The matrix holds text unless all columns are numbers."""
    columns = conversion.flat_columns(frame)
    if not all(column.is_numeric or column.kind == "logical" for _, column in columns):
        columns = [(name, _as_shown(column)) for name, column in columns]
    return side_by_side(frame, columns)
