"""The variables behind a model's terms: their reference levels, their counts, and which are nested in which."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from rmodels.comparisons.bases import Fit
from rmodels.comparisons.cells import Combinations, text_levels
from rmodels.core.limits import check_size
from rmodels.core.types import VectorLike
from rmodels.errors import ArgumentError, DataError, some_of, suggestion
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.nodes import Name, names_in
from rmodels.models.gam.fit import AdditiveModel
from rmodels.models.glm.base import FamilyModel
from rmodels.models.mixed import MixedModel
from rmodels.numerics import Floats
from rmodels.values.inputs import Table, to_value
from rmodels.values.kinds import Columns, Factor, Logical, Value, length, numbers, to_factor, to_python

Reduction: TypeAlias = bool | Callable[[Floats], VectorLike]
MOST_GRID_ROWS, MOST_GRID_CELLS = 1_000_000, 50_000_000


class Predictors:
    """`log(x)` and `factor(g)` have the predictors x and g, here on the fitted rows."""

    def __init__(self, fit: Fit) -> None:
        self.frame, terms = fit.frame, fit.frame.terms
        # A binomial row counts for its trials.
        weights = fit.prior_weights if isinstance(fit, FamilyModel | MixedModel) else fit.frame.weights
        self.weights = np.ones(len(fit.frame)) if weights is None else np.asarray(weights)
        model_terms = list(fit.design.terms)
        used = {label for term in model_terms for label in term} | set(terms.offsets)
        if isinstance(fit, AdditiveModel):  # the variables of smooths are in the frame alone
            smoothed = [label for label in terms.variables if label not in (*used, terms.response, *terms.removed)]
            used, model_terms = used | set(smoothed), [*model_terms, tuple(smoothed)]
        self.sources = {
            label: list(names_in(node, fields=False)) for label, node in terms.variables.items() if label in used
        }
        found = {name: self._fitted_values(name) for names in self.sources.values() for name in names}
        self.values = {name: value for name, value in found.items() if value is not None}
        self.terms = [
            frozenset(name for label in term for name in self.sources[label] if name in self.values)
            for term in model_terms
        ]
        self.factors = {
            name: to_factor(self.values[name])
            for label, names in self.sources.items()
            for name in names
            if name in self.values
            and (isinstance(self.frame.values[label], Factor) or isinstance(self.values[name], Factor | Logical))
        }

    def _fitted_values(self, name: str) -> Value | None:
        """None for a constant, such as the degree of a polynomial."""
        frame = self.frame
        if (value := frame.values.get(name)) is None:
            if isinstance(frame.environment.variable(name), Table):
                raise DataError(f"marginal means need plain names: fit the model with data={name}, and without {name}$")
            value = evaluate(Name(name), frame.environment)
            if length(value) < len(frame.offered):
                return None
            if length(value) > len(frame):
                terms = frame.terms.replace(variables=frame.terms.variables | {name: Name(name)})
                value = build_frame(terms, frame.environment, **frame.arguments).values[name]
        if isinstance(value, Columns) and value.values.shape[1] > 1:
            raise DataError(f"a reference grid cannot hold the matrix {name}: fit the model on its columns")
        return value

    def crossing(self, at: Mapping[str, VectorLike], reduce: Reduction, keep: Sequence[str]) -> Combinations:
        for name in at:
            if name not in self.values:
                raise ArgumentError(f"'at' names {name}, which is no predictor{suggestion(name, self.values)}")
        levels = {
            name: self._chosen(name, at[name]) if name in at else self._usual(name, reduce, keep)
            for name in self.values
        }
        rows, cure = math.prod(map(len, levels.values())), "use 'at' to choose fewer levels"
        check_size("the number of rows in the reference grid", min(rows, 10**18), MOST_GRID_ROWS, cure)
        return Combinations.crossing(levels)

    def _usual(self, name: str, reduce: Reduction, keep: Sequence[str]) -> np.ndarray:
        if isinstance(self.values[name], Factor | Logical):
            return text_levels(self.factors[name].used_levels())
        values = numbers(self.values[name]).ravel()
        most = max((int(each) for each in keep if each.isdigit()), default=0)
        is_few = len(np.unique(values[:100])) <= most and len(np.unique(values)) <= most
        if name in self.factors or name in keep or is_few or not reduce:
            return np.unique(values)
        return np.asarray(reduce(values) if callable(reduce) else values.mean(dtype=np.longdouble), float).ravel()

    def _chosen(self, name: str, given: VectorLike) -> np.ndarray:
        value = to_value(given, name)
        if not length(value):
            raise ArgumentError(f"'at' gives no value for {name}")
        if not isinstance(self.values[name], Factor | Logical):
            if not np.isfinite(values := numbers(value, f"'at' for {name}").ravel()).all():
                raise ArgumentError(f"'at' must give finite numbers for {name}")
            return values
        chosen, levels = to_factor(value), self.factors[name].used_levels()
        if unknown := [level for level in chosen.levels if level not in levels]:
            raise ArgumentError(f"{name} has no level {some_of(unknown)}: it has {some_of(levels, 10)}")
        return text_levels(dict.fromkeys(chosen.per_level(chosen.levels)))

    def observed(self, grid: Combinations) -> tuple[Combinations, Floats]:
        """The fitted rows that lie on the grid, by its factors and two-valued covariates, and their weights."""
        codes = {}
        for name, levels in grid.levels.items():
            if levels.dtype == object:
                places = {level: at for at, level in enumerate(levels)}
                factor = self.factors[name]
                codes[name] = np.array([places.get(level, -1) for level in factor.levels])[factor.codes]
            elif name in self.factors or len(levels) > 1:
                values, order = numbers(self.values[name]).ravel(), np.argsort(levels)
                nearest = order[np.searchsorted(levels, values, sorter=order).clip(max=len(levels) - 1)]
                if (is_on := levels[nearest] == values).all() or name in self.factors:
                    codes[name] = np.where(is_on, nearest, -1)
        rows = Combinations(levels={name: grid.levels[name] for name in codes}, codes=codes, count=len(self.frame))
        is_kept = np.all([np.ones(rows.count, bool), *(each >= 0 for each in codes.values())], axis=0)
        return rows.take(is_kept), self.weights[is_kept]

    def nesting(self) -> dict[str, list[str]]:
        """A factor is nested in another if it determines that one, or is never in a term without it."""
        pairs = []
        for (inner, first), (outer, second) in itertools.permutations(self.factors.items(), 2):
            parent = np.zeros(len(first.levels), np.intp)
            parent[first.codes] = second.codes
            holding = [term for term in self.terms if inner in term]
            if (parent[first.codes] == second.codes).all() or (holding and all(outer in term for term in holding)):
                pairs.append((inner, outer))
        found: dict[str, list[str]] = {}
        for inner, outer in pairs:
            if (outer, inner) not in pairs:
                found.setdefault(inner, []).append(outer)
        return found

    def frame_on(self, grid: Combinations) -> ModelFrame:
        """The model's variables on the rows of a grid."""
        columns = {name: self._column(name, grid) for name in grid.levels} or {"1": np.ones(1)}
        return self.frame.replace(arguments=self.frame.arguments | {"offset": None}).for_new_data(columns, self.sources)

    def _column(self, name: str, grid: Combinations) -> object:
        value = self.values[name]
        if isinstance(value, Factor):
            places = {level: at for at, level in enumerate(value.levels)}
            return to_python(
                value.replace(codes=np.array([places[each] for each in grid.levels[name]])[grid.codes[name]])
            )
        return grid.column(name) == "TRUE" if isinstance(value, Logical) else grid.column(name)
