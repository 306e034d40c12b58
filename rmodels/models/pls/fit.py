"""`pcr` and `plsr`, and their result."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from rmodels.core.arguments import check_count, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import MAX_CELLS, check_size
from rmodels.core.types import Data, FormulaLike, NaAction, VectorLike
from rmodels.core.verbs import no_method
from rmodels.errors import ArgumentError, DataError, FormulaError, some_of, warn
from rmodels.formulas import checks
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.formulas.matrix import Design, build_design
from rmodels.inference.refitting import FormulaModel
from rmodels.language.call import Call
from rmodels.language.deparser import deparse_lines
from rmodels.models.components.princomp import Loadings
from rmodels.models.pls.components import METHODS, Components
from rmodels.models.pls.measures import measure
from rmodels.models.pls.validation import Validation, cross_validate, segments_of
from rmodels.numerics import Floats
from rmodels.numerics.threads import one_blas_thread
from rmodels.printing.containers import Array, Matrix, NamedList, NamedVector, named
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_numbers
from rmodels.printing.pages import Pages
from rmodels.printing.result import Result, prints_if_unused
from rmodels.printing.tables import Cells
from rmodels.values.kinds import Columns, Factor, numbers

_TITLES = {
    "svdpc": "Principal component regression, fitted with the singular value decomposition algorithm.",
    "kernelpls": "Partial least squares regression, fitted with the kernel algorithm.",
}


class ComponentRegression(FormulaModel):
    """The result of `pcr` or `plsr`. Its coefficients are those of the scaled predictors, as in R."""

    method: str
    components: Components
    y: Floats
    responses: list[str]
    x_means: Floats
    y_means: Floats
    scales: Floats
    Xtotvar: float
    validated: Validation | None

    r_fields = (
        "coefficients", "scores", "loadings", "Yloadings", "projection", "Xmeans", "Ymeans", "fitted_values",
        "residuals", "Xvar", "Xtotvar", "ncomp", "method", "scale", "validation", "call", "terms", "model", "na_action",
    )  # fmt: skip

    @property
    def ncomp(self) -> int:
        return len(self.components.sizes)

    @property
    def predictors(self) -> list[str]:
        return self.design.names[int(self.design.intercept) :]

    @property
    def component_names(self) -> list[str]:
        return [f"Comp {count}" for count in self.chosen_counts(None)]

    def chosen_counts(self, ncomp: VectorLike | int | None) -> list[int]:
        counts = range(1, self.ncomp + 1) if ncomp is None else np.ravel(np.asarray(ncomp)).tolist()
        if max(chosen := [check_count(count, "ncomp") for count in counts], default=np.inf) > self.ncomp:
            raise ArgumentError(f"'ncomp' must be from 1 to {self.ncomp}, the number of components that were fitted")
        return chosen

    def _scores_on(self, frame: ModelFrame) -> Floats:
        return (_predictors(self.design, frame) / self.scales - self.x_means) @ self.components.projection

    def _predictions(self, frame: ModelFrame) -> Floats:
        shares = self._scores_on(frame)[:, None, :] * self.components.y_loadings
        return shares.cumsum(axis=2) + self.y_means[:, None]

    def _by_row(self, frame: ModelFrame, values: Floats, counts: Sequence[int]) -> Pages:
        padded = frame.padded(values.reshape(len(values), -1))
        pages = padded.to_numpy().reshape(-1, *values.shape[1:])
        return Pages.of(pages, padded.row_names(), self.responses, _model_names(counts))

    def tested_on(self, newdata: Data) -> tuple[Floats, Floats]:
        """The responses of the complete new rows, and their predictions."""
        frame = self.frame.for_new_data(newdata, self.terms.variables).complete_rows("na.omit")
        return numbers(frame.response).reshape(len(frame), -1), self._predictions(frame)

    @cached_property
    def training_squares(self) -> Floats:
        """The residual sum of squares of each response, with each number of components."""
        explained = np.cumsum(np.square(self.components.y_loadings) * self.components.sizes, axis=1)
        return np.maximum(np.square(self.y - self.y_means).sum(axis=0)[:, None] - explained, 0.0)

    @property
    def coefficients(self) -> Pages:
        return self.get_coef(self.chosen_counts(None))

    @property
    def scores(self) -> Matrix:
        attributes = {"class": "scores", "explvar": explvar(self)}
        return self.frame.rows.matrix(self._scores_on(self.frame), self.component_names).with_attributes(attributes)

    @property
    def loadings(self) -> Loadings:
        return Loadings(self.components.loadings, index=self.predictors, columns=self.component_names, copy=True)

    @property
    def Yloadings(self) -> Loadings:
        return Loadings(self.components.y_loadings, index=self.responses, columns=self.component_names, copy=True)

    @property
    def projection(self) -> Matrix:
        return Matrix(self.components.projection, index=self.predictors, columns=self.component_names, copy=True)

    @property
    def Xmeans(self) -> NamedVector:
        return named(self.x_means, self.predictors)

    @property
    def Ymeans(self) -> NamedVector:
        return named(self.y_means, self.responses)

    @property
    def scale(self) -> NamedVector | None:
        return named(self.scales, self.predictors) if self.settings["scale"] else None

    @property
    def Xvar(self) -> NamedVector:
        return named(np.square(self.components.loadings).sum(axis=0) * self.components.sizes, self.component_names)

    @property
    def fitted_values(self) -> Pages:
        return self.predict()

    @property
    def residuals(self) -> Pages:
        return self._by_row(self.frame, self.y[:, :, None] - self._predictions(self.frame), self.chosen_counts(None))

    @property
    def validation(self) -> NamedList | None:
        if (found := self.validated) is None:
            return None
        counts, rows = self.chosen_counts(None), len(self.y)
        labels = {"index": self.responses, "columns": _model_names(counts)}
        return NamedList(
            method="CV",
            pred=self._by_row(self.frame, self.y[:, :, None] - found.residuals, counts),
            PRESS0=named(self.y.var(axis=0) * rows**3 / (rows - 1) ** 2, self.responses),
            PRESS=Matrix(np.square(found.residuals).sum(axis=0), **labels),
            adj=Matrix(found.adjustment.copy(), **labels),
            segments=NamedList({f"V{at}": (each + 1).view(Array) for at, each in enumerate(found.segments.rows, 1)}),
            ncomp=self.ncomp,
        )

    @public
    def get_coef(self, ncomp: VectorLike | int | None = None, *, intercept: bool = False) -> Pages:
        """The coefficients, as an array of predictors by responses by models.

        Args:
            ncomp: The number of components of each model. The default is all that were fitted.
            intercept: Whether to include the intercept.
        """
        counts = self.chosen_counts(self.ncomp if ncomp is None else ncomp)
        values, names = self.components.shares().cumsum(axis=2)[:, :, np.subtract(counts, 1)], self.predictors
        if intercept:
            constants = self.y_means[:, None] - np.tensordot(self.x_means, values, 1)
            values, names = np.concatenate((constants[None], values)), ["(Intercept)", *names]
        return Pages.of(values, names, self.responses, _model_names(counts))

    @public
    def predict(
        self, newdata: Data | None = None, ncomp: VectorLike | int | None = None, *, type: str = "response"
    ) -> Pages | Matrix:
        """Predict for new rows, or for the fitted ones, as an array of rows by responses by models.

        Args:
            newdata: A table with the predictors.
            ncomp: The number of components of each model. The default is every number.
            type: It is "response", or "scores" for a matrix of the scores on those components.
        """
        frame, counts = self.frame if newdata is None else self.frame.for_new_data(newdata), self.chosen_counts(ncomp)
        chosen = np.subtract(counts, 1)
        if choose(type, ("response", "scores"), "type") == "scores":
            return frame.padded(self._scores_on(frame)[:, chosen], [self.component_names[at] for at in chosen])
        return self._by_row(frame, self._predictions(frame)[:, :, chosen], counts)

    @prints_if_unused
    @public
    def summary(self, what: str = "all", digits: int = 4) -> "ComponentSummary":
        """The errors of cross-validation, and the variance that each number of components explains.

        Args:
            what: It is "all", "validation" or "training".
            digits: The significant digits to print.
        """
        what = choose(what, ("all", "validation", "training"), "what")
        return ComponentSummary(fit=self, what=what, digits=check_count(digits, "digits"))

    def r_text(self, digits: int | None = None) -> str:
        segments = self.validated.segments.sentence() if self.validated else ""
        call = "".join(deparse_lines(Call(f"pls..{self.call.function}", self.call.arguments).node))
        return f"{_TITLES[self.method]}\n{segments}Call:\n{call.replace('..', '::', 1)}\n"


class ComponentSummary(Result):
    """The result of `summary` on a `pcr` or `plsr` fit."""

    fit: ComponentRegression
    what: str
    digits: int

    def cells(self, digits: int | None = None) -> Cells:
        fit = self.fit
        explained = np.vstack((np.cumsum(explvar(fit)), 100 * measure("R2", fit, "train", intercept=False).values[0]))
        columns = [format_numbers(column, digits or self.digits) for column in explained.T]
        return Cells(["X", *fit.responses], _model_names(fit.chosen_counts(None)), columns)

    def r_text(self, digits: int | None = None) -> str:
        fit, note = self.fit, self.fit.frame.deleted_note
        text = (
            f"Data: \tX dimension: {len(fit.y)} {len(fit.predictors)} \n\tY dimension: {len(fit.y)} {fit.y.shape[1]}\n"
            f"Fit method: {fit.method}\nNumber of components considered: {fit.ncomp}\n"
        )
        if fit.validated and self.what != "training":
            errors = measure("RMSEP", fit).r_text(digits or self.digits)
            text += f"\nVALIDATION: RMSEP\n{fit.validated.segments.sentence()}{errors}" + "\n" * (self.what == "all")
        if self.what != "validation":
            text += f"TRAINING: % variance explained\n{matrix_text(*self.cells(digits)[:3], gap=2)}"
        return text + (note and f"({note})\n")


def _model_names(counts: Sequence[int]) -> list[str]:
    return [f"{count} comps" for count in counts]


def _predictors(design: Design, frame: ModelFrame) -> Floats:
    return design.on(frame).dense()[:, int(design.intercept) :]


def _responses(frame: ModelFrame) -> tuple[Floats, list[str]]:
    value, label = frame.response, frame.terms.plain_name(frame.terms.response)
    if isinstance(value, Factor):
        raise DataError(f"the response {label} must be numeric, and not a factor or text")
    checks.check_finite("y", label, numbers(value), frame.rows)
    y = numbers(value).reshape(len(frame), -1)
    names = value.names if isinstance(value, Columns) else [label]
    return y, list(names or (f"Y{at + 1}" for at in range(y.shape[1])))


def _fit(
    call: Call, fitter: Callable[..., ComponentRegression], method: str, frame: ModelFrame, ncomp: int | None,
    scale: bool, center: bool, validation: str, segments: int | Sequence[VectorLike], segment_type: str,
) -> ComponentRegression:  # fmt: skip
    settings: dict[str, object] = {"ncomp": ncomp, "scale": scale, "center": center, "validation": validation}
    settings |= {"segments": segments, "segment_type": segment_type}
    if frame.offset is not None:
        raise FormulaError(f"{call.function}() takes no offset: subtract it from the response")
    (y, responses), design = _responses(frame), build_design(frame)
    x, names = _predictors(design, frame), design.names[int(design.intercept) :]
    most = min(len(x) - 1, x.shape[1])
    if not 0 < (count := most if ncomp is None else check_count(ncomp, "ncomp")) <= most:
        raise ArgumentError(
            f"Invalid number of components, ncomp: {len(x)} rows and {x.shape[1]} predictors allow at most {most}"
        )
    check_size("the number of fitted values", y.size * count, MAX_CELLS, "give a smaller 'ncomp'")
    if scale and (flat := [name for name, spread in zip(names, np.ptp(x, axis=0)) if not spread]):
        raise DataError(f"cannot scale {some_of(flat)}, which is the same in every row")
    validated = None
    if (kind := choose(validation, ("none", "CV", "LOO"), "validation")) != "none":
        parts = segments_of(len(x), *((len(x), "consecutive") if kind == "LOO" else (segments, segment_type)))
        if (room := len(x) - max(map(len, parts.rows)) - 1) < 1:
            raise DataError(f"{len(x)} rows are too few for these segments: a fit needs at least two")
        if count > room and ncomp is not None:
            warn(f"`ncomp' reduced to {room} due to cross-validation")
        count = min(count, room)
        with one_blas_thread(*x.shape):
            validated = cross_validate(x, y, names, parts, method, count, scale, center)
    scales = x.std(axis=0, ddof=1) if scale else np.ones(x.shape[1])
    x /= scales
    x_means, y_means = center * x.mean(axis=0), center * y.mean(axis=0)
    x -= x_means
    with one_blas_thread(*x.shape):
        components = METHODS[method](x, y - y_means, count)
    if (rank := np.count_nonzero(components.sizes)) < count:
        warn(f"the data have only {rank} components, so the later ones add nothing")
    return ComponentRegression(
        call=call, frame=frame, design=design, fitter=fitter, settings=settings, method=method, components=components,
        y=y, responses=responses, x_means=x_means, y_means=y_means, scales=scales,
        Xtotvar=float(np.einsum("ij,ij", x, x)), validated=validated,
    )  # fmt: skip


@records_call
def pcr(
    call: Call,
    /,
    formula: FormulaLike,
    ncomp: int | None = None,
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    method: str = "svdpc",
    scale: bool = False,
    center: bool = True,
    validation: str = "none",
    segments: int | Sequence[VectorLike] = 10,
    segment_type: str = "random",
) -> ComponentRegression:
    """Regress on the principal components of the predictors (pls's `pcr`).

    Args:
        formula: The model. Its response may be several columns, as in "cbind(y, z) ~ .".
        ncomp: The most components to fit. The default is all.
        data: The table that holds the variables.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        method: It must be "svdpc".
        scale: Whether to divide each predictor by its standard deviation.
        center: Whether to centre the predictors and the responses.
        validation: It is "none", "CV" for cross-validation, or "LOO" to leave out one row at a time.
        segments: For "CV", the number of segments, or a list with the row numbers of each, from 1.
        segment_type: The segments are "random", "consecutive" or "interleaved".

    >>> pcr("mpg ~ .", data=head(data("mtcars"), 8), validation="LOO").ncomp
    6
    """
    method, frame = choose(method, ("svdpc",), "method"), build_frame(formula, data, subset, None, None, na_action)
    return _fit(call, pcr, method, frame, ncomp, scale, center, validation, segments, segment_type)


@records_call
def plsr(
    call: Call,
    /,
    formula: FormulaLike,
    ncomp: int | None = None,
    *,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    method: str = "kernelpls",
    scale: bool = False,
    center: bool = True,
    validation: str = "none",
    segments: int | Sequence[VectorLike] = 10,
    segment_type: str = "random",
) -> ComponentRegression:
    """Fit a partial least squares regression (pls's `plsr`).

    Args:
        formula: The model. Its response may be several columns, as in "cbind(y, z) ~ .".
        ncomp: The most components to fit. The default is all.
        data: The table that holds the variables.
        subset: The rows to use, as R text or an array.
        na_action: What to do with incomplete rows: "na.omit", "na.exclude" or "na.fail".
        method: It must be "kernelpls".
        scale: Whether to divide each predictor by its standard deviation.
        center: Whether to centre the predictors and the responses.
        validation: It is "none", "CV" for cross-validation, or "LOO" to leave out one row at a time.
        segments: For "CV", the number of segments, or a list with the row numbers of each, from 1.
        segment_type: The segments are "random", "consecutive" or "interleaved".

    >>> RMSEP(plsr("rating ~ .", data=data("attitude"), ncomp=2))
    (Intercept)      1 comps      2 comps
         11.968        7.504        6.264
    """
    method, frame = choose(method, ("kernelpls",), "method"), build_frame(formula, data, subset, None, None, na_action)
    return _fit(call, plsr, method, frame, ncomp, scale, center, validation, segments, segment_type)


@public
def explvar(object: ComponentRegression) -> NamedVector:
    """The percentage of the predictors' variance that each component explains (pls's `explvar`).

    Args:
        object: The result of `pcr` or `plsr`.

    >>> explvar(pcr("mpg ~ wt + hp", data=head(data("mtcars"), 11)))
          Comp 1       Comp 2
    99.994905195  0.005094805
    """
    return (
        object.Xvar.mul(100 / object.Xtotvar)
        if isinstance(object, ComponentRegression)
        else no_method("explvar", object)
    )


@public
def scores(object: Result) -> Matrix:
    """Each row's scores on the components (pls's `scores`).

    Args:
        object: The result of `pcr`, `plsr` or `princomp`.

    >>> scores(pcr("mpg ~ wt + hp", data=data("mtcars"))).shape
    (32, 2)
    """
    return object["scores"] if "scores" in getattr(object, "r_fields", ()) else no_method("scores", object)
