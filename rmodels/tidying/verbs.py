"""broom's three verbs, and the table that they return."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from rmodels.core.dispatch import Implementations
from rmodels.core.verbs import verb
from rmodels.language.spelling import python_name
from rmodels.printing.containers import Frame


class TidyFrame(Frame):
    """A DataFrame under broom's column names, which Python's spelling finds too: `.p_value`, `.fitted`."""

    @property
    def _constructor(self) -> type:
        return TidyFrame

    def _column_for(self, name: Any) -> Any:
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


def table(columns: Mapping[str, Any]) -> TidyFrame:
    """A table of the columns that are not None. Their own labels, if they have any, are dropped."""
    given = {name: values for name, values in columns.items() if values is not None}
    return TidyFrame(
        {name: values.array if isinstance(values, pd.Series) else values for name, values in given.items()}
    )


def one_row(columns: Mapping[str, Any]) -> TidyFrame:
    """A table of the single values that are not None."""
    plain = {name: float(value) if isinstance(value, float) else value for name, value in columns.items()}
    return table({name: [value] for name, value in plain.items() if value is not None})


tidy_methods, glance_methods, augment_methods = map(Implementations, ("tidy", "glance", "augment"))


@verb
def tidy(x: object, /, *args: object, **options: object) -> TidyFrame:
    """A model's estimates or a test's findings, a row for each (broom's `tidy`).

    Coefficient tables take `conf_int`, `conf_level` and `exponentiate`.

    >>> tidy(lm("dist ~ speed", data=data("cars")))
             term   estimate std.error statistic      p.value
    1 (Intercept) -17.579095 6.7584402 -2.601058 1.231882e-02
    2       speed   3.932409 0.4155128  9.463990 1.489836e-12
    """
    return tidy_methods.call(x, args, options)


@verb
def glance(x: object, /, *args: object, **options: object) -> TidyFrame:
    """A model's overall measures, in one row (broom's `glance`).

    >>> glance(lm("dist ~ speed", data=data("cars"))).r_squared
    [1] 0.6510794
    """
    return glance_methods.call(x, args, options)


@verb
def augment(x: object, /, *args: object, **options: object) -> TidyFrame:
    """The fitted rows, `data` or `newdata`, with fitted values, residuals and diagnostics (broom's `augment`).

    >>> augment(lm("dist ~ speed", data=data("cars")), newdata={"speed": [21]}, interval="confidence")
      speed  .fitted   .lower   .upper
    1    21 65.00149 58.59738 71.40559
    """
    return augment_methods.call(x, args, options)
