"""The power of a t test, from the noncentral t distribution, and whichever of its inputs gives a wanted power."""

import sys
from collections.abc import Callable

import numpy as np
from scipy import special

from rmodels.core.arguments import check_number, choose
from rmodels.core.boundary import public
from rmodels.core.types import VectorLike
from rmodels.describing.samples import sample
from rmodels.errors import ArgumentError, FitError
from rmodels.numerics import Floats
from rmodels.numerics.bracketed_root import bracketed_root
from rmodels.printing.containers import Array
from rmodels.printing.numbers import format_numbers, undefined
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells

_DESIGNS = {
    "two.sample": ("Two-sample", "n is number in *each* group"),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}


class PowerCalculation(Result):
    """The result of `power_t_test`."""

    n: float | Array
    delta: float | Array
    sd: float | Array
    sig_level: float | Array
    power: float | Array
    alternative: str
    note: str | None
    method: str

    def cells(self, digits: int | None = None) -> Cells:
        names = ("n", "delta", "sd", "sig.level", "power")
        shown = {name: ", ".join(map(str.strip, format_numbers(np.ravel(self[name]), digits))) for name in names}
        return Cells.of_row(shown | {"alternative": self.alternative})

    def r_text(self, digits: int | None = None) -> str:
        _, names, columns, _ = self.cells(digits)
        lines = "".join(f"{name:>15} = {text}\n" for name, (text,) in zip(names, columns))
        return f"\n     {self.method} \n\n{lines}\n" + (f"NOTE: {self.note}\n\n" if self.note else "")


def _beyond(critical: Floats, df: Floats, shift: Floats) -> Floats:
    """The upper tail of the noncentral t. scipy has no answer far out, where the tail is 0 or 1."""
    tail = special.nctdtr(df, -shift, -critical)
    return np.where(np.isnan(tail), np.heaviside(shift - critical, 0.5), tail)


def _root(excess: Callable[[float], float], unknown: str, low: float, high: float, tolerance: float) -> float:
    if unknown == "n" and excess(low) > 0:  # fewer than two would do
        low, high = 1.01, low
    while unknown == "n" and excess(high) < 0 and high < 1e15:
        high *= 10
    if not excess(low) * excess(high) <= 0:
        raise FitError(f"no value of '{unknown}' gives that power: check the sign of 'delta', and 'sig_level'")
    return bracketed_root(excess, low, high, tolerance)


@public
def power_t_test(
    n: VectorLike | None = None,
    delta: VectorLike | None = None,
    sd: VectorLike | None = 1,
    sig_level: VectorLike | None = 0.05,
    power: VectorLike | None = None,
    type: str = "two.sample",
    alternative: str = "two.sided",
    strict: bool = False,
    tol: float = sys.float_info.epsilon**0.25,
) -> PowerCalculation:
    """Find the one of `n`, `delta`, `sd`, `sig_level` and `power` that is None (R's `power.t.test`).

    Args:
        n: This is the size of each group.
        delta: This is the true difference of the means.
        sd: This is the standard deviation.
        sig_level: This is the chance of rejecting a true null hypothesis.
        power: This is the chance of rejecting it when the difference is `delta`.
        type: It is "two.sample", "one.sample" or "paired".
        alternative: It is "two.sided" or "one.sided".
        strict: True counts the rejections of a two-sided test in the wrong direction too.
        tol: This is the tolerance of the search.

    >>> rprint(power_t_test(delta=1, power=0.8).n)
    [1] 16.71477
    """
    given = {"n": n, "delta": delta, "sd": sd, "sig_level": sig_level, "power": power}
    known = {name: sample(value, name) for name, value in given.items() if value is not None}
    if len(known) != len(given) - 1:
        raise ArgumentError("exactly one of 'n', 'delta', 'sd', 'power', and 'sig_level' must be None")
    (unknown,) = given.keys() - known
    for name in known.keys() & {"sig_level", "power"}:
        if not ((known[name] >= 0) & (known[name] <= 1)).all():
            raise ArgumentError(f"'{name}' must be numeric in [0, 1]")
    type = choose(type, tuple(_DESIGNS), "type")
    alternative = choose(alternative, ("two.sided", "one.sided"), "alternative")
    groups, sides = 1 + (type == "two.sample"), 1 + (alternative == "two.sided")
    if sides == 2 and "delta" in known:
        known["delta"] = np.abs(known["delta"])

    def power_at(n: Floats, delta: Floats, sd: Floats, sig_level: Floats, **_: Floats) -> Floats:
        df, shift = groups * (n - 1), np.sqrt(n / groups) * delta / sd
        critical = -special.stdtrit(df, sig_level / sides)
        return _beyond(critical, df, shift) + (_beyond(critical, df, -shift) if strict and sides == 2 else 0)

    def excess(value: float) -> float:
        return (power_at(**known, **{unknown: np.array(value)}) - known["power"]).item()

    if unknown == "power":
        known["power"] = undefined(power_at(**known))
    elif any(len(values) != 1 for values in known.values()):
        raise ArgumentError(f"to find '{unknown}', give one value of each of the others")
    else:
        scale = known.get("sd", known.get("delta", np.ones(1))).item()
        ends = {"n": (2, 1e7), "sig_level": (1e-10, 1 - 1e-10)}.get(unknown, (1e-7 * scale, 1e7 * scale))
        known[unknown] = np.array([_root(excess, unknown, *ends, check_number(tol, "tol", above=0))])
    found = {name: values.item() if len(values) == 1 else values.copy().view(Array) for name, values in known.items()}
    design, note = _DESIGNS[type]
    return PowerCalculation(**found, alternative=alternative, note=note, method=f"{design} t test power calculation")
