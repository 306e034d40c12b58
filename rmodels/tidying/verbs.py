"""broom's three verbs, and the table that they return.

A model with `HasEstimates` gets `tidy`, and one with `HasLikelihood` gets `glance`. For other columns, a model defines
the method `tidy_columns(self, usual)` or `glance_columns(self, usual)`. It gets the usual columns as a dict, which is
empty if the model lacks the protocol, and returns those to show. Its further parameters become keywords of the verb.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rmodels.core.boundary import enter
from rmodels.core.dispatch import Implementations
from rmodels.core.matching import parameters_of
from rmodels.core.verbs import verb
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.likelihood import HasLikelihood
from rmodels.language.spelling import python_name
from rmodels.printing.containers import Frame


class TidyFrame(Frame):
    """A DataFrame under broom's column names, which Python's spelling finds too: `.p_value`, `.fitted`."""

    @property
    def _constructor(self) -> type:
        return TidyFrame

    def _column_for(self, name: object) -> object:
        if not isinstance(name, str) or name in self.columns:
            return name
        return next((each for each in self.columns if python_name(str(each).lstrip(".")) == name), name)

    def __getitem__(self, key: Any) -> Any:
        keys = [self._column_for(each) for each in key] if isinstance(key, list) else self._column_for(key)
        return super().__getitem__(keys)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and self._column_for(name) in self.columns:
            return self[name]
        return super().__getattr__(name)


def table(columns: Mapping[str, object]) -> TidyFrame:
    """A table of the columns that are not None. Their own labels, if they have any, are dropped."""
    plain = {name: values.array if isinstance(values, pd.Series) else values for name, values in columns.items()}
    return TidyFrame({name: values for name, values in plain.items() if values is not None})


def one_row(columns: Mapping[str, object]) -> TidyFrame:
    """A table of the single values that are not None."""
    plain = {name: float(value) if isinstance(value, float) else value for name, value in columns.items()}
    return table({name: [value] for name, value in plain.items() if value is not None})


tidy_methods, glance_methods, augment_methods = map(Implementations, ("tidy", "glance", "augment"))


def _tabulate(
    methods: Implementations, protocol: type, x: object, args: tuple[object, ...], options: dict[str, object]
) -> TidyFrame:
    """The usual table, as the model's own method changes it."""
    if (own := getattr(type(x), f"{methods.verb}_columns", None)) is None:
        return methods.call(x, args, options)
    usual = {}
    if isinstance(x, protocol):
        kept = {name: options.pop(name) for name in parameters_of(own).named if name in options}
        usual, args, options = methods.call(x, args, options).to_dict("list"), (), kept
    if methods is glance_methods:
        return one_row(enter(own, "glance", (x, {name: row[0] for name, row in usual.items()}, *args), options))
    return table(enter(own, "tidy", (x, usual, *args), options))


@verb
def tidy(x: object, *args: object, **options: object) -> TidyFrame:
    """A model's estimates or a test's findings, a row for each (broom's `tidy`).

    Args:
        x: This is a fit, a test, a table of variance, or the result of `coeftest` or `TukeyHSD`.
        *args: The arguments below may go by position, as in broom.
        **options: Each kind of result takes those below that apply to it, and refuses the others.
        conf_int: Whether to add confidence limits to a table of coefficients.
        conf_level: This is their level, 0.95 by default.
        exponentiate: Whether to exponentiate the estimates and limits, as for odds ratios.
        parametric: For a `gam`, True gives the parametric coefficients in place of the smooths.
        intercept: For an `aov`, True adds the row of the intercept.
        return_zeros: For a `glmnet`, True keeps the coefficients that are zero.
        matrix: For a `prcomp`, it chooses the "scores", the "rotation" or the "eigenvalues".

    >>> tidy(lm("dist ~ speed", data=data("cars")))
             term   estimate std.error statistic      p.value
    1 (Intercept) -17.579095 6.7584402 -2.601058 1.231882e-02
    2       speed   3.932409 0.4155128  9.463990 1.489836e-12
    """
    return _tabulate(tidy_methods, HasEstimates, x, args, options)


@verb
def glance(x: object, *args: object, **options: object) -> TidyFrame:
    """A model's overall measures, in one row (broom's `glance`).

    Args:
        x: This is a fit or a test.
        *args: They go to a model's own `glance_columns`, if it has one.
        **options: So do these.

    >>> glance(lm("dist ~ speed", data=data("cars"))).r_squared
    [1] 0.6510794
    """
    return _tabulate(glance_methods, HasLikelihood, x, args, options)


@verb
def augment(x: object, *args: object, **options: object) -> TidyFrame:
    """The fitted rows, `data` or `newdata`, with fitted values, residuals and diagnostics (broom's `augment`).

    Args:
        x: This is a fit, or the result of `chisq_test`.
        *args: The arguments below may go by position, as in broom.
        **options: Each kind of result takes those below that apply to it, and refuses the others.
        data: The table that was fitted, if all its columns are wanted.
        newdata: Other rows to predict for.
        se_fit: For an `lm`, `glm`, `rlm` or `loess`, True adds the standard errors.
        interval: For an `lm`, "confidence" or "prediction" adds those limits.
        conf_level: This is their level, 0.95 by default.
        type_predict: For a `glm` or `gam`, the scale is "link" or "response".
        type_residuals: For a `glm` or `gam`, the residuals are "deviance" or "pearson".

    >>> augment(lm("dist ~ speed", data=data("cars")), newdata={"speed": [21]}, interval="confidence")
      speed  .fitted   .lower   .upper
    1    21 65.00149 58.59738 71.40559
    """
    return augment_methods.call(x, args, options)
