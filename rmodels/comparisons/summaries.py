"""Intervals and tests for the rows of a grid, with the notes that go below them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from rmodels.comparisons.adjustments import METHODS, SIMULTANEOUS, Family, described, suitable
from rmodels.comparisons.layout import LIMITS
from rmodels.core.arguments import check_level, check_number, choose
from rmodels.core.records import Record
from rmodels.errors import ArgumentError, suggestion
from rmodels.numerics import Floats, Integers
from rmodels.printing.numbers import format_number, undefined

if TYPE_CHECKING:
    from rmodels.comparisons.grid import EmmGrid

_SIDES = {
    **dict.fromkeys(("-1", "-", "<", "left", "nonsuperiority"), -1),
    **dict.fromkeys(("0", "2", "!=", "=", "two-sided", "both", "equivalence"), 0),
    **dict.fromkeys(("1", "+", ">", "right", "noninferiority"), 1),
}
_TYPES = ("link", "lp", "linear.predictor", "response", "unlink", "mu")


class Settings(Record):
    """How a grid is summarised, unless it is told otherwise."""

    infer: tuple[bool, bool] = (False, False)
    """Whether to give intervals, and tests."""
    level: float = 0.95
    adjust: str = "none"
    type: str = "link"
    df: float | None = None
    null: Floats | float = 0.0
    delta: float = 0.0
    side: int = 0

    def changed(self, options: Mapping[str, object]) -> Self:
        """With a user's options, of which None changes nothing."""
        given = {name: _checked(name, value) for name, value in options.items() if value is not None}
        return self.replace(**given) if given else self


def _checked(name: str, value: Any) -> object:
    match name:
        case "infer" if np.size(value) in (1, 2) and np.asarray(value).dtype.kind in "bif":
            return tuple(np.broadcast_to(np.asarray(value, bool), 2).tolist())
        case "infer":
            raise ArgumentError("'infer' must be True or False, or one of each for intervals and for tests")
        case "level":
            return check_level(value)
        case "adjust":
            return choose(value if value in ("BH", "BY") else str(value).lower(), METHODS, name)
        case "type":
            return "response" if choose(value, _TYPES, name) in _TYPES[3:] else "link"
        case "df":
            return np.inf if value == np.inf else check_number(value, name, above=0)
        case "null":
            return np.asarray(value, float)
        case "delta":
            return check_number(value, name, 0)
        case "side":
            return _SIDES[choose(value if isinstance(value, str) else f"{float(value):g}", tuple(_SIDES), name)]
    raise ArgumentError(f"unused argument '{name}'{suggestion(name, Settings._fields)}")


class Summariser:
    """Fills `columns` and `notes`. `heading` is that of the estimates."""

    def __init__(self, grid: "EmmGrid") -> None:
        self.grid, self.settings, functions = grid, grid.settings, grid.functions
        self.scale = grid.scale if self.settings.type == "response" else None
        self.heading = self.scale.heading if self.scale else grid.heading
        self.values, self.errors = functions.values, functions.errors
        df = functions.df if self.settings.df is None else np.where(functions.is_estimable, self.settings.df, np.nan)
        self.df = np.where(np.isnan(df), np.inf, df)
        self.is_normal = bool(np.isinf(self.df).all())
        groups = grid.combinations.groups(grid.by)
        self.columns = {name: self._labels(name) for name in grid.combinations.levels}
        values, slopes = self.scale.back(self.values) if self.scale else (self.values, 1.0)
        self.columns |= {self.heading: values, "SE": self.errors * np.abs(slopes), "df": df}
        self.notes = grid.first_notes()
        if grid.scale and not self.scale:
            self.notes.append(f"Results are given on the {grid.scale.name} (not the response) scale.")
        if not any(self.settings.infer):
            return
        self.sides = 1 if self.settings.side or self.settings.delta else 2
        is_pairwise = grid.pairwise_by is not None and set(grid.pairwise_by) == set(grid.by)
        self.method = suitable(self.settings.adjust if len(groups) < len(df) else "none", is_pairwise, self.sides)
        self.groups = groups
        if self.settings.infer[0]:
            self._add_intervals()
        if self.settings.infer[1]:
            self._add_tests()

    def _labels(self, name: str) -> np.ndarray:
        labels = self.grid.combinations.column(name)
        if self.scale and self.heading.endswith("ratio") and name in self.grid.contrast_names:
            return np.array([label.replace(" - ", " / ") for label in labels], object)
        return labels

    def _back(self, values: Floats) -> Floats:
        return self.scale.back(values)[0] if self.scale else values

    def _families(self, values: Floats, sides: int) -> list[tuple[Integers, Family]]:
        """Each group's rows and their family. Those with no value do not count, but a family is never empty."""
        functions, found = self.grid.functions, []
        for group in self.groups:
            rows = group[:1] if np.isnan(values[group]).all() else group[~np.isnan(values[group])]
            family = Family(root=functions.root[rows], df=self.df[rows], sides=sides, span=functions.rows[group])
            found.append((rows, family))
        return found

    def _note_method(self, title: str, method: str, families: Sequence[tuple[Integers, Family]], counted: str) -> None:
        means = self.grid.compared[0].count if self.grid.compared else max(map(len, self.groups))
        if method != "none" and (method != "scheffe" or means > 2):  # as R does
            is_ragged = len(families) > 1 and not self.grid.functions.is_estimable.all()
            text = described(method, [family for _, family in families], counted, is_ragged)
            self.notes.append(f"{title} adjustment: {text}")

    def _add_intervals(self) -> None:
        method = self.method if self.method in (*SIMULTANEOUS, "none") else "bonferroni"
        side, level, margins = self.settings.side, self.settings.level, self.errors.copy()
        families = self._families(self.values, 1 if side else 2)
        for rows, family in families:
            margins[rows] *= family.critical_values(method, level)
        lower, upper = self.values - (np.inf if side < 0 else margins), self.values + (np.inf if side > 0 else margins)
        limits = np.sort([self._back(lower), self._back(upper)], axis=0)  # a link may be falling
        self.columns |= dict(zip(LIMITS[2:] if self.is_normal else LIMITS, limits))
        self.notes.append(f"Confidence level used: {format_number(level, 15)}")
        self._note_method("Conf-level", method, families, "estimates")
        if self.scale:
            self.notes.append(f"Intervals are back-transformed from the {self.scale.name} scale")

    def _add_tests(self) -> None:
        side, delta = self.settings.side, self.settings.delta
        if len(self.values) % np.size(self.settings.null):
            raise ArgumentError(f"'null' must be one number, or one for each of the {len(self.values)} estimates")
        null = np.resize(self.settings.null, len(self.values))
        if self._back(null).any():
            self.columns["null"] = self._back(null)
        is_equivalence = bool(delta and not side)
        distance, side = (np.abs(self.values - null), -1) if is_equivalence else (self.values - null, side)
        t, p = (distance + side * delta) / self.errors, np.full(len(null), np.nan)
        families = self._families(t, self.sides)
        for rows, family in families:
            p[rows] = family.p_values(self.method, side * t[rows] if side else np.abs(t[rows]))
        t = np.where(np.isnan(self.values), np.nan, undefined(t))
        self.columns |= {"z.ratio" if self.is_normal else "t.ratio": t, "p.value": p}
        self._note_method("P value", self.method, families, "tests")
        if delta:
            kind = "equivalence" if is_equivalence else "noninferiority" if side > 0 else "nonsuperiority"
            self.notes.append(f"Statistics are tests of {kind} with a threshold of {format_number(delta, 5)}")
        if side:
            self.notes.append(f"P values are {'right' if side > 0 else 'left'}-tailed")
        if self.scale:
            self.notes.append(f"Tests are performed on the {self.scale.name} scale")
