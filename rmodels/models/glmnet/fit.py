"""`glmnet` and its result."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rmodels.core.boundary import public, records_call
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, Selection, VectorLike
from rmodels.formulas.matrix import INTERCEPT
from rmodels.language.call import Call
from rmodels.models.glm.families import FamilyLike
from rmodels.models.glmnet.coefficients import Path, SparseMatrix
from rmodels.models.glmnet.families import family_name
from rmodels.models.glmnet.observations import Observations, Predictors, is_formula, kept_arguments, read_observations
from rmodels.models.glmnet.options import Options, read_options
from rmodels.models.glmnet.prediction import PathModel
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, named
from rmodels.printing.numbers import round_decimals, round_significant
from rmodels.printing.settings import fewer_digits
from rmodels.printing.tables import Cells, anova_cells


class ElasticNet(PathModel):
    """The result of `glmnet`: a model for each lambda."""

    path: Path
    options: Options
    family: str
    classes: tuple[str, ...]
    given_names: Sequence[str] | None
    nobs: int
    offset: bool
    source: Observations | None
    """The rows, if they came from a formula."""

    r_fields = (
        "a0", "beta", "dfmat", "df", "dim", "lambda_", "dev_ratio", "nulldev", "npasses", "jerr", "offset",
        "classnames", "call", "nobs",
    )  # fmt: skip

    @property
    def glmnet_fit(self) -> "ElasticNet":
        return self

    @cached_property
    def names(self) -> Sequence[str]:
        """The names of the predictors."""
        return self.given_names or [f"V{at + 1}" for at in range(len(self.options.factors))]

    @property
    def step_names(self) -> list[str]:
        return [f"s{step}" for step in range(len(self.path.lambdas))]

    def table(self, values: Floats, columns: Sequence[str], intercept: bool = True) -> SparseMatrix | NamedList:
        """Values from the path, with a row for every predictor. A multinomial fit has a table for each class."""
        full = np.zeros((values.shape[1], len(self.names) + 1, len(values)))
        full[:, np.append(0, self.path.active + 1)] = values.transpose(1, 2, 0) + 0.0
        if not len(self.path.active):
            full[:, 1] = -0.0  # R's empty matrix stores its first row
        rows = [INTERCEPT, *self.names] if intercept else list(self.names)
        tables = [SparseMatrix(each[-len(rows) :], index=rows, columns=columns) for each in full]
        return NamedList(zip(self.classes, tables)) if self.family == "multinomial" else tables[0]

    def _by_step(self, values: np.ndarray) -> NamedVector | Matrix:
        if self.family == "multinomial":
            return Matrix(values.T, index=list(self.classes), columns=self.step_names, copy=True)
        return named(values[:, 0], self.step_names)

    @property
    def a0(self) -> NamedVector | Matrix:
        return self._by_step(self.path.values[:, :, 0])

    @property
    def beta(self) -> SparseMatrix | NamedList:
        return self.table(self.path.values, self.step_names, intercept=False)

    @property
    def df(self) -> Array:
        return np.count_nonzero(self.path.values[:, :, 1:].any(axis=1), axis=1).view(Array)

    @property
    def dfmat(self) -> NamedVector | Matrix:
        return self._by_step(np.count_nonzero(self.path.values[:, :, 1:], axis=2))

    @property
    def dim(self) -> Array:
        return np.array([len(self.options.factors), len(self.path.lambdas)]).view(Array)

    @property
    def lambda_(self) -> Array:
        return self.path.lambdas.copy().view(Array)

    @property
    def dev_ratio(self) -> Array:
        return self.path.explained.copy().view(Array)

    @property
    def nulldev(self) -> float:
        return self.path.null_deviance

    @property
    def npasses(self) -> int:
        return self.path.passes

    @property
    def jerr(self) -> int:
        return self.path.error_code

    @property
    def classnames(self) -> Array | None:
        return np.array(self.classes).view(Array) if self.classes else None

    @public
    def get_deviance(self) -> Array:
        """The deviance at each lambda."""
        return ((1 - self.path.explained) * self.nulldev).view(Array)

    def cells(self, digits: int | None = None) -> Cells:
        percents = [round_decimals(100 * share, 2) for share in self.path.explained.tolist()]
        lambdas = [round_significant(size, digits or fewer_digits()) for size in self.path.lambdas.tolist()]
        steps = [str(step + 1) for step in range(len(lambdas))]
        return anova_cells(steps, ["Df", "%Dev", "Lambda"], np.column_stack((self.df, percents, lambdas)))

    def r_text(self, digits: int | None = None) -> str:
        return call_text(self.call) + self.cells(digits).text()


def call_text(call: Call) -> str:
    """glmnet shows a long call on one line, with the indents of the lines that it would have had."""
    return "\nCall:  " + str(call).replace("\n", " ") + " \n\n"


def with_data_named(call: Call, x: object, y: object) -> Call:
    """After a formula, the second argument is the data."""
    if y is None or not is_formula(x):
        return call
    return Call(call.function, {"data" if name == "y" else name: node for name, node in call.arguments.items()})


def fitted_path(call: Call, seen: Observations, options: Options, path: Path, settings: dict[str, Any]) -> ElasticNet:
    return ElasticNet(
        call=call, fitter=glmnet, path=path, options=options, family=seen.family, classes=seen.classes,
        given_names=seen.names, nobs=len(seen.y), offset=seen.offset is not None,
        source=None if seen.frame is None else seen, settings=settings,
    )  # fmt: skip


@records_call
def glmnet(
    call: Call,
    /,
    x: Predictors | FormulaLike,
    y: MatrixLike | None = None,
    family: FamilyLike | list[str] = "gaussian",
    weights: VectorLike | None = None,
    offset: MatrixLike | None = None,
    alpha: float = 1,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
    lambda_: VectorLike | None = None,
    standardize: bool = True,
    intercept: bool | None = None,
    thresh: float | None = None,
    dfmax: int | None = None,
    pmax: int | None = None,
    exclude: Selection | None = None,
    penalty_factor: VectorLike | None = None,
    lower_limits: VectorLike = -np.inf,
    upper_limits: VectorLike = np.inf,
    maxit: int | None = None,
    type_gaussian: str | None = None,
    *,
    trace_it: int = 0,
    control: Mapping[str, float] | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
) -> ElasticNet:
    """Fit the lasso (`alpha=1`), ridge (`alpha=0`) or elastic net along a path of penalties (R's `glmnet`).

    Args:
        x: An array, a DataFrame or a sparse matrix of predictors, or a formula.
        y: The response or, after a formula, the data.
        family: It is "gaussian", "binomial", "poisson" or "multinomial".
        weights: The weights of the rows.
        offset: A known part of the linear predictor.
        alpha: The lasso's share of the penalty, from 0 to 1.
        nlambda: The most penalties on the path.
        lambda_min_ratio: The smallest penalty, as a share of the one that leaves every coefficient zero.
        lambda_: Penalties to use in place of the path's own.
        standardize: Whether the penalty applies to predictors scaled to unit variance.
        intercept: Whether there is one. There is, unless this or the formula says otherwise.
        thresh: The tolerance of coordinate descent. The default is 1e-7.
        dfmax: The path ends once more coefficients than this are nonzero.
        pmax: The path ends before more coefficients than this have ever been nonzero.
        exclude: The predictors to leave out, as names or numbers from 1.
        penalty_factor: A multiple of the penalty for each predictor. Zero leaves one unpenalized.
        lower_limits: The least value of every coefficient, or of each.
        upper_limits: The greatest value of every coefficient, or of each.
        maxit: The most passes over the data, for the whole path.
        type_gaussian: The algorithm for the gaussian family: "covariance" or "naive".
        trace_it: It changes nothing, since any long fit shows its progress on a terminal.
        control: A dict that may set `thresh`, `maxit`, `dfmax`, `pmax`, `fdev`, `devmax`, `mnlam` and `eps`.
        data: The table that holds a formula's variables.
        subset: The rows of that table to use, as R text or an array.
        na_action: What a formula does with incomplete rows. The default is "na.fail".

    >>> coef(glmnet("mpg ~ wt + hp + drat", data=data("mtcars")), s=3)
    4 x 1 sparse Matrix of class "dgCMatrix"
                         s=3
    (Intercept) 27.254626204
    wt          -2.000191601
    hp          -0.004968963
    drat         .
    """
    from rmodels.models.glmnet.solve import solve

    seen = read_observations(family_name(family), x, y, weights, offset, data, subset, na_action)
    chosen: dict[str, Any] = {
        "alpha": alpha, "nlambda": nlambda, "lambda_min_ratio": lambda_min_ratio, "lambda_": lambda_,
        "standardize": standardize, "intercept": intercept, "exclude": exclude, "penalty_factor": penalty_factor,
        "lower_limits": lower_limits, "upper_limits": upper_limits, "type_gaussian": type_gaussian, "control": control,
        "thresh": thresh, "dfmax": dfmax, "pmax": pmax, "maxit": maxit,
    }  # fmt: skip
    options = read_options(seen, **chosen)
    settings = kept_arguments(seen, x=x, y=y, family=seen.family, weights=weights, offset=offset, **chosen)
    return fitted_path(with_data_named(call, x, y), seen, options, solve(seen, options), settings)
