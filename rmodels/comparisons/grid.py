"""A grid of predictions, marginal means or contrasts, and a list of such grids."""

from collections.abc import Mapping, Sequence
from types import EllipsisType
from typing import ClassVar, Self, TypeAlias

import numpy as np

from rmodels.comparisons.cells import Combinations, Names
from rmodels.comparisons.functions import LinearFunctions
from rmodels.comparisons.layout import GridSummary, table_text
from rmodels.comparisons.scales import Scale
from rmodels.comparisons.summaries import Settings, Summariser
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError
from rmodels.numerics import Floats
from rmodels.printing.containers import Frame, Matrix, NamedList, Vector
from rmodels.printing.numbers import format_numbers
from rmodels.printing.result import Plotted
from rmodels.printing.tables import Cells

_MOST_LEVELS_SHOWN = 9

Grouping: TypeAlias = Names | EllipsisType | None
"""The variables `by` which a grid is split. None means none, and `...` those that it has."""


class EmmGrid(Plotted):
    """The result of `ref_grid`, `emmeans`, `emtrends` or `contrast`. `summary` gives it as a DataFrame."""

    r_fields: ClassVar = ("grid", "levels", "linfct", "bhat")

    combinations: Combinations
    functions: LinearFunctions
    counts: Floats = np.ones(1)
    """The weight of the data in each row."""
    is_reference: bool = False
    """Whether it is as `ref_grid` made it, and so prints its variables."""
    heading: str = "prediction"
    scale: Scale | None = None
    settings: Settings = Settings()
    by: Sequence[str] = ()
    averaged: Sequence[str] = ()
    notes: Sequence[str] = ()
    terms: Sequence[frozenset[str]] | None = None
    """The variables in each term of the model, for as long as the rows are its predictions."""
    nesting: Mapping[str, Sequence[str]] = {}
    """The factors in which a factor is nested."""
    contrast_names: Sequence[str] = ()
    pairwise_by: Sequence[str] | None = None
    """If the rows are all the pairs within groups, the variables that make those groups."""
    compared: tuple[Combinations, Floats] | None = None
    """The rows that were contrasted in one group, and the contrasts' coefficients."""

    @property
    def grid(self) -> Frame:
        return Frame(
            {name: self.combinations.column(name) for name in self.combinations.levels} | {".wgt.": self.counts}
        )

    @property
    def levels(self) -> NamedList:
        return NamedList({name: Vector(levels, copy=True) for name, levels in self.combinations.levels.items()})

    @property
    def linfct(self) -> Matrix:
        return Matrix(self.functions.rows, copy=True).without_row_names()

    @property
    def bhat(self) -> Vector:
        return Vector(self.functions.basis.values, copy=True)

    def first_notes(self) -> list[str]:
        averaged = f"Results are averaged over the levels of: {', '.join(self.averaged)}"
        return [averaged] * bool(self.averaged) + list(self.notes)

    def with_options(self, by: Grouping = ..., **options: object) -> Self:
        grouping = self.by if by is ... else self.combinations.known(by)
        return self.replace(by=grouping, settings=self.settings.changed(options))

    def r_text(self, digits: int | None = None) -> str:
        if self.is_reference:
            return self._variables_text()
        found = Summariser(self)
        return table_text(found.columns, found.heading, self.by, found.notes, digits)

    def _variables_text(self) -> str:
        lines = ["'emmGrid' object with variables:"]
        for name, levels in self.combinations.levels.items():
            texts = levels.tolist() if levels.dtype == object else format_numbers(levels.tolist(), 5)
            if len(texts) > _MOST_LEVELS_SHOWN:
                texts = Combinations.crossing({name: levels}).texts(name)
                texts[_MOST_LEVELS_SHOWN:-1] = ["..."]
            lines.append(f"    {name} = {', '.join(texts)}")
        if self.nesting:
            lines.append(f"Nesting structure:  {nesting_text(self.nesting)}")
        return "\n".join(lines) + "\n" + (f"Transformation: “{self.scale.name}” \n" if self.scale else "")

    def cells(self, digits: int | None = None) -> Cells:
        return self.summary().cells(digits)

    @public
    def summary(
        self,
        infer: bool | VectorLike | None = None,
        level: float | None = None,
        adjust: str | None = None,
        by: Grouping = ...,
        type: str | None = None,
        df: float | None = None,
        null: VectorLike | None = None,
        delta: float | None = None,
        side: str | int | None = None,
    ) -> GridSummary:
        """The estimates as a table. What is not given stays as it was when the grid was made.

        Args:
            infer: Whether to give intervals and tests, or a pair such as `[True, False]` for the two apart.
            level: The confidence level.
            adjust: "tukey", "sidak", "scheffe", "dunnettx", "mvt", "none", or a method of `p_adjust`.
            by: The variables that split the table into families, each adjusted on its own. None makes one family.
            type: "response" undoes the link or the transformation of the response, and "link" does not.
            df: Degrees of freedom in place of the model's.
            null: The value that is tested, on the scale of the link.
            delta: The threshold of a test of equivalence or, with `side`, of noninferiority or nonsuperiority.
            side: "<" or ">" makes tests and intervals one-sided.
        """
        grid = self.with_options(
            by, infer=infer, level=level, adjust=adjust, type=type, df=df, null=null, delta=delta, side=side
        )
        found = Summariser(grid)
        return GridSummary.of(found.columns, found.heading, grid.by, found.notes)

    @public
    def confint(self, parm: None = None, level: float = 0.95, **options: object) -> GridSummary:
        """The estimates with their intervals.

        Args:
            parm: It is there as in R, and is not used.
            level: The confidence level.
            **options: Those of `summary`, such as `adjust` and `type`.
        """
        return self.with_options(level=level, **options).summary((True, False))  # type: ignore[arg-type]

    @public
    def as_data_frame(self) -> GridSummary:
        """The summary, printed with more digits."""
        return self.summary().in_full()

    @public
    def update(self, by: Grouping = ..., **options: object) -> Self:
        """The same grid with other defaults.

        Args:
            by: The variables that split it into families, or None.
            **options: Those of `summary`.
        """
        return self.with_options(by, **options)

    @public
    def predict(self, type: str | None = None) -> Vector:
        """The estimates alone.

        Args:
            type: The scale: "link" or "response".
        """
        found = Summariser(self.with_options(type=type, infer=False))
        return Vector(found.columns[found.heading])

    @public
    def vcov(self) -> Matrix:
        """The covariance of the estimates, on the scale of the link."""
        root = np.where(self.functions.is_estimable[:, None], self.functions.root, np.nan)
        names = list(map(" ".join, zip(*map(self.combinations.texts, self.combinations.levels))))
        return Matrix(root @ root.T, index=names, columns=names)

    @public
    def get_coef(self) -> Frame:
        """The coefficients of the contrasts, with a column for each."""
        if self.compared is None:
            raise ArgumentError("only contrasts have coefficients: use predict() for the estimates")
        rows, weights = self.compared
        return Frame(
            {name: rows.column(name) for name in rows.levels} | {f"c.{at}": row for at, row in enumerate(weights, 1)}
        )


def nesting_text(nesting: Mapping[str, Sequence[str]]) -> str:
    outer = {name: each[0] if len(each) == 1 else f"({'*'.join(each)})" for name, each in nesting.items()}
    return ", ".join(f"{name} %in% {text}" for name, text in outer.items())


class EmmList(NamedList):
    """Several grids, such as the `emmeans` and `contrasts` of "pairwise ~ group"."""

    @public
    def summary(self, **options: object) -> NamedList:
        """The summary of each grid.

        Args:
            **options: Those of one grid's `summary`.
        """
        return NamedList({name: grid.summary(**options) for name, grid in self.items()})

    @public
    def confint(self, **options: object) -> NamedList:
        """The intervals of each grid.

        Args:
            **options: Those of one grid's `summary`.
        """
        return NamedList({name: grid.confint(**options) for name, grid in self.items()})


def first_grid(x: object, caller: str) -> EmmGrid:
    grid = next(iter(x.values())) if isinstance(x, EmmList) else x
    if not isinstance(grid, EmmGrid):
        raise ArgumentError(f"{caller}() needs the result of emmeans(), not a {type(x).__name__}")
    return grid
