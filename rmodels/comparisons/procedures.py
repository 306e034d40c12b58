"""The ways to test `glht`'s hypotheses, from Hothorn, Bretz and Westfall (2008) and Westfall (1997)."""

from collections.abc import Iterator

import numpy as np

from rmodels.comparisons.maximum import LargestStatistic, unit_rows, upper_tail
from rmodels.core.arguments import choose
from rmodels.core.boundary import public
from rmodels.core.limits import check_size
from rmodels.core.records import Record
from rmodels.hypothesis.adjustment import METHODS, adjusted_p_values
from rmodels.numerics import Floats

_STEPWISE = ("free", "Shaffer", "Westfall")
_MOST_CONSTRAINED, _MOST_FREE = 21, 200


class Procedure(Record):
    type: str

    def p_values(self, t: Floats, root: Floats, df: float, sides: int) -> Floats:
        """For statistics of which large ones are significant."""
        raw = sides * upper_tail(t, df)
        if self.type == "single-step":
            return LargestStatistic(root, df, sides).upper_tail(t)
        if self.type not in _STEPWISE:
            return raw if self.type == "univariate" else adjusted_p_values(raw, self.type)
        most = _MOST_FREE if self.type == "free" else _MOST_CONSTRAINED
        check_size(f'the number of hypotheses for "{self.type}"', len(t), most, 'use "single-step" or "holm"')
        order = np.argsort(-t, kind="stable")
        found, rows = np.empty(len(t)), unit_rows(root)[order]
        for step, at in enumerate(order):
            sets = [list(range(step, len(t)))] if self.type == "free" else list(_possibly_true(rows, step))
            if self.type == "Shaffer":
                found[step] = raw[at] * max(map(len, sets), default=1)
            else:
                tails = (LargestStatistic(rows[each], df, sides).upper_tail(t[[at]]).item() for each in sets)
                found[step] = max(tails, default=raw[at])
        return np.maximum.accumulate(found).clip(max=1)[np.argsort(order)]


def _possibly_true(rows: Floats, step: int) -> Iterator[list[int]]:
    """The largest sets of hypotheses that can hold with the one at `step`, while all those before it are false."""
    seen = set()

    def grown(rest: Floats, added: int) -> list[list[int]] | None:
        """`rest` is what the set so far leaves of each row. None means that a false hypothesis would follow."""
        direction = rest[added] / np.linalg.norm(rest[added])
        rest = rest - np.outer(rest @ direction, direction)
        implied = np.flatnonzero(np.linalg.norm(rest, axis=1) < 1e-7).tolist()
        if implied[0] < step:
            return None
        if tuple(implied) in seen:
            return []
        seen.add(tuple(implied))
        larger = [grown(rest, other) for other in range(step, len(rows)) if other not in implied]
        return [implied] if all(each is None for each in larger) else [one for each in larger for one in each or ()]

    yield from grown(rows, step) or ()


@public
def adjusted(type: str = "single-step") -> Procedure:
    """Tests that allow for their number, for the `summary` of a `glht` (multcomp's `adjusted`).

    Args:
        type: "single-step", its step-down forms "free" and "Westfall", "Shaffer", or a method of `p_adjust`.

    >>> summary(glht(lm("dist ~ speed", data=data("cars"))), test=adjusted("holm")).test.type
    'holm'
    """
    return Procedure(type=choose(type, ("single-step", *_STEPWISE, *METHODS), "type"))


@public
def univariate() -> Procedure:
    """Tests that are not adjusted, for the `summary` of a `glht` (multcomp's `univariate`).

    >>> summary(glht(lm("dist ~ speed", data=data("cars"))), test=univariate()).test.pvalues.iloc[0].item()
    0.012318...
    """
    return Procedure(type="univariate")


@public
def Ftest() -> Procedure:
    """One F test of all the hypotheses, for the `summary` of a `glht` (multcomp's `Ftest`).

    >>> summary(glht(lm("dist ~ speed", data=data("cars")), "speed = 0"), test=Ftest()).test.fstat
    89.567...
    """
    return Procedure(type="F")


@public
def Chisqtest() -> Procedure:
    """One Wald test of all the hypotheses, for the `summary` of a `glht` (multcomp's `Chisqtest`).

    >>> summary(glht(lm("dist ~ speed", data=data("cars")), "speed = 0"), test=Chisqtest()).test.SSH
    89.567...
    """
    return Procedure(type="Chisq")


@public
def adjusted_calpha() -> Procedure:
    """Intervals that hold all at once, for the `confint` of a `glht` (multcomp's `adjusted_calpha`).

    >>> confint(glht(lm("dist ~ speed", data=data("cars")), "speed = 0"), calpha=adjusted_calpha()).calpha
    2.01063...
    """
    return Procedure(type="single-step")


@public
def univariate_calpha() -> Procedure:
    """Intervals that hold one at a time, for the `confint` of a `glht` (multcomp's `univariate_calpha`).

    >>> confint(glht(lm("dist ~ speed", data=data("cars"))), calpha=univariate_calpha()).calpha
    2.01063...
    """
    return Procedure(type="univariate")
