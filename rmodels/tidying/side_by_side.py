"""Models side by side, in one table for a handout or a paper."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np

from rmodels.core.arguments import check_count, check_level, choose
from rmodels.core.boundary import as_argument, has_effects, public
from rmodels.errors import ArgumentError, suggestion
from rmodels.inference.coefficient_tests import Covariance
from rmodels.inference.estimates import HasEstimates
from rmodels.inference.sandwich import vcovHC
from rmodels.printing.containers import NamedVector
from rmodels.tidying.model_table import ModelComparison
from rmodels.tidying.reported import coefficient_tests, measures, other_terms

Names: TypeAlias = str | Sequence[str] | Mapping[str, str]

_BENEATH = {"std.error": "({se})", "statistic": "({t})", "p.value": "({p})", "conf.int": "[{ci95l}, {ci95u}]"}
_MEANINGS = {"std.error": "Standard errors", "statistic": "Test statistics", "p.value": "P-values"}
_STARS = {"***": 0.001, "**": 0.01, "*": 0.05, "+": 0.1}  # R's dot would look like a decimal point here
_USUAL_MEASURES = ("nobs", "r.squared", "adj.r.squared", "AIC")
_LABELS = {"nobs": "N", "r.squared": "R²", "adj.r.squared": "Adj. R²", "logLik": "Log-likelihood", "statistic": "F"}
_ONE_DECIMAL = ("AIC", "BIC", "logLik")
_COUNTS = ("nobs", "df", "df.residual", "df.null", "npar")
_SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".htm": "html"}


class _Look(NamedTuple):
    """How the numbers of every model are shown."""

    decimals: int
    statistic: str | None
    level: float
    exponentiates: bool
    has_stars: bool

    def number(self, value: float) -> str:
        """A number that would round to zero keeps two significant digits, unless it is only rounding error."""
        is_small = 1e-12 < abs(value) < 0.5 * 10**-self.decimals and self.decimals
        return "NA" if np.isnan(value) else f"{value:.1e}" if is_small else f"{value:z.{self.decimals}f}"

    def starred(self, value: float, p_value: float) -> str:
        marks = (mark for mark, bound in _STARS.items() if self.has_stars and p_value < bound)
        return self.number(value) + next(marks, "")

    def coefficients(self, fit: HasEstimates, vcov: Covariance | str | None) -> dict[str, list[str]]:
        tests = coefficient_tests(fit, partial(vcovHC, type=vcov) if isinstance(vcov, str) else vcov, self.level)
        if self.exponentiates:
            tests[["b", "ci95l", "ci95u"]] = np.exp(tests[["b", "ci95l", "ci95u"]])
            tests["se"] *= tests["b"]  # the delta method
        found, least = {}, 10 ** -max(1, self.decimals)
        for term, row in zip(tests.index, tests.to_dict("records")):
            texts = {name: self.number(value) for name, value in row.items()}
            if row["p"] < least:
                texts["p"] = f"<{least:.{max(1, self.decimals)}f}"
            while term in found:  # `a` with the level `b` and a variable `ab` share a name
                term += " "
            found[term] = [self.starred(row["b"], row["p"])]
            if self.statistic:
                found[term].append(_BENEATH[self.statistic].format(**texts))
        return found

    def measure(self, name: str, value: float) -> str:
        if name in _COUNTS and value.is_integer():
            return f"{value:.0f}"
        return f"{value:z.1f}" if name in _ONE_DECIMAL else self.number(value)

    def notes(self) -> list[str]:
        notes = ["Coefficients are exponentiated."] * self.exponentiates
        if self.statistic == "conf.int":
            notes.append(f"{100 * self.level:g}% confidence intervals are in brackets.")
        elif self.statistic:
            notes.append(f"{_MEANINGS[self.statistic]} are in parentheses.")
        return notes + [", ".join(f"{mark} p < {bound}" for mark, bound in _STARS.items())] * self.has_stars


def _named_fits(models: object) -> dict[str, HasEstimates]:
    if not isinstance(models, Mapping):
        several = models if isinstance(models, list | tuple) else [models]
        models = {f"({number})": fit for number, fit in enumerate(several, 1)}
    fits = {}
    for name, given in models.items():
        if not isinstance(fit := as_argument(given), HasEstimates):
            raise ArgumentError(f"model {name} is a {type(fit).__name__}, not a fit with estimates and standard errors")
        fits[str(name)] = fit
    if not fits:
        raise ArgumentError("'models' is empty: give a fit, a list of fits, or a dict of them by name")
    return fits


def _labels(names: Names, known: Sequence[str], argument: str) -> dict[str, str]:
    """The label for each of these names, all of which some model must have."""
    if isinstance(names, Mapping | NamedVector):
        labels = {name: str(label) for name, label in names.items()}
    else:
        labels = {name: name for name in ([names] if isinstance(names, str) else names)}
    for name in labels:
        if name not in known:
            raise ArgumentError(f"'{argument}' names {name!r}, which no model has{suggestion(str(name), known)}")
    return labels


def _union(columns: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for column in columns for name in column))


def _rows(columns: Sequence[Mapping[str, Sequence[str]]], labels: Mapping[str, str]) -> list[list[str]]:
    """Terms of different models share their rows if they have one label."""
    blocks: dict[str, list[Sequence[str]]] = {}
    for name, label in labels.items():
        block = blocks.setdefault(label, [()] * len(columns))
        for at, column in enumerate(columns):
            if name in column and block[at]:
                raise ArgumentError(f"two terms of one model would both be labelled {label!r}")
            block[at] = column.get(name, block[at])
    return [
        ["" if line else label, *(cells[line] if line < len(cells) else "" for cells in block)]
        for label, block in blocks.items()
        for line in range(max(map(len, block)))
    ]


@has_effects
@public
def modelsummary(
    models: HasEstimates | Sequence[HasEstimates] | Mapping[str, HasEstimates],
    output: str | os.PathLike[str] = "text",
    fmt: int = 3,
    *,
    statistic: str | None = "std.error",
    vcov: Covariance | str | Sequence[Covariance | str | None] | None = None,
    conf_level: float = 0.95,
    exponentiate: bool = False,
    stars: bool = True,
    coef_map: Names | None = None,
    coef_omit: str | None = None,
    coef_rename: Mapping[str, str] | None = None,
    gof_map: Names | None = None,
    title: str | None = None,
    notes: str | Sequence[str] = (),
) -> ModelComparison:
    """Models side by side, with standard errors, stars and measures of fit (modelsummary's `modelsummary`).

    Args:
        models: This is a fit, a list of fits, or a dict of fits under their headings.
        output: The table prints as "text", "markdown", "latex" or "html". The name of a file that ends in .txt, .md,
            .tex or .html writes that file too.
        fmt: This is the number of decimals.
        statistic: Beneath each estimate stands its "std.error", "statistic", "p.value" or "conf.int", or None.
        vcov: This gives other standard errors: a type of `vcovHC` such as "HC3", a function of the fit, or a matrix.
            A list has one of these, or None, for each model.
        conf_level: This is the level of the intervals.
        exponentiate: Whether to exponentiate the coefficients and their limits, as for odds ratios.
        stars: Whether to mark the estimates that have small p-values.
        coef_map: These are the terms to show, in order. A dict gives them labels too.
        coef_omit: Terms that match this regular expression are left out.
        coef_rename: This dict gives labels to some of the terms.
        gof_map: These are the columns of `glance` to show, in order. A dict gives them labels too.
        title: This is the caption.
        notes: These lines go under the table.

    >>> cars = data("mtcars")
    >>> modelsummary([lm("mpg ~ wt", cars), lm("mpg ~ wt + hp", cars)])
                    (1)         (2)
    -----------------------------------
    (Intercept)   37.285***   37.227***
                  (1.878)     (1.599)
    wt            -5.344***   -3.878***
                  (0.559)     (0.633)
    hp                        -0.032**
                              (0.009)
    -----------------------------------
    N             32          32
    R²             0.753       0.827
    Adj. R²        0.745       0.815
    AIC          166.0       156.7
    -----------------------------------
    Standard errors are in parentheses.
    *** p < 0.001, ** p < 0.01, * p < 0.05, + p < 0.1
    """
    fits, (style, path) = _named_fits(models), _destination(output)
    beneath = None if statistic is None else choose(statistic, list(_BENEATH), "statistic")
    look = _Look(check_count(fmt, "fmt", 0), beneath, check_level(conf_level, "conf_level"), exponentiate, stars)
    covariances = vcov if isinstance(vcov, list | tuple) else [vcov] * len(fits)
    if len(covariances) != len(fits):
        raise ArgumentError(f"'vcov' is a list of {len(covariances)} for {len(fits)} models")

    coefficients = [look.coefficients(fit, own) for fit, own in zip(fits.values(), covariances)]
    others = [{name: [look.starred(*pair)] for name, pair in other_terms(fit).items()} for fit in fits.values()]
    known = _union([*coefficients, *others])
    labels = _labels(known if coef_map is None else coef_map, known, "coef_map")
    renamed = _labels({} if coef_rename is None else coef_rename, known, "coef_rename")
    labels = {name: renamed.get(name, label) for name, label in labels.items() if not _matches(coef_omit, name)}

    overall = [{name: [look.measure(name, value)] for name, value in measures(fit).items()} for fit in fits.values()]
    usual = [name for name in _USUAL_MEASURES if name in _union(overall)]
    chosen = _labels(usual if gof_map is None else gof_map, _union(overall), "gof_map")
    if not (labels or chosen):
        raise ArgumentError("no row is left to show: check 'coef_map', 'coef_omit' and 'gof_map'")
    table = ModelComparison(
        models=list(fits),
        terms=_rows([first | second for first, second in zip(coefficients, others)], labels),
        measures=_rows(overall, {name: _LABELS.get(label, label) for name, label in chosen.items()}),
        title=title,
        notes=[*look.notes(), *([notes] if isinstance(notes, str) else map(str, notes))],
        output="text" if path else style,
    )
    if path and style == "text":
        path.write_text(table.r_text(), encoding="utf-8")
    elif path:
        getattr(table, f"to_{style}")(path)
    return table


def _destination(output: str | os.PathLike[str]) -> tuple[str, Path | None]:
    """The format, and the file if there is one."""
    if output in _SUFFIXES.values():
        return str(output), None
    path = Path(output).expanduser()
    if path.suffix.lower() not in _SUFFIXES:
        raise ArgumentError(
            f'\'output\' must be "text", "markdown", "latex", "html" or a file that ends in .txt, .md, .tex or .html, '
            f"not {str(output)!r}. For Word, open the .html file there, or give the fits to maketables"
        )
    return _SUFFIXES[path.suffix.lower()], path


def _matches(pattern: str | None, name: str) -> bool:
    try:
        return pattern is not None and re.search(pattern, name) is not None
    except re.error as error:
        raise ArgumentError(f"'coef_omit' is not a regular expression: {error}") from None
