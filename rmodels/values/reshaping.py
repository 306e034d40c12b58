"""R's `reshape`, between a row for each subject and a row for each measurement."""

import re

import numpy as np
import pandas as pd

from rmodels.core.arguments import choose
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.values.binding import stacked
from rmodels.values.calling import r_function
from rmodels.values.coercion import texts_of
from rmodels.values.conversion import as_vector
from rmodels.values.frames import finished
from rmodels.values.indexing import subset, take_rows
from rmodels.values.kinds import dictionary_order, text_as_number
from rmodels.values.rvector import RVector, character, double, frame_of, integer
from rmodels.values.sets import positions_in, row_codes, unique
from rmodels.values.text import paste, spelt


def _names(data: RVector, chosen: RVector | None) -> list[str]:
    """The names of the columns that are given by name or by number."""
    return [] if chosen is None else [name for name, _ in subset(data, [chosen]).items()]


def _guessed(names: list[str], sep: str) -> tuple[dict[str, list[str]], RVector]:
    """The columns of each variable and the times, from names such as `x.1`."""
    parts = [name.split(sep) if sep else re.split(r"(?<=[^\W\d])(?=\d)", name, maxsplit=1) for name in names]
    if any(len(each) != 2 for each in parts):
        raise ArgumentError("failed to guess time-varying variables from their names: give v_names")
    groups: dict[str, list[str]] = {}
    for name, (variable, _) in zip(names, parts):
        groups.setdefault(variable, []).append(name)
    times = list(dict.fromkeys(time for _, time in parts))
    numbers = [text_as_number(time) for time in times]
    return groups, character(times) if np.isnan(numbers).any() else double(numbers)


def _groups(data: RVector, varying: RVector, names: list[str], sep: str) -> tuple[dict[str, list[str]], RVector | None]:
    """The columns that each long variable is made of, and the times if their names tell them."""
    if varying.is_list:
        groups = [_names(data, each) for each in varying.array]
    elif varying.is_matrix:
        groups = [_names(data, RVector(row, varying.kind)) for row in varying.grid]
    elif not names:
        return _guessed(_names(data, varying), sep)
    else:  # R deals the columns out in turn, and then takes the hands in the order of their names
        columns = _names(data, varying)
        groups = [columns[names.index(name) :: len(names)] for name in sorted(names, key=dictionary_order)]
    if names and len(names) != len(groups):
        raise ArgumentError("length of 'v.names' does not match length of 'varying'")
    return dict(zip(names or [group[0] for group in groups], groups)), None


def _long(
    data: RVector, groups: dict[str, list[str]], timevar: str, times: RVector, idvar: list[str], ids: RVector | None
) -> RVector:
    if len(set(map(len, groups.values()))) != 1:
        raise ArgumentError("'varying' arguments must be the same length")
    if any(len(group) != len(times) for group in groups.values()):
        raise ArgumentError("'lengths(varying)' must all match 'length(times)'")
    wide, rows = dict(data.items()), np.tile(np.arange(data.nrow), len(times))
    if len(idvar) > 1 or idvar[0] in wide:
        ids = paste(*subset(data, [character(idvar)]).array, sep=".")
    ids = integer(np.arange(data.nrow) + 1) if ids is None else ids
    if len(ids) != data.nrow:
        raise ArgumentError("'ids' must have one value for each row")
    spread = {name for group in groups.values() for name in group}
    long = {name: take_rows(column, rows) for name, column in wide.items() if name not in spread}
    long[timevar] = times.take(np.repeat(np.arange(len(times)), data.nrow)).replace(names=None)
    long |= {name: stacked([wide[each] for each in group], wide[group[0]]) for name, group in groups.items()}
    long.setdefault(idvar[0], ids.take(rows).replace(names=None))
    return frame_of(long.values(), long, paste(ids.take(rows), long[timevar], sep=".").array)


def _wide(data: RVector, names: list[str], timevar: str, idvar: list[str], sep: str) -> RVector:
    subjects, time = pd.factorize(row_codes(subset(data, [character(idvar)])))[0], subset(data, [timevar]).array[0]
    names = names or [name for name, _ in data.items() if name not in (timevar, *idvar)]
    firsts = np.unique(subjects, return_index=True)[1]
    fixed = take_rows(subset(data, [character(x for x, _ in data.items() if x not in (timevar, *names))]), firsts)
    wide, long = dict(fixed.items()), dict(data.items())
    if varies := [x for x in wide if (row_codes(long[x]) != row_codes(long[x])[firsts[subjects]]).any()]:
        warn(f"some constant variables ({','.join(varies)}) are really varying")
    if time.missing().any():
        warn("there are records with missing times, which will be dropped.")
    times = unique(time.take(np.flatnonzero(~time.missing())))
    places = positions_in(time, times)
    for place, label in enumerate(spelt(times)):
        own = np.flatnonzero(places == place)
        present, first = np.unique(subjects[own], return_index=True)
        if len(present) < len(own):
            warn(f"multiple rows match for {timevar}={label}: first taken")
        rows = np.full(len(firsts), -1)
        rows[present] = own[first]
        wide |= {f"{name}{sep}{label}": take_rows(long[name], rows) for name in names}
    return frame_of(wide.values(), wide, fixed.row_names)


@r_function
def reshape(
    data: RVector,
    varying: RVector | None = None,
    v_names: RVector | None = None,
    timevar: str = "time",
    idvar: RVector | None = None,
    ids: RVector | None = None,
    times: RVector | None = None,
    drop: RVector | None = None,
    direction: str | None = None,
    new_row_names: RVector | None = None,
    sep: str = ".",
) -> RVector:
    """A data frame with its repeated measurements one below another ("long"), or side by side ("wide")."""
    if not data.is_frame:
        raise DataError("'data' must be a data frame")
    if direction is None:
        raise ArgumentError("reshape() needs a direction and its other arguments, even to undo an earlier one")
    names, subject = [] if v_names is None else texts_of(v_names).tolist(), ["id"] if idvar is None else idvar.tolist()
    dropped = _names(data, drop)
    kept = as_vector(subset(data, [character(name for name, _ in data.items() if name not in dropped)]))
    if choose(direction, ("wide", "long"), "direction") == "wide":
        if varying is not None:
            raise ArgumentError("a wide reshape() takes no 'varying': set the result's names instead")
        made = _wide(kept, _names(kept, v_names), timevar, subject, sep)
    elif varying is None:
        raise ArgumentError("no 'reshapeWide' attribute, must specify 'varying'")
    else:
        groups, guessed = _groups(data, varying, names, sep)
        if guessed is not None:  # as in R, times that the names tell win over those given
            times = guessed
        elif times is None:
            times = integer(np.arange(max(map(len, groups.values()), default=0)) + 1)
        made = _long(kept, groups, timevar, times, subject, ids)
    return finished(made, character(made.row_labels()) if new_row_names is None else new_row_names)
