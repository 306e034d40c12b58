"""`boot_ci`, and how its intervals print."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from rmodels.core.arguments import choose, chosen_positions
from rmodels.core.boundary import has_effects, records_call
from rmodels.core.types import Selection, VectorLike
from rmodels.distributions.parameters import as_numbers
from rmodels.errors import ArgumentError, DataError, warn
from rmodels.language.call import Call
from rmodels.numerics import Floats
from rmodels.printing.containers import Array, Matrix, NamedVector
from rmodels.printing.numbers import format_number, format_numbers, round_decimals
from rmodels.printing.result import Result
from rmodels.printing.tables import Cells
from rmodels.printing.text import say
from rmodels.resampling import limits
from rmodels.resampling.result import Bootstrap, checked_levels
from rmodels.resampling.statistic import numbers_in

Transform = Callable[[Floats], VectorLike]

_TYPES = ("norm", "basic", "stud", "perc", "bca")
_TITLES = {"normal": "Normal", "basic": "Basic", "student": "Studentized", "percent": "Percentile", "bca": "BCa"}
_INDENTS = {"normal": 6, "basic": 6, "student": 4, "percent": 5, "bca": 7}
_FEW_BEYOND = 10  # a limit with no more replicates beyond it than this is called unstable


class BootstrapIntervals(Result):
    """The result of `boot_ci`. Each kind of interval is a matrix, with a row for each level.

    The first column is the level, and the last two are the limits. Any between are the ranks of the replicates used.
    """

    call: Call
    R: int
    original: float
    name: str | None
    levels: Floats
    found: dict[str, Floats]
    scales: str

    r_fields = ("R", "t0", "call", *_TITLES)

    @property
    def t0(self) -> float | NamedVector:
        return self.original if self.name is None else NamedVector([self.original], [self.name])

    def _matrix(self, kind: str) -> Matrix | None:
        if kind not in self.found:
            return None
        values = np.column_stack([self.levels, self.found[kind]])
        matrix = Matrix(values, columns=["conf", *[""] * (values.shape[1] - 1)])
        is_named = kind == "normal" and self.name is not None and len(values) == 1
        return matrix.set_axis([self.name]) if is_named else matrix.without_row_names()

    @property
    def normal(self) -> Matrix | None:
        return self._matrix("normal")

    @property
    def basic(self) -> Matrix | None:
        return self._matrix("basic")

    @property
    def student(self) -> Matrix | None:
        return self._matrix("student")

    @property
    def percent(self) -> Matrix | None:
        return self._matrix("percent")

    @property
    def bca(self) -> Matrix | None:
        return self._matrix("bca")

    def _rounded(self) -> np.ndarray:
        """For each level, that level and each kind's limits, with the decimals that give the original four digits."""
        size = abs(self.original)
        decimals = min(max(4 - math.ceil(math.log10(size)), 0), 4) if 0 < size < math.inf else 4
        table = np.column_stack([100 * self.levels, *(each[:, -2:] for each in self.found.values())])
        return np.reshape(format_numbers(round_decimals(each, decimals) for each in table.ravel()), table.shape)

    def cells(self, digits: int | None = None) -> Cells:
        levels, *limits = np.char.strip(self._rounded()).T
        columns = [[f"({low}, {high})" for low, high in zip(*pair)] for pair in zip(limits[::2], limits[1::2])]
        return Cells([f"{float(level):g}%" for level in levels], [_TITLES[kind] for kind in self.found], columns)

    def _tables(self) -> str:
        kinds, count, cells = list(self.found), len(self.levels), self._rounded()
        cells = np.char.rjust(cells, max(map(len, cells.ravel())))
        first = len(kinds) if len(kinds) <= 3 else len(kinds) - 2
        panels = []
        for places in filter(None, (range(first), range(first, len(kinds)))):
            heading = "".join((" " * _INDENTS[kinds[at]] + _TITLES[kinds[at]]).ljust(20) for at in places)
            rows = [
                f"{format_number(100 * self.levels[row])}%  "
                + "".join(f" ({cells[row, 2 * at + 1]}, {cells[row, 2 * at + 2]} )  " for at in places)
                for row in range(count)
            ]
            panels.append(f"Level{heading}\n" + " \n".join(rows) + "\n")
        return "\n".join(panels)

    def _cautions(self) -> str:
        text = ""
        for kind, rows in self.found.items():
            if kind != "normal":
                nearest, title = min(rows[:, :2].min(), self.R + 1 - rows[:, :2].max()), _TITLES[kind]
                if nearest <= 1:
                    text += f"Warning : {title} Intervals used Extreme Quantiles\n"
                if nearest <= _FEW_BEYOND:
                    text += f"Some {title if kind == 'bca' else title.lower()} intervals may be unstable\n"
        return text

    def r_text(self, digits: int | None = None) -> str:
        return (
            f"BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS\nBased on {self.R} bootstrap replicates\n\n"
            f"CALL : \n{self.call}\n\nIntervals : \n{self._tables()}{self.scales}\n{self._cautions()}"
        )


def _sized(given: VectorLike | None, name: str, size: int) -> Floats | None:
    if given is None:
        return None
    values = as_numbers(given, name).ravel()
    if len(values) != size:
        raise ArgumentError(f"'{name}' must be of length {size}, not {len(values)}")
    return values


def _through(function: Transform | None, values: Floats) -> Floats:
    return values if function is None else numbers_in(function(values.ravel().view(Array))).reshape(values.shape)


@has_effects
@records_call
def boot_ci(
    call: Call,
    /,
    boot_out: Bootstrap,
    conf: VectorLike = 0.95,
    type: str | Sequence[str] = "all",
    index: Selection | None = None,
    var_t0: float | None = None,
    var_t: VectorLike | None = None,
    t0: float | None = None,
    t: VectorLike | None = None,
    L: VectorLike | None = None,
    h: Transform | None = None,
    hdot: Transform | None = None,
    hinv: Transform | None = None,
    **further: object,
) -> BootstrapIntervals | None:
    """Confidence intervals from a bootstrap (boot's `boot.ci`). If all replicates are equal, it says so and gives None.

    Args:
        boot_out: The result of `boot` or `Boot`.
        conf: One confidence level, or several.
        type: It is "all", or any of "norm", "basic", "stud", "perc" and "bca".
        index: The number, from 1, of the statistic, and then that of its variance. The default is the first two.
        var_t0: The variance of the statistic on the data, for normal and studentized intervals.
        var_t: Its variance in each resample, for studentized intervals.
        t0: A value to use in place of the statistic on the data.
        t: Its replicates.
        L: The empirical influence of each row, for BCa intervals. By default it is estimated.
        h: The intervals are worked out on the scale of this function.
        hdot: The derivative of `h`.
        hinv: The inverse of `h`, which takes the limits back to the original scale.
        **further: R needs the statistic's further arguments again. They are accepted, and those of `boot` are used.

    >>> set_seed(1)
    >>> b = boot(data("cars")["dist"], lambda x, i: mean(x[i]), R=999)
    >>> boot_ci(b, type="perc").percent
         conf
    [1,] 0.95 25 975 36.28 50.06
    """
    if not isinstance(boot_out, Bootstrap):
        raise ArgumentError("'boot_out' must be the result of boot() or Boot()")
    if unknown := further.keys() - (boot_out.source.further if boot_out.source else {}).keys():
        raise ArgumentError(f"unused argument '{min(unknown)}' in boot_ci()")
    if (t is None) != (t0 is None):
        raise ArgumentError("'t' and 't0' must be supplied together")
    levels = checked_levels(conf, "conf")
    asked = {choose(each, (*_TYPES, "all"), "type") for each in np.atleast_1d(type).tolist()}
    wanted = set(_TYPES) if "all" in asked else asked
    column, *others = chosen_positions(boot_out.labels, index, "index")[:2]
    own, variances = _sized(t, "t", boot_out.R), _sized(var_t, "var_t", boot_out.R)
    original = np.array([boot_out.original[column] if t0 is None else t0], float)
    values, variance = boot_out.replicates[:, column] if own is None else own, var_t0
    if others and own is None:
        variance = boot_out.original[others[0]] if variance is None else variance
        variances = boot_out.replicates[:, others[0]] if variances is None else variances
    is_finite = np.isfinite(values)
    if not len(values := values[is_finite]):
        raise DataError("all replicates of the statistic are missing or infinite")
    if np.abs(values - values.mean()).max() <= min(1e-8, abs(values.mean()) / 1e6):
        mean = format_number(values.mean(), 15)
        say(f'[1] "All values of t are equal to  {mean} \\n Cannot calculate confidence intervals"\n')
        return None

    slope, slopes = (1.0, 1.0) if hdot is None else (_through(hdot, original)[0], _through(hdot, values))
    centre, values = _through(h, original)[0], _through(h, values)
    found = {}
    if "norm" in wanted:
        found["normal"] = limits.normal_limits(centre, values, levels, None if var_t0 is None else var_t0 * slope**2)
    if "basic" in wanted:
        found["basic"] = limits.basic_limits(centre, values, levels)
    if "stud" in wanted and variance is not None and variances is not None:
        scaled = variances[is_finite] * slopes**2
        found["student"] = limits.studentized_limits(centre, values, levels, variance * slope**2, scaled)
    elif wanted == {"stud"}:
        raise ArgumentError("bootstrap variances needed for studentized intervals: give 'index' two numbers")
    elif "stud" in wanted:
        warn("bootstrap variances needed for studentized intervals")
    if "perc" in wanted:
        found["percent"] = limits.percentile_limits(values, levels)
    if "bca" in wanted:
        influence = _sized(L, "L", len(boot_out.stratum_codes))
        influence = boot_out.influence(column, own) if influence is None else influence
        found["bca"] = limits.adjusted_limits(centre, values, levels, influence * slope)
    for rows in found.values():
        rows[:, -2:] = _through(hinv, rows[:, -2:])

    scales = f"Calculations and Intervals on {'Original' if h is None else ' Transformed'} Scale"
    return BootstrapIntervals(
        call=call,
        R=len(values),
        original=float(_through(hinv, np.array([centre]))[0]),
        name=boot_out.names[column] if boot_out.names and own is None else None,
        levels=levels,
        found=found,
        scales=scales if hinv is None else "Calculations on Transformed Scale;  Intervals on Original Scale",
    )
