"""R's functions, group by group. pandas' own reductions skip NA where R's give NA, so ports do not use them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from rmodels.base.tidyverse.selecting import Selection, selected
from rmodels.base.tidyverse.tables import Column, Table, cells_of, recycled, stacked, vector_of
from rmodels.errors import DataError, suggestion
from rmodels.numerics import Integers
from rmodels.values.calling import Function
from rmodels.values.indexing import positions
from rmodels.values.rvector import RVector


class Group:
    """Some rows of a table, whose columns are R's vectors."""

    def __init__(self, columns: Mapping[str, RVector], rows: Integers, others: Table) -> None:
        self.columns, self.rows, self.others = columns, rows, others
        self.made: dict[str, RVector] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> RVector:
        if name in self.made:
            return self.made[name]
        if name not in self.columns:
            raise DataError(f"object '{name}' not found{suggestion(name, list(self.columns))}")
        return self.columns[name].take(self.rows)

    def get(self, name: str, default: object) -> object:
        return self[name] if name in self.made or name in self.columns else default


Formula = Callable[[Group], object]
Formulas = Callable[[Group], dict[str, object]]


def group_numbers(table: Table, by: Sequence[str], sort: bool = True) -> Integers:
    """Each row's group, from 0, in sorted order with NA last, or else in order of appearance."""
    numbers = np.zeros(len(table), np.intp)
    for name in by:
        codes, distinct = pd.factorize(pd.Series(table[name]), sort=sort)
        numbers = pd.factorize(numbers * (len(distinct) + 1) + np.where(codes < 0, len(distinct), codes), sort=sort)[0]
    return numbers


def _groups(table: Table, by: Sequence[str], sort: bool = True) -> list[Group]:
    """A table with no rows has one group, which gives the results their types."""
    numbers = group_numbers(table, by, sort)
    columns = {name: vector_of(column) for name, column in table.items()}
    parts = np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])
    others = table.drop(columns=list(by))
    return [Group(columns, rows, others) for rows in parts]


def _in_place(groups: Sequence[Group], values: Sequence[object]) -> RVector:
    whole = stacked([recycled(vector_of(value), len(group)) for group, value in zip(groups, values)])
    return whole.take(np.argsort(np.concatenate([group.rows for group in groups])))


def by_group(by: Sequence[str], formula: Formula) -> Callable[[Table], Column]:
    """A column for `.assign` or `.loc` that is computed within each group."""

    def column(table: Table) -> Column:
        groups = _groups(table, by)
        return Column(cells_of(_in_place(groups, [formula(group) for group in groups])), index=table.index)

    return column


def across(selection: Selection, functions: Function | Mapping[str, Function], names: str = "") -> Formulas:
    """One function, or several by name, of each of some columns (dplyr's `across`)."""
    pattern = names or ("{.col}_{.fn}" if isinstance(functions, Mapping) else "{.col}")
    every = functions if isinstance(functions, Mapping) else {"1": functions}

    def name(column: str, label: str) -> str:
        return pattern.replace("{.", "{").replace("{col}", column).replace("{fn}", label)

    return lambda group: {
        name(column, label): function(group[column])
        for column in selected(group.others, selection)
        for label, function in every.items()
    }


def assign_all(table: Table, formulas: Formulas, by: Sequence[str] = ()) -> Table:
    """The table with all the columns that `across` gives."""
    groups = _groups(table, by)
    made = [formulas(group) for group in groups]
    return table.assign(**{name: _in_place(groups, [each[name] for each in made]) for name in made[0]})


def summarise(
    table: Table, by: Sequence[str], /, *several: Formulas | dict[str, Formula], _sort: bool = True, **formulas: Formula
) -> Table:
    """A row for each group. Each formula also sees the results of those before it (dplyr's `summarise`)."""
    groups = _groups(table, by, _sort)
    for group in groups:
        for each in (*several, formulas):
            if callable(each):
                group.made |= {name: vector_of(value) for name, value in each(group).items()}
            else:
                for name, formula in each.items():
                    group.made[name] = vector_of(formula(group))
        if wrong := [name for name, value in group.made.items() if len(value) != 1]:
            raise DataError(f"`{wrong[0]}` must be size 1, not {len(group.made[wrong[0]])}")
    firsts = np.concatenate([group.rows[:1] for group in groups])
    kept = np.arange(len(firsts) if by else 1)
    keys = {name: groups[0].columns[name].take(firsts) for name in by}
    return table.like(keys | {name: stacked([x.made[name] for x in groups]).take(kept) for name in groups[0].made})


def rows_at(table: Table, formula: Formula, by: Sequence[str] = ()) -> Table:
    """The rows at R's positions within each group, less those past its end (dplyr's `slice`)."""
    chosen = [(group.rows, positions(vector_of(formula(group)), len(group))) for group in _groups(table, by)]
    return table.iloc[np.concatenate([rows[at[(at >= 0) & (at < len(rows))]] for rows, at in chosen])]


def lowest(table: Table, key: Formula, count: Formula | float, by: Sequence[str] = (), with_ties: bool = True) -> Table:
    """The rows with the lowest keys, in order and with NA last (dplyr's `slice_min`, and with `desc` `slice_max`)."""

    def places(group: Group) -> np.ndarray:
        keys = pd.Series(cells_of(vector_of(key(group))))
        ranks = keys.rank(method="min" if with_ties else "first", na_option="bottom").sort_values(kind="stable")
        return ranks.index[ranks <= float(vector_of(count(group) if callable(count) else count))].to_numpy() + 1

    return rows_at(table, places, by)
