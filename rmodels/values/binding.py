"""R's `cbind` and `rbind`."""

from collections.abc import Iterable, Sequence
from itertools import compress, repeat

import numpy as np
import pandas as pd

from rmodels.errors import DataError, warn
from rmodels.language.nodes import Name
from rmodels.printing.render import made_unique
from rmodels.values.calling import Dots, r_function
from rmodels.values.coercion import cells_as, common_kind, texts_of, times_of
from rmodels.values.combining import stretched
from rmodels.values.conversion import as_r, as_value, as_vector
from rmodels.values.frames import as_data_frame, finished, framed
from rmodels.values.kinds import on_clock
from rmodels.values.lists import elements, joined
from rmodels.values.matrices import axis_names, check_cells, t
from rmodels.values.rvector import RVector, character, factor_of, frame_of, objects


def _has_frame(dots: Dots) -> bool:
    return any(isinstance(x, RVector) and x.is_frame for x in dots.values)


def _labelled(dots: Dots, deparse_level: int) -> list[tuple[str, RVector]]:
    """Each argument with its name, or else with the name of the variable that it was written as."""
    values = list(map(as_vector, dots.values))
    if not deparse_level or all(name or x.is_matrix for name, x in zip(dots.names, values)):
        return list(zip(dots.names, values))
    written = (node.name if isinstance(node, Name) else "" for node in dots.expressions())
    return [(name or own, x) for name, own, x in zip(dots.names, written, values)]


def bound_columns(given: Sequence[tuple[str, RVector]], word: str = "rows") -> RVector | None:
    """Vectors and matrices side by side. `word` is what messages call their common extent."""
    if all(x.kind == "NULL" for _, x in given):
        return None
    size = next((x.nrow for _, x in given if x.is_matrix), max(len(x) for _, x in given))
    kind, cells, labels, rows = common_kind(x for _, x in given), [], [], None
    check_cells((size, sum(x.ncol for _, x in given)), "cbind" if word == "rows" else "rbind")
    for number, (name, x) in enumerate(given, 1):
        if x.is_matrix:
            if x.nrow != size:
                raise DataError(f"number of {word} of matrices must match (see arg {number})")
            cells.append(cells_as(x, kind))
            labels += [""] * x.ncol if (own := axis_names(x, 1)) is None else list(own)
        elif len(x) or not size:
            if size and size % len(x):
                warn(f"number of {word} of result is not a multiple of vector length (arg {number})")
            cells.append(stretched(cells_as(x, kind), size))
            labels.append(name)
    for _, x in sorted(given, key=lambda pair: not pair[1].is_matrix):
        if rows is None and (x.is_matrix or len(x) == size):
            rows = axis_names(x, 0)
    return RVector(
        np.concatenate(cells), kind, dim=(size, len(labels)), dimnames=(rows, labels if any(labels) else None)
    )


@r_function
def cbind(dots: Dots, deparse_level: int = 1, stringsAsFactors: bool = False) -> RVector | None:
    """Vectors and matrices side by side. With a data frame among them, the result is one too."""
    if _has_frame(dots):
        return finished(framed(dots, check_names=False), as_factors=stringsAsFactors)
    return bound_columns(_labelled(dots, deparse_level))


@r_function
def rbind(dots: Dots, deparse_level: int = 1, make_row_names: bool = True) -> RVector | None:
    """Vectors and matrices one below another. Data frames are matched by their columns' names."""
    if _has_frame(dots):
        frame = _bound_frames([(name, as_vector(x)) for name, x in dots.pairs()])
        return frame if make_row_names else frame.replace(row_names=None)
    turned = bound_columns(
        [(name, t(x) if x.is_matrix else x) for name, x in _labelled(dots, deparse_level)], "columns"
    )
    return None if turned is None else t(turned)


def _bound_frames(given: list[tuple[str, RVector]]) -> RVector:
    parts = [(name, as_data_frame(x) if x.is_matrix else x) for name, x in given if len(x) and x.nrow]
    frames = [x for _, x in parts if x.is_frame]
    if not frames:
        empty = next(x for _, x in given if x.is_frame)
        rows = [x for _, x in parts]
        if not rows:
            return empty
        frames = [framed(Dots(elements(rows[0]), rows[0].names if rows[0].is_list else None))]
    names = [name for name, _ in frames[0].items()]
    pieces = [_in_order(x, names, number) for number, (_, x) in enumerate(parts, 1)]
    is_frame = [x.is_frame for _, x in parts]
    columns = [stacked(column, model, is_frame) for model, *column in zip(frames[0].array, *pieces)]
    counts = [piece[0].nrow for piece in pieces]
    if "tbl_df" in parts[0][1].classes:
        return parts[0][1].replace(objects(columns))
    return frame_of(columns, names, _row_names(parts, counts))


def _in_order(x: RVector, names: list[str], number: int) -> list[RVector]:
    """What one argument gives to each column."""
    if not x.is_list:
        if len(names) % len(x):
            wanted = f"number of columns of result, {len(names)}, is not a multiple"
            warn(f"{wanted} of vector length {len(x)} of arg {number}")
        return list(np.resize(elements(x), len(names)))
    if len(x) != len(names):
        raise DataError(
            "numbers of columns of arguments do not match"
            if x.is_frame
            else "invalid list argument: all variables should have the same length"
        )
    if x.names is None or list(x.names) == names:
        return list(x.array)
    if set(x.names) != set(names):
        raise DataError("names do not match previous names")
    return list(map(dict(x.items()).__getitem__, names))


def stacked(pieces: Sequence[RVector], model: RVector, give_levels: Iterable[bool] = repeat(True)) -> RVector:
    """Pieces of a column, end to end, of the class of `model`. A factor takes on new levels from text and factors."""
    if model.is_matrix:
        return rbind(*pieces, deparse_level=0)
    if not model.is_factor:
        if model.is_time:
            pieces = [as_r(on_clock(as_value(x), times_of(model).clock)) for x in pieces]
        cells = joined([character(texts_of(x)) if x.is_factor else x for x in pieces])
        return model.replace(cells.array, names=None) if model.is_time else cells
    offered = (x.levels or (x.array if x.kind == "character" else ()) for x in (model, *compress(pieces, give_levels)))
    levels = pd.Index([*dict.fromkeys(level for each in offered for level in each if level is not None)], dtype=object)
    texts = np.concatenate([texts_of(x) for x in pieces])
    codes = levels.get_indexer(texts)
    if ((codes < 0) & ~pd.isna(texts)).any():
        warn("invalid factor level, NA generated")
    return factor_of(codes, levels, all(x.is_ordered for x in (model, *pieces) if x.is_factor))


def _row_names(parts: list[tuple[str, RVector]], counts: list[int]) -> list[str] | None:
    """Rows are numbered straight through until a part has names of its own. From there on, each keeps its own."""
    labels: list[str] = []
    is_automatic = True
    for (name, x), count in zip(parts, counts):
        own = list(map(str, range(1, count + 1)))
        onward = list(map(str, range(len(labels) + 1, len(labels) + count + 1)))
        is_numbered = x.row_names is None or list(x.row_names) == own
        own = own if x.row_names is None else list(x.row_names)
        is_automatic = is_automatic and is_numbered and not name
        if name:
            labels += [f"{name}.{each}" for each in own] if count > 1 else [name]
        else:
            labels += onward if is_automatic or not x.is_list else own
    return None if is_automatic else made_unique(labels, "")
