"""`npregbw` and its result."""

from typing import Any

import numpy as np

from rmodels import generics
from rmodels.core.arguments import check_count, check_number, choose
from rmodels.core.boundary import records_call
from rmodels.core.limits import check_repeats
from rmodels.distributions.stream import SHARED
from rmodels.errors import ArgumentError, DataError
from rmodels.formulas.frame import ModelFrame, build_frame
from rmodels.language.call import Call
from rmodels.models.kernel.kernels import CONTINUOUS, ESTIMATORS, ORDERED, UNORDERED, Method
from rmodels.models.kernel.powell import Tolerances
from rmodels.models.kernel.predictors import Predictors, frame_of_columns
from rmodels.models.kernel.search import Search, find_bandwidths
from rmodels.models.kernel.smoother import Smoother
from rmodels.models.lm.fit import numeric_response
from rmodels.numerics import Floats
from rmodels.printing.containers import Array
from rmodels.printing.layout import matrix_text
from rmodels.printing.numbers import format_number, round_significant
from rmodels.printing.result import Plotted, Result
from rmodels.printing.settings import settings
from rmodels.printing.text import pad_left, pad_right, widest

_CRITERIA = {"cv.ls": "Least Squares Cross-Validation", "cv.aic": "Expected Kullback-Leibler Cross-Validation"}
_DEFAULT_METHOD = Method("lc", "gaussian", "aitchisonaitken", "liracine")


class Bandwidths(Plotted):
    """The result of `npregbw`: a method and its bandwidths, with the training data."""

    frame: ModelFrame
    has_formula: bool
    smoother: Smoother
    response: Floats
    widths: Floats
    """In the order of the smoother's predictors."""
    search: Search
    history: list[float]
    """The criterion's lowest value from each start. Empty if the bandwidths were given."""

    r_fields = (
        "bw", "fval", "ifval", "fval_history", "regtype", "method", "ckertype", "ukertype", "okertype", "nobs",
        "ndim", "ncon", "nuno", "nord", "xnames", "ynames", "formula",
    )  # fmt: skip

    bw = property(lambda self: self.widths[self.smoother.x.places].view(Array))
    fval = property(lambda self: min(self.history, default=np.nan))
    ifval = property(lambda self: self.history.index(self.fval) + 1 if self.history else np.nan)
    fval_history = property(lambda self: np.array(self.history).view(Array))
    regtype = property(lambda self: self.smoother.method.regtype)
    method = property(lambda self: self.search.bwmethod)
    ckertype = property(lambda self: self.smoother.method.ckertype)
    ukertype = property(lambda self: self.smoother.method.ukertype)
    okertype = property(lambda self: self.smoother.method.okertype)
    nobs = property(lambda self: len(self.frame))
    ndim = property(lambda self: len(self.widths))
    ncon = property(lambda self: len(self.smoother.x.continuous))
    nuno = property(lambda self: len(self.smoother.x.unordered))
    nord = property(lambda self: len(self.smoother.x.ordered))
    xnames = property(lambda self: [self.frame.terms.plain_name(label) for label in self.frame.terms.labels])
    ynames = property(lambda self: self.frame.terms.plain_name(self.frame.terms.response))
    formula = property(lambda self: self.frame.terms.formula if self.has_formula else None)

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
        lines = [
            f"Regression Type: {ESTIMATORS[self.regtype]}",
            f"Bandwidth Selection Method: {_CRITERIA[self.method] if self.history else 'Manual'}",
            *[f"Formula: {self.formula}"] * self.has_formula,
            "Bandwidth Type: Fixed",
        ]
        if self.history:
            lines.append(f"Objective Function Value: {format_number(self.fval)} (achieved on multistart {self.ifval})")
        return "\n" + "\n".join(lines) + "\n"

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


@generics.summary.register(Bandwidths)
def _summary(bws: Bandwidths) -> BandwidthSummary:
    return BandwidthSummary(bws=bws)


def _given_widths(bws: Any, smoother: Smoother) -> Floats:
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
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: Any = None,
    *,
    xdat: Any = None,
    ydat: Any = None,
    bws: Any = None,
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

    `regtype` is "lc" (local constant, the default) or "ll" (local linear), and `bwmethod` "cv.ls" (the default)
    or "cv.aic". `ckertype` is "gaussian", "epanechnikov" or "uniform". The search starts `nmulti` times, first
    from `bws` if that is given; with `bandwidth_compute=False`, `bws` is taken as it is.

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
    return Bandwidths(
        frame=frame,
        has_formula=earlier.has_formula if earlier and frame is earlier.frame else formula is not None,
        smoother=smoother,
        response=response,
        widths=widths,
        search=search,
        history=history,
    )


def bandwidths_for(call: Call, first: Any, data: Any, bws: Any, options: dict[str, Any]) -> Bandwidths:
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
    return npregbw.__wrapped__(call, formula, data, bws=bws, **options)  # type: ignore[attr-defined]
