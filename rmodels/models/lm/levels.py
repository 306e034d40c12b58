"""`dummy_coef`: coefficients for the levels of factors, whatever their contrasts."""

from functools import reduce

import numpy as np

from rmodels.core.boundary import public
from rmodels.core.verbs import no_method
from rmodels.formulas.frame import ModelFrame
from rmodels.formulas.matrix import INTERCEPT, Part
from rmodels.models.lm.base import SolvedModel
from rmodels.numerics import Floats
from rmodels.printing.containers import NamedList, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.values.kinds import Columns, Factor


class LevelCoefficients(NamedList):
    """The result of `dummy_coef`: a named vector for each term."""

    def r_text(self, digits: int | None = None) -> str:
        labels, rows = [], []
        for label, values in self.items():
            labels += [f"{label}:   ", ""][: 1 + (len(values) > 1)]
            rows += [list(values.index)] * (len(values) > 1) + [format_numbers(values, digits)]
        count = max(map(len, rows))
        columns = list(zip(*(row + [""] * (count - len(row)) for row in rows)))
        return "Full coefficients are \n" + matrix_text(labels, [""] * count, columns)


def _coding(part: Part, frame: ModelFrame) -> tuple[Floats, list[str]]:
    """A variable's columns at each of its levels, and their names. A number is taken at 1, and a condition as true."""
    value = frame.values[part.label]
    if part.coding is not None:
        coding = part.coding.toarray()
        return (coding, list(value.levels)) if isinstance(value, Factor) else (coding[-1:], [])
    if isinstance(value, Columns) and (count := value.values.shape[1]) > 1:
        return np.eye(count), [str(name) for name in value.names or range(1, count + 1)]
    return np.ones((1, 1)), []


@public
def dummy_coef(object: SolvedModel) -> NamedList:
    """The coefficient of every level of each factor, with 0 for aliased ones (R's `dummy.coef`).

    Args:
        object: A fit of `lm`, `aov` or `glm` to one response.

    >>> dummy_coef(lm("len ~ supp", data=data("ToothGrowth"))).supp
      OJ   VC
     0.0 -3.7
    """
    if not isinstance(object, SolvedModel) or object.solution.coefficients.ndim > 1:
        no_method("dummy_coef", object)
    design, coefficients = object.design, object.solution.usable_coefficients()
    if not object.xlevels:
        return NamedList(zip(design.names, object.solution.coefficients.tolist()))
    found = LevelCoefficients({INTERCEPT: named(coefficients[:1], [INTERCEPT])} if design.intercept else {})
    for label, parts, span in zip(design.labels, design.parts, design.spans):
        codings, names = zip(*(_coding(part, object.frame) for part in parts))
        cells = [list[str]()]
        for levels in names:
            cells = [[*cell, level] for level in levels for cell in cells] or cells
        values = reduce(np.kron, reversed(codings)) @ coefficients[span]
        found[label] = named(values, [":".join(cell) or label for cell in cells])
    return found
