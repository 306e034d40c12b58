"""Smooth terms as written: what `s()`, `te()` and `ti()` ask for, and the formula that is left without them."""

from typing import NamedTuple, TypeVar

import numpy as np

from rmodels.errors import FormulaError, suggestion, warn
from rmodels.evaluation.environment import Environment
from rmodels.evaluation.evaluate import evaluate
from rmodels.formulas.specials import split_specials
from rmodels.formulas.terms import Terms
from rmodels.language.deparser import deparse
from rmodels.language.nodes import Apply, Constant, Name, Node
from rmodels.values.factors import texts
from rmodels.values.kinds import Factor, numbers

T = TypeVar("T")

BASES = ("tp", "ts", "cr", "cs", "cc", "ps", "re")
_ONE_VARIABLE_BASES = ("cr", "cs", "cc", "ps")
_SHARED_OPTIONS = ("k", "fx", "bs", "m", "by", "sp")
_OPTIONS = {"s": _SHARED_OPTIONS, "te": (*_SHARED_OPTIONS, "d", "np"), "ti": (*_SHARED_OPTIONS, "d", "np", "mc")}


class SmoothCall(NamedTuple):
    """A smooth term, with its options not yet evaluated. Variables are known by their labels in the frame."""

    function: str
    variables: tuple[str, ...]
    by: str | None
    options: dict[str, Node]

    @property
    def label(self) -> str:
        return f"{self.function}({','.join(self.variables)})"


class Margin(NamedTuple):
    """One basis: the whole of `s()`, or one factor of a tensor product. None asks for the default."""

    variables: tuple[str, ...]
    basis: str
    size: int | None
    orders: tuple[int | None, int | None]
    """`m`, where a single number stands for both."""
    fixed: bool
    centred: bool = False

    @property
    def omits_polynomials(self) -> bool:
        """`m = c(2, 0)` asks for a thin plate spline without the functions that its penalty leaves free."""
        return self.basis in ("tp", "ts") and bool(self.orders[0]) and self.orders[1] == 0


class Specification(NamedTuple):
    call: SmoothCall
    margins: list[Margin]
    smoothing: list[float] | None
    by_values: bool
    """Whether a tensor product's coefficients are the function's values on a grid (`np`)."""


def split_terms(terms: Terms) -> tuple[Terms, tuple[SmoothCall, ...]]:
    """The parametric terms, with the variables of the smooths among their variables, and the smooths."""
    return split_specials(terms, _read_smooth, "a smooth", "write s(x, by = f), or te(x, z)")


def _read_smooth(node: Node) -> tuple[SmoothCall, list[Node]] | None:
    """A smooth taken apart, and the expressions for which it needs a column of the frame."""
    if not isinstance(node, Apply):
        return None
    function = node.function.removeprefix("mgcv::")
    if function == "t2":
        raise FormulaError(f"{deparse(node)} is not covered: use te() or ti()")
    if function not in _OPTIONS:
        return None
    variables, options = [], {}
    for name, argument in node.arguments:
        if name is None and isinstance(argument, Constant):
            raise FormulaError(f"{deparse(argument)} is not a variable, in {deparse(node)}: for a size, write k =")
        if name is None:
            variables.append(argument)
        elif name not in _OPTIONS[function]:
            hint = "; the size of a basis is k" if name == "df" else suggestion(name, _OPTIONS[function])
            raise FormulaError(f"unused argument '{name}' in {deparse(node)}{hint}")
        elif argument not in (Constant(None), Name("NA")):
            options[name] = argument
    labels = tuple(map(deparse, variables))
    if not labels or "." in labels:
        raise FormulaError(f"{deparse(node)} must name the variables to smooth")
    if len(set(labels)) < len(labels):
        raise FormulaError(f"Repeated variables as arguments of a smooth are not permitted: {deparse(node)}")
    if by := options.pop("by", None):
        return SmoothCall(function, labels, deparse(by), options), [*variables, by]
    return SmoothCall(function, labels, None, options), variables


def specify(call: SmoothCall, environment: Environment) -> Specification:
    """Evaluate a smooth's options. As in R, they are the caller's variables and never columns of the data."""
    outside = environment.with_table(None)
    options = _Options(call, outside)
    margins = [_single_margin(options)] if call.function == "s" else _tensor_margins(options)
    smoothing = options.numbers("sp", np.nan) if "sp" in call.options else None
    specification = Specification(call, margins, smoothing, bool(options.numbers("np", 1)[0]))
    environment.take_over(outside)
    return specification


class _Options:
    def __init__(self, call: SmoothCall, environment: Environment) -> None:
        self.call, self.environment = call, environment

    def numbers(self, name: str, default: float) -> list[float]:
        node = self.call.options.get(name)
        if node is None:
            return [default]
        values = numbers(evaluate(node, self.environment), f"'{name}' in {self.call.label}").ravel()
        if not len(values) or np.isinf(values).any():
            raise FormulaError(f"'{name}' in {self.call.label} must be one or more finite numbers")
        return values.tolist()

    def counts(self, name: str) -> list[int | None]:
        """Whole numbers, with None for NA or a negative one."""
        values = self.numbers(name, np.nan)
        if any(value > 0 and value % 1 for value in values):
            warn(f"argument {name} of {self.call.function}() should be integer and has been rounded")
        return [round(value) if value >= 0 else None for value in values]

    def orders(self, count: int) -> list[tuple[int | None, int | None]]:
        """`m` for each of `count` margins, which a list gives one by one."""
        node = self.call.options.get("m")
        if isinstance(node, Apply) and node.function == "list":
            parts = (self.call._replace(options={"m": each}) for _, each in node.arguments)
            given = [_Options(part, self.environment).counts("m") for part in parts]
        else:
            given = [self.counts("m")] if self.call.function == "s" else [[each] for each in self.counts("m")]
        return [(each[0], each[-1]) for each in self.per_margin("m", given, count)]

    def bases(self, default: str) -> list[str]:
        node = self.call.options.get("bs")
        if node is None:
            return [default]
        if isinstance(node, Name) and node.name in BASES:
            try:
                self.environment.variable(node.name)
            except FormulaError:
                raise FormulaError(f"object '{node.name}' not found; write bs = \"{node.name}\", in quotes") from None
        value = evaluate(node, self.environment)
        names = texts(value) if isinstance(value, Factor) else []
        if not names or not set(names) <= set(BASES):
            raise FormulaError(f"bs = {deparse(node)} in {self.call.label} should be one of {', '.join(BASES)}")
        return names

    def per_margin(self, name: str, values: list[T], count: int) -> list[T]:
        if len(values) not in (1, count):
            wanted = "one value" if count == 1 else f"one value or {count}"
            raise FormulaError(f"'{name}' in {self.call.label} needs {wanted}, not {len(values)}")
        return values * (count // len(values))


def _single_margin(options: _Options) -> Margin:
    call = options.call
    (basis,) = options.per_margin("bs", options.bases("tp"), 1)
    if basis in _ONE_VARIABLE_BASES and len(call.variables) > 1:
        raise FormulaError(f'Basis only handles 1D smooths: for {call.label} with bs = "{basis}", use te()')
    (size,) = options.per_margin("k", options.counts("k"), 1)
    return Margin(call.variables, basis, size, options.orders(1)[0], bool(options.numbers("fx", 0)[0]))


def _tensor_margins(options: _Options) -> list[Margin]:
    call = options.call
    widths = [each or 0 for each in options.counts("d")] if "d" in call.options else [1] * len(call.variables)
    if sum(widths) != len(call.variables) or not all(widths):
        raise FormulaError(f"'d' in {call.label} must be positive numbers that add up to {len(call.variables)}")
    count = len(widths)
    bases = options.per_margin("bs", options.bases("cr"), count)
    sizes = options.per_margin("k", options.counts("k"), count)
    fixings = options.per_margin("fx", options.numbers("fx", 0), count)
    centrings = options.per_margin("mc", options.numbers("mc", call.function == "ti"), count)
    margins, start = [], 0
    settings = zip(widths, options.orders(count), bases, sizes, fixings, centrings)
    for width, orders, basis, size, fixed, centred in settings:
        if size is not None and size < 3:
            warn(f"one or more supplied k too small - reset to default, in {call.label}")
            size = None
        if width > 1 and basis in _ONE_VARIABLE_BASES:
            basis = "tp"
        variables = call.variables[start : start + width]
        margins.append(Margin(variables, basis, size or 5**width, orders, bool(fixed), bool(centred)))
        start += width
    return margins
