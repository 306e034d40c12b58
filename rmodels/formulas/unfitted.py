"""The frame and the design matrix of a formula that has not been fitted."""

from collections.abc import Mapping

from rmodels.core.boundary import public
from rmodels.core.types import Contrasts, Data, FormulaLike, NaAction, VectorLike
from rmodels.errors import DataError, some_of
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import build_design
from rmodels.formulas.terms import Terms, expand_terms
from rmodels.language.formula import to_formula
from rmodels.language.nodes import Name
from rmodels.printing.containers import Frame, Matrix
from rmodels.values.factors import texts
from rmodels.values.inputs import Table, as_table, to_value
from rmodels.values.kinds import Columns, to_factor


@public
def model_frame(
    formula: FormulaLike,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    *,
    xlev: Mapping[str, VectorLike] | None = None,
) -> Frame:
    """Evaluate the variables of a formula, on the rows that a fit would use.

    Args:
        formula: The formula names the variables.
        data: Variables are looked for in this table first.
        subset: These truth values, or this R text, choose the rows.
        na_action: This says what happens to rows with missing values.
        xlev: This gives the levels of each factor that it names.
    """
    return _with_levels(build_frame(formula, data, subset, na_action=na_action, drop_unused_levels=False), xlev).table()


@public
def model_matrix(
    formula: FormulaLike,
    data: Data | None = None,
    contrasts_arg: Contrasts | None = None,
    xlev: Mapping[str, VectorLike] | None = None,
    *,
    contrasts: Contrasts | None = None,
) -> Matrix:
    """Build the design matrix of a formula.

    Args:
        formula: The formula gives the terms.
        data: Variables are looked for in this table first. It may come from `model_frame`.
        contrasts_arg: This gives the contrast of each factor that it names.
        xlev: This gives the levels of each factor that it names.
        contrasts: This is another name for `contrasts_arg`.
    """
    frame = _with_levels(build_frame(*_from_model_frame(formula, data), drop_unused_levels=False), xlev)
    return build_design(frame, contrasts_arg or contrasts).on(frame).labelled()


def _from_model_frame(formula: FormulaLike, data: Data | None) -> tuple[FormulaLike | Terms, Data | Table | None]:
    """What `model_frame` gives has its variables evaluated already, each in columns named after it."""
    if not isinstance(data, Frame):
        return formula, data
    table = as_table(data)
    terms, columns = expand_terms(to_formula(formula), table.names), {}
    for label in terms.variables:
        name = terms.plain_name(label)
        parts = [each for each in table.names if each.startswith(f"{name}.") and name.endswith(")")]
        if name not in table and not parts:
            return formula, data
        suffixes = tuple(part.removeprefix(f"{name}.") for part in parts)
        columns[label] = Columns(values=data[parts].to_numpy(float), names=suffixes) if parts else table.column(name)
    return terms.replace(variables={label: Name(label) for label in columns}), Table(columns, table.rows)


def _with_levels(frame: ModelFrame, xlev: Mapping[str, VectorLike] | None) -> ModelFrame:
    values = dict(frame.values)
    for label, given in dict(xlev or {}).items():
        if label in values:
            factor, levels = to_factor(values[label]), texts(to_value(given, "xlev"))
            if new := [level for level in factor.used_levels() if level not in levels]:
                raise DataError(f"factor {label} has new level{'s' * (len(new) > 1)} {some_of(new)}")
            values[label] = factor.with_levels(levels)
    return frame.replace(values=values)
