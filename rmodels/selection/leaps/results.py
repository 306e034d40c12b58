"""The result of `regsubsets`, its summary, and the coefficients of its subsets."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import check_count, check_number
from rmodels.errors import ArgumentError, FieldError
from rmodels.language.call import Call
from rmodels.numerics import Booleans, Floats
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import undefined
from rmodels.printing.render import label_text
from rmodels.printing.result import Plotted
from rmodels.printing.tables import Cells
from rmodels.selection.regressions import Group, Regressions


class SubsetSearch(Plotted):
    """The result of `regsubsets`. Columns are numbered as in the design, where any intercept is first."""

    call: Call | None
    method: str
    nbest: int
    nvmax: int
    """With the intercept, as leaps counts it."""
    intercept: bool
    names: tuple[str, ...]
    order: tuple[int, ...]
    """The columns as shown: those forced in come first, and those forced out last."""
    dependent: tuple[int, ...]
    forced_in: tuple[int, ...]
    forced_out: tuple[int, ...]
    subsets: tuple[tuple[int, ...], ...]
    """By size, and from the best down."""
    subset_rss: Floats
    regressions: Regressions
    nullrss: float
    sserr: float
    """The residual sum of squares on all the columns."""

    r_fields = (
        "np", "nvmax", "nbest", "xnames", "method", "force_in", "force_out", "sserr", "intercept", "nullrss", "nn",
        "rss", "call",
    )  # fmt: skip

    @property
    def nn(self) -> int:
        return self.regressions.rows

    @property
    def rss(self) -> Array:
        """The residual sum of squares as each column enters, in the order in which leaps' search leaves them."""
        free = [column for column in self.order if column not in (*self.forced_in, *self.forced_out)]
        entered = list(dict.fromkeys(column for subset in self.subsets for column in subset if column in free))
        if self.method == "exhaustive" and len(free) <= 2:
            entered = free[::-1]
        elif self.method == "exhaustive" or self.nbest > 1 or len(entered) < len(free):
            raise FieldError("leaps' field 'rss' is a by-product of its search: summary(x).rss has each subset's")
        order = [*self.forced_in, *entered, *self.forced_out]
        return np.array([self.regressions.fit(order[: at + 1])[0] for at in range(len(order))]).view(Array)

    @property
    def xnames(self) -> Array:
        return np.array([self.names[column] for column in self.order], dtype=object).view(Array)

    def _flags(self, columns: tuple[int, ...]) -> list[bool]:
        return [column in columns for column in range(len(self.names))]

    @property
    def force_in(self) -> NamedVector:
        return named(self._flags(self.forced_in), self.names)

    @property
    def force_out(self) -> NamedVector:
        return named(self._flags(self.forced_out), self.names)

    def r_text(self, digits: int | None = None) -> str:
        text = "Subset selection object\n"
        if self.call is not None:
            text += f"Call: {self.call}\n"
        # As in leaps, the names are reordered and the flags are not, and the first row always goes.
        names = [self.names[column] for column in sorted(self.order, key=self.dependent.__contains__)]
        flags = [[label_text(flag) for flag in self._flags(each)[1:]] for each in (self.forced_in, self.forced_out)]
        return (
            f"{text}{len(names) - self.intercept} Variables {' (and intercept)' * self.intercept}\n"
            f"{matrix_text(names[1:], ('Forced in', 'Forced out'), flags)}"
            f"{self.nbest} subsets of each size up to {self.nvmax - self.intercept}\n"
            f"Selection Algorithm: {self.method}\n"
        )

    @property
    def np(self) -> int:
        return len(self.names)


class SubsetSummary(Plotted):
    """The result of `summary` on `regsubsets`."""

    obj: SubsetSearch
    has: Booleans
    """A row for each subset, and a column for each of `obj.xnames`."""
    measures: dict[str, Floats]
    shows_matrix: bool
    is_logical: bool

    r_fields = ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat", "obj")

    def _sizes(self) -> list[int]:
        return (self.has.sum(axis=1) - self.obj.intercept).tolist()

    @property
    def which(self) -> Matrix:
        return Matrix(
            self.has, index=[str(size) for size in self._sizes()], columns=self.obj.xnames.tolist(), copy=True
        )

    def _measure(self, name: str) -> Array:
        return undefined(self.measures[name]).view(Array)

    @property
    def rsq(self) -> Array:
        return self._measure("rsq")

    @property
    def rss(self) -> Array:
        return self._measure("rss")

    @property
    def adjr2(self) -> Array:
        return self._measure("adjr2")

    @property
    def cp(self) -> Array:
        return self._measure("cp")

    @property
    def bic(self) -> Array:
        return self._measure("bic")

    def _row_names(self) -> list[str]:
        seen, names = Counter[int](), []
        for size in self._sizes():
            seen[size] += 1
            names.append(f"{size}  ( {seen[size]} )")
        return names

    @property
    def outmat(self) -> Matrix | None:
        if not self.shows_matrix:
            return None
        has, names = self.has[:, self.obj.intercept :], self.obj.xnames[self.obj.intercept :].tolist()
        return Matrix(
            has.copy() if self.is_logical else np.where(has, "*", " "), index=self._row_names(), columns=names
        )

    def _marked(self, marks: tuple[str, str]) -> Cells:
        columns = [[marks[flag] for flag in column] for column in self.has.T[self.obj.intercept :].tolist()]
        return Cells(self._row_names(), self.obj.xnames[self.obj.intercept :].tolist(), columns)

    def cells(self, digits: int | None = None) -> Cells:
        return self._marked(("FALSE", "TRUE") if self.is_logical else ("", "*"))

    def r_text(self, digits: int | None = None) -> str:
        if not self.shows_matrix:
            return f"{self.obj.r_text()}NULL\n"
        cells = self._marked(("FALSE", "TRUE") if self.is_logical else ('" "', '"*"'))
        return self.obj.r_text() + matrix_text(*cells[:3], right=self.is_logical)


@generics.summary.register(SubsetSearch)
def _summarize(
    search: SubsetSearch, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False, df: Any = None
) -> SubsetSummary:
    sizes = np.array([len(subset) for subset in search.subsets], dtype=int)
    shown = np.flatnonzero(np.diff(sizes, prepend=-1) >= (0 if all_best else 1))
    has = np.zeros((len(shown), search.np), dtype=bool)
    for row, at in enumerate(shown):
        has[row, list(search.subsets[at])] = True
    sizes, rss = sizes[shown], search.subset_rss[shown]
    rows = search.nn if df is None else check_number(df, "df", 1) + search.intercept
    # leaps counts the columns that are not forced out, although it measures the error on all of them.
    variance = np.divide(search.sserr, rows - search.np + len(search.forced_out))
    unexplained = rss / search.nullrss
    measures = {
        "rsq": 1 - unexplained,
        "rss": rss,
        "adjr2": 1 - unexplained * (rows - search.intercept) / (rows - sizes),
        "cp": rss / variance - rows + 2 * sizes,
        "bic": rows * np.log(unexplained) + sizes * np.log(rows),
    }
    return SubsetSummary(
        obj=search, has=has[:, list(search.order)], measures=measures, shows_matrix=matrix, is_logical=matrix_logical
    )


def _for_each(search: SubsetSearch, id: Any, find: Callable[[Group], Any]) -> Any:
    """The value for one subset, or a list for several. `id` counts the summary's rows from 1."""
    if id is None:
        raise ArgumentError(f'argument "id" is missing: give a row of the summary, from 1 to {len(search.subsets)}')
    values = []
    for number in np.ravel(id).tolist():
        if check_count(number, "id") > len(search.subsets):
            raise ArgumentError(f"'id' is {number}, but the summary has rows 1 to {len(search.subsets)}; see 'nvmax'")
        subset = search.subsets[int(number) - 1]
        values.append(find([column for column in search.order if column in subset]))
    return values[0] if len(values) == 1 else values


def _covariance(search: SubsetSearch, columns: Group) -> Matrix:
    solution, names = search.regressions.solve(columns), [search.names[column] for column in columns]
    return Matrix(
        solution.unscaled_covariance() * solution.rss / (search.nn - len(columns)), index=names, columns=names
    )


@generics.coef.register(SubsetSearch)
def _coefficients(search: SubsetSearch, id: Any = None, vcov: bool = False) -> Any:
    def find(columns: Group) -> NamedVector:
        values = named(search.regressions.solve(columns).coefficients, [search.names[column] for column in columns])
        return values.with_attributes({"vcov": _covariance(search, columns)}) if vcov else values

    return _for_each(search, id, find)


@generics.vcov.register(SubsetSearch)
def _covariances(search: SubsetSearch, id: Any = None) -> Any:
    return _for_each(search, id, lambda columns: _covariance(search, columns))
