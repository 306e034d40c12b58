"""`npregbw` and its result."""

import inspect

import numpy as np

from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import public, records_call
from rmodels.core.limits import check_repeats
from rmodels.core.types import Data, FormulaLike, MatrixLike, NaAction, VectorLike
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.call import Call
from rmodels.language.formula import Formula
from rmodels.models.kernel.kernels import CONTINUOUS, ESTIMATORS, ORDERED, UNORDERED, Method
from rmodels.models.kernel.powell import Tolerances
from rmodels.models.kernel.predictors import Predictors, frame_of_columns
from rmodels.models.kernel.regression import KernelRegression, evaluate
from rmodels.models.kernel.search import Search, find_bandwidths
from rmodels.models.kernel.smoother import Smoother
from rmodels.models.lm.fit import numeric_response
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, round_significant
from rmodels.printing.result import Plotted, Result, prints_if_unused
from rmodels.printing.settings import settings
from rmodels.printing.text import pad_left, pad_right, widest

_CRITERIA = {"cv.ls": "Least Squares Cross-Validation", "cv.aic": "Expected Kullback-Leibler Cross-Validation"}
_DEFAULT_METHOD = Method("lc", "gaussian", "aitchisonaitken", "liracine")


class Bandwidths(Plotted):
    """The result of `npregbw`: a method and its bandwidths, with the training data."""

    frame: ModelFrame
    formula: Formula | None
    smoother: Smoother
    response: Floats
    widths: Floats
    """In the order of the smoother's predictors."""
    search: Search
    history: list[float]
    """The criterion's lowest value from each start. Empty if the bandwidths were given."""
    fval: float
    ifval: float
    method: str
    regtype: str
    ckertype: str
    ukertype: str
    okertype: str
    ynames: str
    nobs: int
    ndim: int
    ncon: int
    nuno: int
    nord: int

    r_fields = (
        "bw", "fval", "ifval", "fval_history", "regtype", "method", "ckertype", "ukertype", "okertype", "nobs",
        "ndim", "ncon", "nuno", "nord", "xnames", "ynames", "formula",
    )  # fmt: skip

    @property
    def bw(self) -> Array:
        return self.widths[self.smoother.x.places].view(Array)

    @property
    def fval_history(self) -> Array:
        return np.array(self.history).view(Array)

    @property
    def xnames(self) -> list[str]:
        return [self.frame.terms.plain_name(label) for label in self.frame.terms.labels]

    @prints_if_unused
    @public
    def summary(self) -> "BandwidthSummary":
        """The bandwidths, each with its scale factor or its greatest value."""
        return BandwidthSummary(bws=self)

    @public
    def predict(self, newdata: MatrixLike | None = None) -> KernelRegression:
        """The kernel regression with these bandwidths.

        Args:
            newdata: The points at which to evaluate it. The default is the training rows.
        """
        return evaluate(self, newdata)

    def table_text(self, digits: int | None) -> str:
        return matrix_text(["Bandwidth(s):"], self.xnames, [[format_number(h, digits)] for h in self.bw.tolist()])

    def omitted_text(self) -> str:
        frame = self.frame
        if frame.complete is None:
            return ""
        omitted = np.setdiff1d(np.arange(len(frame.offered)), frame.complete) + 1
        return (
            f"\nNo. Complete Observations:  {len(frame)} \nNo. Incomplete (NA) Observations:  {frame.deleted} \n"
            f"Observations omitted or excluded:  {' '.join(map(str, omitted))} \n"
        )

    def kernels_text(self) -> str:
        kinds = (
            ("Continuous", CONTINUOUS[self.ckertype].title, self.ncon),
            ("Unordered Categorical", UNORDERED[self.ukertype], self.nuno),
            ("Ordered Categorical", ORDERED[self.okertype], self.nord),
        )
        return "".join(
            f"\n{kind} Kernel Type: {title}\nNo. {kind} Explanatory Vars.: {count}\n"
            for kind, title, count in kinds
            if count
        )

    def heading_text(self) -> str:
        return f"\nRegression Data ({self.nobs} observations, {self.ndim} variable(s)):\n"

    def method_text(self) -> str:
        selection = _CRITERIA[self.method] if self.history else "Manual"
        formula = f"Formula: {self.formula}\n" if self.formula else ""
        objective = f"Objective Function Value: {format_number(self.fval)} (achieved on multistart {self.ifval})\n"
        return (
            f"\nRegression Type: {ESTIMATORS[self.regtype]}\nBandwidth Selection Method: {selection}\n"
            f"{formula}Bandwidth Type: Fixed\n{objective if self.history else ''}"
        )

    def r_text(self, digits: int | None = None) -> str:
        return f"{self.heading_text()}\n{self.table_text(digits)}{self.method_text()}{self.kernels_text()}\n"


class BandwidthSummary(Result):
    """The result of `summary` on bandwidths."""

    bws: Bandwidths

    def r_text(self, digits: int | None = None) -> str:
        bws, x, digits = self.bws, self.bws.smoother.x, digits or settings["digits"]
        scales = np.array(bws.smoother.method.largest(x))
        scales[: bws.ncon] = bws.widths[: bws.ncon] / x.reference_widths()
        titles = ["Scale Factor:" if at in x.continuous else "Lambda Max:" for at in x.places]
        widths, scale_texts = (
            [format_number(round_significant(each, digits), digits) for each in values[x.places].tolist()]
            for values in (bws.widths, scales)
        )
        names, widths, scale_texts = (
            [pad_right(text, widest(column)) for text in column] for column in (bws.xnames, widths, scale_texts)
        )
        rows = "".join(
            f"Exp. Var. Name: {name} Bandwidth: {width} {pad_left(title, widest(titles))} {scale}\n"
            for name, width, title, scale in zip(names, widths, titles, scale_texts)
        )
        return f"{bws.heading_text()}{bws.omitted_text()}{bws.method_text()}\n{rows}{bws.kernels_text()}\n"


def _given_widths(bws: object, smoother: Smoother) -> Floats:
    x = smoother.x
    try:
        given = np.array(bws, dtype=float).ravel()
    except (TypeError, ValueError):
        raise ArgumentError(f"'bws' must be numbers or the result of npregbw, not {bws!r}") from None
    if len(given) != len(x.labels):
        raise ArgumentError(
            "length of bandwidth vector does not match number of columns of 'xdat': "
            f"'bws' has {len(given)}, for {len(x.labels)} predictors"
        )
    widths = given[np.argsort(x.places)]
    for at, (width, most) in enumerate(zip(widths, smoother.method.largest(x))):
        if not (0 < width < most if at in x.continuous else 0 <= width <= most + 1e-7):
            allowed = "positive and finite" if at in x.continuous else f"from 0 to {most:.7g}"
            raise ArgumentError(f"invalid bandwidth {width:g} for {x.labels[at]}: it must be {allowed}")
    return np.minimum(widths, smoother.method.largest(x))


@records_call
def npregbw(
    call: Call,
    /,
    formula: FormulaLike | None = None,
    data: Data | None = None,
    subset: VectorLike | None = None,
    na_action: NaAction | None = None,
    *,
    xdat: MatrixLike | None = None,
    ydat: VectorLike | None = None,
    bws: VectorLike | Bandwidths | None = None,
    bandwidth_compute: bool = True,
    regtype: str | None = None,
    bwmethod: str | None = None,
    bwtype: str = "fixed",
    ckertype: str | None = None,
    ckerorder: int = 2,
    ukertype: str | None = None,
    okertype: str | None = None,
    nmulti: int | None = None,
    remin: bool = True,
    itmax: int = 10000,
    ftol: float = 1.490116e-07,
    tol: float = 1.490116e-04,
    small: float = 1.490116e-05,
) -> Bandwidths:
    """Choose the bandwidths of a kernel regression (`npregbw` in R's package np).

    Args:
        formula: The response and the predictors, joined by `+`.
        data: The table that holds the variables.
        subset: The rows to use, as R text, truth values or numbers.
        na_action: What to do with missing values: "na.omit", "na.exclude" or "na.fail".
        xdat: The predictors, in place of a formula.
        ydat: The response that goes with `xdat`.
        bws: The bandwidths at which the first search starts, or an earlier result.
        bandwidth_compute: Whether to search. If not, `bws` is taken as it is.
        regtype: The estimator: "lc" (local constant, the default) or "ll" (local linear).
        bwmethod: The criterion: "cv.ls" (the default) or "cv.aic".
        bwtype: Only "fixed" is covered.
        ckertype: The kernel for numbers: "gaussian" (the default), "epanechnikov" or "uniform".
        ckerorder: Only 2 is covered.
        ukertype: The kernel for factors: "aitchisonaitken" (the default) or "liracine".
        okertype: The kernel for ordered factors: "liracine" (the default) or "wangvanryzin".
        nmulti: How many times the search starts. The default is once for each predictor, up to 5.
        remin: Whether each search runs again from where it ended.
        itmax: The most iterations of a search.
        ftol: The relative fall in the criterion below which a search ends.
        tol: The relative tolerance of a step along one direction.
        small: The absolute tolerance of such a step.

    >>> npregbw("dist ~ speed", data=data("cars")).bw
    [1] 1.629751
    """
    earlier = bws if isinstance(bws, Bandwidths) else None
    if formula is not None and ydat is None and xdat is None:
        frame = build_frame(formula, data, subset, na_action=na_action)
    elif earlier and xdat is None and ydat is None:
        frame = earlier.frame
    else:
        if formula is not None:
            raise ArgumentError("give either a formula or xdat and ydat, not both")
        names = earlier.xnames if earlier else [call.text_of("xdat") if "xdat" in call.arguments else "x"]
        frame = frame_of_columns(xdat, ydat, names)
    if (response := numeric_response(frame)).ndim > 1:
        raise DataError("a kernel regression takes one response")
    if choose(bwtype, ("fixed", "generalized_nn", "adaptive_nn"), "bwtype") != "fixed" or ckerorder != 2:
        raise ArgumentError('only bwtype="fixed" and ckerorder=2 are covered')
    inherited = earlier.smoother.method if earlier else _DEFAULT_METHOD
    method = Method(
        choose(regtype or inherited.regtype, list(ESTIMATORS), "regtype"),
        choose(ckertype or inherited.ckertype, list(CONTINUOUS), "ckertype"),
        choose(ukertype or inherited.ukertype, list(UNORDERED), "ukertype"),
        choose(okertype or inherited.okertype, list(ORDERED), "okertype"),
    )
    tolerances = (check_number(each, name, above=0) for name, each in (("ftol", ftol), ("tol", tol), ("small", small)))
    search = Search(
        choose(bwmethod or (earlier.method if earlier else "cv.ls"), list(_CRITERIA), "bwmethod"),
        None if nmulti is None else max(1, check_repeats(nmulti, "nmulti", 0)),
        remin,
        Tolerances(check_count(itmax, "itmax"), *tolerances),
    )
    smoother = Smoother(Predictors.of(frame), method)
    widths = None if bws is None else _given_widths(earlier.bw if earlier else bws, smoother)
    SHARED.uniform(4)  # as np does, which moves a script's later random numbers
    history = earlier.history if earlier else []
    if bandwidth_compute:
        widths, history = find_bandwidths(smoother, response, search, widths)
    elif widths is None:
        raise ArgumentError("bandwidth_compute=False needs the bandwidths: give bws=")
    has_formula = (earlier.formula if earlier and frame is earlier.frame else formula) is not None
    return Bandwidths(
        frame=frame,
        formula=frame.terms.formula if has_formula else None,
        smoother=smoother,
        response=response,
        widths=widths,
        search=search,
        history=history,
        fval=min(history, default=np.nan),
        ifval=history.index(min(history)) + 1 if history else np.nan,
        method=search.bwmethod,
        **method._asdict(),
        ynames=frame.terms.plain_name(frame.terms.response),
        nobs=len(frame),
        ndim=len(widths),
        ncon=len(smoother.x.continuous),
        nuno=len(smoother.x.unordered),
        nord=len(smoother.x.ordered),
    )


def bandwidths_for(call: Call, first: object, data: Data | None, bws: object, options: dict[str, object]) -> Bandwidths:
    """The bandwidths that a call to `npreg` or `npsigtest` gives, or else asks to be found."""
    formula, bws = (None, first) if isinstance(first, Bandwidths) else (first, bws)
    if isinstance(bws, str) and formula is None:
        formula, bws = bws, None
    if isinstance(bws, Bandwidths) and formula is None:
        if data is not None:
            formula = bws.frame.terms.formula
        elif not options:
            return bws
    options = {"bandwidth_compute": bws is None} | options
    return inspect.unwrap(npregbw)(call, formula, data, bws=bws, **options)
