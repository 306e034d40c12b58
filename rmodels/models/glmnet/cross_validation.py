"""`cv_glmnet` and its result.

Each fold follows a path of its own, which is then read at the lambdas of the path on all rows.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rmodels.core.arguments import choose
from rmodels.core.boundary import records_call
from rmodels.core.matching import passes_on
from rmodels.core.pairing import check_pairing
from rmodels.core.types import FormulaLike, MatrixLike, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError, FitError, warn
from rmodels.language.call import Call
from rmodels.models.glmnet.coefficients import Path
from rmodels.models.glmnet.families import family_name
from rmodels.models.glmnet.fit import ElasticNet, call_text, fitted_path, glmnet, with_data_named
from rmodels.models.glmnet.measures import areas_under_curve, chosen_measure, measure_title, row_errors
from rmodels.models.glmnet.moments import Moments, moments_of, origin_of
from rmodels.models.glmnet.observations import Observations, Predictors, kept_arguments, read_observations
from rmodels.models.glmnet.options import Options, read_options
from rmodels.models.glmnet.prediction import PathModel, Penalties
from rmodels.numerics import Floats, Integers
from rmodels.numerics.sums import accurate_sum
from rmodels.printing.containers import Array, Matrix, NamedVector, named
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells, anova_cells
from rmodels.values.inputs import snapshot
from rmodels.values.labels import RowLabels

_OWN_ARGUMENTS = ("type_measure", "nfolds", "foldid", "alignment", "grouped", "keep", "parallel")
_MOST_SHARED_PRODUCTS = 10_000_000
_FEWEST_GROUPED_ROWS = 3


class CrossValidatedNet(PathModel):
    """The result of `cv_glmnet`."""

    whole: ElasticNet
    measure: str
    steps: Integers
    """The steps of the path at which the error could be measured."""
    errors: Floats
    standard_errors: Floats
    folds: Integers
    held_out: Floats | None
    """With `keep=True`, each row's linear predictors from the fit that left it out."""
    row_labels: RowLabels | None

    r_fields = (
        "lambda_", "cvm", "cvsd", "cvup", "cvlo", "nzero", "call", "name", "glmnet_fit", "fit_preval", "foldid",
        "lambda_min", "lambda_1se", "index",
    )  # fmt: skip

    @property
    def glmnet_fit(self) -> ElasticNet:
        kept = {name: node for name, node in self.call.arguments.items() if name not in _OWN_ARGUMENTS}
        return self.whole.replace(call=Call("glmnet", kept))

    def chosen_penalties(self, s: Penalties | None) -> Penalties:
        if s is not None and np.asarray(s).dtype.kind != "U":
            return s
        name = choose(s or "lambda.1se", ("lambda.1se", "lambda.min"), "s")
        return {name: self[name]}

    @property
    def lambda_(self) -> Array:
        return self.whole.path.lambdas[self.steps].view(Array)

    @property
    def cvm(self) -> Array:
        return self.errors.copy().view(Array)

    @property
    def cvsd(self) -> Array:
        return self.standard_errors.copy().view(Array)

    @property
    def cvup(self) -> Array:
        return (self.errors + self.standard_errors).view(Array)

    @property
    def cvlo(self) -> Array:
        return (self.errors - self.standard_errors).view(Array)

    def _nonzero(self) -> Integers:
        """For several classes, the median count, rounded up."""
        counts = np.count_nonzero(self.whole.path.values[self.steps, :, 1:], axis=2)
        return np.ceil(np.median(counts, axis=1)).astype(int)

    @property
    def nzero(self) -> NamedVector:
        return named(self._nonzero(), [f"s{step}" for step in self.steps])

    @property
    def name(self) -> NamedVector:
        return named([measure_title(self.measure, self.whole.family)], [self.measure])

    @property
    def foldid(self) -> Array:
        return (self.folds + 1).view(Array)

    @property
    def fit_preval(self) -> Matrix | Array | None:
        if self.held_out is None:
            return None
        if self.whole.family == "multinomial":
            return self.held_out.transpose(0, 2, 1).copy().view(Array)
        if self.row_labels is None:
            return Matrix(self.held_out[:, :, 0], columns=self.whole.step_names, copy=True).without_row_names()
        return self.row_labels.matrix(self.held_out[:, :, 0], self.whole.step_names)

    def _chosen(self) -> list[int]:
        """The first place with the least error, and the first within a standard error of that."""
        losses = -self.errors if self.measure == "auc" else self.errors
        best = int(losses.argmin())
        return [best, int((losses <= losses[best] + self.standard_errors[best]).argmax())]

    @property
    def lambda_min(self) -> float:
        return float(self.lambda_[self._chosen()[0]])

    @property
    def lambda_1se(self) -> float:
        return float(self.lambda_[self._chosen()[1]])

    @property
    def index(self) -> Matrix:
        return Matrix(np.array(self._chosen())[:, None] + 1, index=["min", "1se"], columns=["Lambda"])

    def cells(self, digits: int | None = None) -> Cells:
        chosen = self._chosen()
        places = np.arange(len(self.steps)) + 1
        table = np.column_stack((self.lambda_, places, self.errors, self.standard_errors, self._nonzero()))[chosen]
        names = ["Lambda", "Index", "Measure", "SE", "Nonzero"]
        return anova_cells(["min", "1se"], names, table, digits or fewer_digits())

    def r_text(self, digits: int | None = None) -> str:
        title = measure_title(self.measure, self.whole.family)
        return f"{call_text(self.call)}Measure: {title} \n\n{self.cells(digits).text()}"


@records_call
@passes_on(glmnet)
def cv_glmnet(
    call: Call,
    /,
    x: Predictors | FormulaLike,
    y: MatrixLike | None = None,
    weights: VectorLike | None = None,
    offset: MatrixLike | None = None,
    lambda_: VectorLike | None = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: VectorLike | None = None,
    alignment: str = "lambda",
    grouped: bool = True,
    keep: bool = False,
    parallel: bool = False,
    *,
    trace_it: int = 0,
    control: Mapping[str, float] | None = None,
    **others: Any,
) -> CrossValidatedNet:
    """Choose the penalty of `glmnet` by cross-validation (R's `cv.glmnet`).

    Args:
        x: An array, a DataFrame or a sparse matrix of predictors, or a formula.
        y: The response or, after a formula, the data.
        weights: The weights of the rows.
        offset: A known part of the linear predictor.
        lambda_: Penalties to use in place of the path's own.
        type_measure: The error is "mse", "mae", "deviance", "class" or "auc". The default suits the family.
        nfolds: The number of folds. After `set_seed` they are R's.
        foldid: Each row's fold, in place of random ones.
        alignment: Whether the folds' paths are lined up by "lambda", or by the "fraction" of the path.
        grouped: Whether standard errors come from the folds' errors, and not from the rows'.
        keep: Whether to keep each row's held-out predictions, in the field `fit_preval`.
        parallel: It changes nothing.
        trace_it: It changes nothing, since any long fit shows its progress on a terminal.
        control: A dict that may set `thresh`, `maxit`, `dfmax`, `pmax`, `fdev`, `devmax`, `mnlam` and `eps`.
        **others: Other arguments go to `glmnet`.

    >>> set_seed(1)
    >>> rprint(cv_glmnet("mpg ~ .", data=data("mtcars")).lambda_min)
    [1] 0.6647582
    """
    table = [others.pop(name, None) for name in ("data", "subset", "na_action")]
    seen = read_observations(family_name(others.pop("family", "gaussian")), x, y, weights, offset, *table)
    options = read_options(seen, lambda_=lambda_, control=control, **others)
    if options.lambdas is not None and len(options.lambdas) < 2:
        raise ArgumentError("Need more than one value of lambda for cv.glmnet")
    by_fraction = choose(alignment, ("lambda", "fraction"), "alignment") == "fraction" and lambda_ is None
    folds = _folds(seen, nfolds, foldid)
    members = np.split(np.argsort(folds, kind="stable"), np.cumsum(np.bincount(folds))[:-1])
    measure = chosen_measure(type_measure, seen.family, len(folds) / len(members))
    if grouped and len(folds) / len(members) < _FEWEST_GROUPED_ROWS:
        warn("Option grouped=FALSE enforced in cv.glmnet, since < 3 observations per fold")
        grouped = False
    parts = [seen.take(rows) for rows in members]
    path, fold_paths = _paths(seen, parts, folds, options)
    held_out = np.empty((len(folds), *path.values.shape[:2])) if keep else None
    scored = []
    for rows, part, own in zip(members, parts, fold_paths):
        same_steps = np.minimum(np.arange(len(path.lambdas)), len(own.lambdas) - 1)
        links = own.links(own.values[same_steps] if by_fraction else own.at(path.lambdas), part.x, part.offset)
        if held_out is not None:
            held_out[rows] = links
        scored.append(_scores(measure, part, links, grouped))
    errors, standard_errors = _averaged(*map(np.concatenate, zip(*scored)))
    steps = np.flatnonzero(~np.isnan(standard_errors))
    if not len(steps):
        raise FitError(f"the {measure} could not be measured in two or more folds; use fewer folds")
    call = with_data_named(call, x, y)
    shared = kept_arguments(
        seen, x=x, y=y, family=seen.family, weights=weights, offset=offset, lambda_=lambda_, control=control, **others
    )
    settings = dict(zip(_OWN_ARGUMENTS, (type_measure, nfolds, snapshot(foldid), alignment, grouped, keep)))
    return CrossValidatedNet(
        call=call, fitter=cv_glmnet, whole=fitted_path(call, seen, options, path, shared), measure=measure, steps=steps,
        errors=errors[steps], standard_errors=standard_errors[steps], folds=folds, held_out=held_out,
        row_labels=seen.rows, settings=shared | settings,
    )  # fmt: skip


def _folds(seen: Observations, nfolds: int, foldid: VectorLike | None) -> Integers:
    """Each row's fold, counted from 0."""
    count = len(seen.y)
    if foldid is not None:
        if seen.rows is not None:
            check_pairing({"x": seen.rows.index, "foldid": foldid})
        given = as_numbers(foldid, "foldid").ravel()
        if seen.frame is not None and seen.frame.complete is not None and len(given) == len(seen.frame.offered):
            given = given[seen.frame.complete]
        if len(given) != count or np.isnan(given).any():
            raise ArgumentError(f"'foldid' must have a number for each of the {count} rows")
        distinct, folds = np.unique(given, return_inverse=True)
        nfolds = len(distinct)
    if not min(nfolds, count) >= 3:
        raise ArgumentError("nfolds must be bigger than 3; nfolds=10 recommended")
    return SHARED.sample(count) % int(min(nfolds, count)) if foldid is None else folds


def _paths(seen: Observations, parts: list[Observations], folds: Integers, options: Options) -> tuple[Path, list[Path]]:
    """The path on all rows, and on all but each fold."""
    from rmodels.models.glmnet.solve import solve

    whole, others = None, []
    if options.by_covariance and len(parts) * seen.x.shape[1] ** 2 <= _MOST_SHARED_PRODUCTS:
        origin = origin_of(seen)
        each = np.array([moments_of(part, origin).products for part in parts])
        whole = Moments(each.sum(axis=0), origin, len(folds))
        rest = np.zeros_like(each)  # added up, since taking a fold from the total could cancel every digit
        rest[1:] += np.cumsum(each[:-1], axis=0)
        rest[:-1] += np.cumsum(each[:0:-1], axis=0)[::-1]
        others = [Moments(products, origin, len(folds) - len(part.y)) for products, part in zip(rest, parts)]
    path, fold_paths = solve(seen, options, whole), []
    for fold in range(len(parts)):
        try:
            own = solve(seen, options, others[fold]) if others else solve(seen.take(folds != fold), options)
            fold_paths.append(own)
        except DataError as error:
            raise DataError(f"{error}, once fold {fold + 1} is left out") from None
    return path, fold_paths


def _scores(measure: str, part: Observations, links: Floats, grouped: bool) -> tuple[Floats, Floats]:
    """The errors at each lambda, for the fold or for each of its rows, and their weights."""
    total = part.weights.sum(keepdims=True)
    if measure == "auc":
        return areas_under_curve(part.y[:, 0], part.weights, links[:, :, 0])[None], total
    errors = row_errors(measure, part.family, part.y, links)
    return ((part.weights @ errors)[None] / total, total) if grouped else (errors, part.weights)


def _averaged(scores: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The weighted mean of the finite scores at each lambda, and its standard error."""
    usable = np.isfinite(scores)
    scores, shares = np.where(usable, scores, 0), usable * weights[:, None]
    total = shares.sum(axis=0)
    # R adds in extended precision, which decides ties between counts of misclassified rows.
    means = accurate_sum(scores * shares) / total
    return means, np.sqrt((np.square(scores - means) * shares).sum(axis=0) / total / (usable.sum(axis=0) - 1))
