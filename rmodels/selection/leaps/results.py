"""The result of `regsubsets`, its summary, and the coefficients of its subsets."""

from collections import Counter

import numpy as np

from rmodels.core.arguments import check_count, check_number
from rmodels.core.boundary import public
from rmodels.core.types import Selection
from rmodels.errors import ArgumentError, FieldError
from rmodels.language.call import Call
from rmodels.numerics import Booleans, Floats
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import undefined
from rmodels.printing.render import label_text
from rmodels.printing.result import Plotted, prints_if_unused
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
    nn: int
    nullrss: float
    sserr: float
    """The residual sum of squares on all the columns."""

    r_fields = (
        "np", "nvmax", "nbest", "xnames", "method", "force_in", "force_out", "sserr", "intercept", "nullrss", "nn",
        "rss", "call",
    )  # fmt: skip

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
        call = "" if self.call is None else f"Call: {self.call}\n"
        # As in leaps, the names are reordered and the flags are not, and the first row always goes.
        names = [self.names[column] for column in sorted(self.order, key=self.dependent.__contains__)]
        flags = [[label_text(flag) for flag in self._flags(each)[1:]] for each in (self.forced_in, self.forced_out)]
        return (
            f"Subset selection object\n{call}"
            f"{len(names) - self.intercept} Variables {' (and intercept)' * self.intercept}\n"
            f"{matrix_text(names[1:], ('Forced in', 'Forced out'), flags)}"
            f"{self.nbest} subsets of each size up to {self.nvmax - self.intercept}\n"
            f"Selection Algorithm: {self.method}\n"
        )

    @prints_if_unused
    @public
    def summary(
        self, all_best: bool = True, matrix: bool = True, matrix_logical: bool = False, df: float | None = None
    ) -> "SubsetSummary":
        """The columns of each subset, and the measures `rsq`, `rss`, `adjr2`, `cp` and `bic`.

        Args:
            all_best: Whether to show all `nbest` subsets of each size, and not only the best.
            matrix: Whether to show which columns each subset has.
            matrix_logical: Whether to show them as truth values, and not as stars.
            df: The total degrees of freedom, if they are not those of the rows.
        """
        sizes = np.array([len(subset) for subset in self.subsets], dtype=int)
        shown = np.flatnonzero(np.diff(sizes, prepend=-1) >= (0 if all_best else 1))
        has = np.array([np.isin(self.order, self.subsets[at]) for at in shown]).reshape(-1, self.np)
        sizes, rss = sizes[shown], self.subset_rss[shown]
        rows = self.nn if df is None else check_number(df, "df", 1) + self.intercept
        # leaps counts the columns that are not forced out, although it measures the error on all of them.
        variance = np.divide(self.sserr, rows - self.np + len(self.forced_out))
        unexplained = rss / self.nullrss
        measures = {
            "rsq": 1 - unexplained,
            "rss": rss,
            "adjr2": 1 - unexplained * (rows - self.intercept) / (rows - sizes),
            "cp": rss / variance - rows + 2 * sizes,
            "bic": rows * np.log(unexplained) + sizes * np.log(rows),
        }
        arrays = {name: undefined(values).view(Array) for name, values in measures.items()}
        return SubsetSummary(obj=self, has=has, shows_matrix=matrix, is_logical=matrix_logical, **arrays)

    @public
    def get_coef(self, id: Selection | None = None, vcov: bool = False) -> NamedVector | list[NamedVector]:
        """The coefficients of one subset, or a list for several.

        Args:
            id: Rows of the summary, counted from 1.
            vcov: Whether to attach the covariance matrix as the attribute "vcov".
        """
        found = []
        for columns in self._chosen(id):
            values = named(self.regressions.solve(columns).coefficients, [self.names[at] for at in columns])
            found.append(values.with_attributes({"vcov": self._covariance(columns)}) if vcov else values)
        return found[0] if len(found) == 1 else found

    @public
    def vcov(self, id: Selection | None = None) -> Matrix | list[Matrix]:
        """The covariance matrix of one subset's coefficients, or a list for several.

        Args:
            id: Rows of the summary, counted from 1.
        """
        found = [self._covariance(columns) for columns in self._chosen(id)]
        return found[0] if len(found) == 1 else found

    def _chosen(self, id: Selection | None) -> list[Group]:
        """The columns of the subsets in these rows of the summary."""
        count = len(self.subsets)
        if id is None:
            raise ArgumentError(f'argument "id" is missing: give a row of the summary, from 1 to {count}')
        numbers = [check_count(number, "id") for number in np.ravel(id).tolist()]
        if beyond := [number for number in numbers if number > count]:
            raise ArgumentError(f"'id' is {beyond[0]}, but the summary has rows 1 to {count}; see 'nvmax'")
        return [[column for column in self.order if column in self.subsets[number - 1]] for number in numbers]

    def _covariance(self, columns: Group) -> Matrix:
        solution, names = self.regressions.solve(columns), [self.names[column] for column in columns]
        variance = solution.rss / np.float64(self.nn - len(columns))
        return Matrix(solution.unscaled_covariance() * variance, index=names, columns=names)

    @property
    def np(self) -> int:
        return len(self.names)


class SubsetSummary(Plotted):
    """The result of `summary` on `regsubsets`."""

    obj: SubsetSearch
    has: Booleans
    """A row for each subset, and a column for each of `obj.xnames`."""
    rsq: Array
    rss: Array
    adjr2: Array
    cp: Array
    bic: Array
    shows_matrix: bool
    is_logical: bool

    r_fields = ("which", "rsq", "rss", "adjr2", "cp", "bic", "outmat", "obj")

    def _sizes(self) -> list[int]:
        return (self.has.sum(axis=1) - self.obj.intercept).tolist()

    @property
    def which(self) -> Matrix:
        return Matrix(self.has, index=list(map(str, self._sizes())), columns=self.obj.xnames.tolist(), copy=True)

    def _row_names(self) -> list[str]:
        return [f"{size}  ( {at} )" for size, count in Counter(self._sizes()).items() for at in range(1, count + 1)]

    @property
    def outmat(self) -> Matrix | None:
        if not self.shows_matrix:
            return None
        has, names = self.has[:, self.obj.intercept :], self.obj.xnames[self.obj.intercept :].tolist()
        marks = has.copy() if self.is_logical else np.where(has, "*", " ")
        return Matrix(marks, index=self._row_names(), columns=names)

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
