"""The base of every result: a record with R's field names, whose repr is R's text."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, cached_property, wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, ParamSpec, TypeVar

from rmodels import version
from rmodels.core.boundary import public
from rmodels.core.records import Record
from rmodels.core.verbs import method_of
from rmodels.errors import ArgumentError, DataError, FieldError, suggestion
from rmodels.language.site import discards_value
from rmodels.language.spelling import python_name
from rmodels.printing.export import Exported
from rmodels.printing.render import render, rprint
from rmodels.printing.tables import Cells
from rmodels.printing.text import encodable
from rmodels.version import other_version

if TYPE_CHECKING:
    from matplotlib.figure import Figure

P = ParamSpec("P")
T = TypeVar("T")

# What statsmodels calls a fit's numbers, and how to get them here.
_STATSMODELS = {
    "params": "coef(fit)",
    "fe_params": "fixef(fit)",
    "random_effects": "ranef(fit)",
    "bse": 'coeftest(fit)["Std. Error"]',
    "tvalues": "tidy(fit).statistic, or see summary(fit)",
    "pvalues": "tidy(fit).p_value, or see summary(fit)",
    "conf_int": "confint(fit)",
    "cov_params": "vcov(fit)",
    "rsquared": "summary(fit).r_squared, for an lm",
    "rsquared_adj": "summary(fit).adj_r_squared, for an lm",
    "fvalue": "summary(fit).fstatistic, for an lm",
    "f_pvalue": "glance(fit).p_value, for an lm",
    "fittedvalues": "fitted(fit)",
    "resid_pearson": 'residuals(fit, "pearson")',
    "resid_deviance": 'residuals(fit, "deviance")',
    "ssr": "deviance(fit)",
    "mse_resid": "sigma(fit) ** 2",
    "llf": "logLik(fit)",
    "aic": "AIC(fit)",
    "bic": "BIC(fit)",
    "get_prediction": "predict(fit, newdata, se_fit=True)",
    "get_influence": "influence_measures(fit)",
}


def match_field(name: str, fields: Sequence[str], owner: str) -> str:
    """The field that `name` is or uniquely begins, in R's spelling or Python's."""
    if name.startswith("_"):
        raise FieldError(f"{owner} has no field '{name}'")
    if name in fields:
        return name
    wanted = python_name(name)
    begun = [field for field in fields if python_name(field).startswith(wanted)]
    if exact := [field for field in begun if python_name(field) == wanted]:
        return exact[0]
    if len(begun) == 1:
        return begun[0]
    hint = f"; it could be {' or '.join(begun)}" if begun else suggestion(name, fields)
    raise FieldError(f"{owner} has no field '{name}'{hint}")


class Printed:
    """Anything whose repr is R's text. `r_text(digits=None, ...)` gives that text, final newline included."""

    r_text: Callable[..., str]

    def __repr__(self) -> str:
        return encodable(render(self).removesuffix("\n"))

    def __str__(self) -> str:
        return repr(self)


def prints_if_unused(function: Callable[P, T]) -> Callable[P, T]:
    """Print the value when the caller throws it away, as R does at top level."""

    @wraps(function)
    def printing(*args: P.args, **kwargs: P.kwargs) -> T:
        __tracebackhide__ = True
        value = function(*args, **kwargs)
        if discards_value(sys._getframe(1), printing):
            rprint(value)
        return value

    vars(printing)["prints_if_unused"] = True
    return printing


class Result(Printed, Exported, Record):
    """A record that users see. A unique prefix of a field's name finds it, as with R's `$`."""

    r_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that R's object has. Where it is left empty, all fields and properties count."""

    def cells(self, digits: int | None = None) -> Cells:
        """The result's main table, for export."""
        raise ArgumentError(f"this {type(self).__name__} has no table to export: try summary(), coef() or tidy() on it")

    def field_names(self) -> Sequence[str]:
        return self.r_fields or _all_fields(type(self))  # type: ignore[arg-type]

    def __getitem__(self, name: str) -> Any:
        name, fields, owner = str(name), self.field_names(), type(self).__name__
        if name in _STATSMODELS and method_of(self, "get_coef") and not any(each.startswith(name) for each in fields):
            raise FieldError(f"{owner} has no field '{name}', which is statsmodels' name: use {_STATSMODELS[name]}")
        return object.__getattribute__(self, match_field(name, fields, owner))

    def __dir__(self) -> list[str]:
        """Completion offers R's fields and verbs, and the exports."""
        verbs = (name for name in dir(type(self)) if method_of(self, name) or name.startswith("to_"))
        return [*self.field_names(), *(name for name in verbs if not name.startswith("get_"))]

    def __reduce__(self) -> tuple[Callable[..., "Result"], tuple[str, str, str], dict[str, object]]:
        return _unpickled, (version.__version__, type(self).__module__, type(self).__name__), vars(self)

    __iter__: ClassVar = None  # __getitem__ alone would make a result look like a sequence

    if not TYPE_CHECKING:  # so that mypy still finds misspelt fields
        __getattr__ = __getitem__


@cache
def _all_fields(kind: type[Result]) -> tuple[str, ...]:
    computed = (name for name in dir(kind) if isinstance(getattr(kind, name), property | cached_property))
    return tuple(name for name in dict.fromkeys((*kind._fields, *computed)) if not name.startswith("_"))


class Plotted(Result):
    """A result that `plot` draws."""

    @public
    def plot(self, *args: object, **options: object) -> "Figure | list[Figure]":
        """Draw the result.

        Args:
            *args: The arguments that `help(plot)` lists for this kind.
            **options: The same by name, and graphical parameters.
        """
        return import_module("rmodels.plots").plot(self, *args, **options)


def _unpickled(made_by: str, module: str, name: str) -> Result:
    """An empty result for pickle to fill. Its class goes by name, since another version may not have it."""
    if made_by != version.__version__:
        raise DataError(other_version(made_by))
    return object.__new__(getattr(import_module(module), name))
