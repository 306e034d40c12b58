"""The one result of every test, which prints as R's `htest`."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np

from rmodels.errors import FieldError
from rmodels.printing.containers import Array, NamedVector
from rmodels.printing.layout import named_vector_text
from rmodels.printing.numbers import format_number, format_numbers, format_p_value
from rmodels.printing.render import attributes_text
from rmodels.printing.result import Printed, Result
from rmodels.printing.settings import settings
from rmodels.printing.tables import Cells
from rmodels.printing.text import wrap

Named = Mapping[str, float]
_RELATIONS = {"less": "less than", "greater": "greater than", "two.sided": "not equal to"}


def _named_text(values: Named, digits: int | None) -> str:
    return named_vector_text(list(values), format_numbers(values.values(), digits))


class NamedNumber(Printed, float):
    """A float that prints under its name, as R's named vector of one element does."""

    name: str

    def __new__(cls, value: float, name: str = "") -> Self:
        number = super().__new__(cls, value)
        number.name = name
        return number

    def __getitem__(self, key: str | int) -> float:
        if key not in (self.name, 0):
            raise FieldError(f"no element {key!r}: the only one is '{self.name}'")
        return float(self)

    def __format__(self, specification: str) -> str:
        return format(float(self), specification)

    def r_text(self, digits: int | None = None) -> str:
        return _named_text({self.name: float(self)}, digits)


class ConfidenceInterval(Array):
    """Two limits, which print with their level."""

    conf_level: float | None = None

    def r_text(self, digits: int | None = None, quote: bool = True) -> str:
        level = {} if self.conf_level is None else {"conf.level": self.conf_level}
        return super().r_text(digits) + attributes_text(level, digits)


def _shown(values: Named) -> NamedNumber | NamedVector | None:
    if len(values) > 1:
        return NamedVector(values, dtype=float)
    return next((NamedNumber(value, name) for name, value in values.items()), None)


class HypothesisTest(Result):
    """The result of a test. Give the numbers as dicts under R's names; users get R's fields, such as `statistic`."""

    method: str
    data_name: str
    p_value: float
    statistics: Named
    parameters: Mapping[str, float] = {}
    estimates: Mapping[str, float] = {}
    null_values: Mapping[str, float] = {}
    alternative: str | None = None
    """With one null value, "two.sided", "less" or "greater". Otherwise any words."""
    limits: tuple[float, float] | None = None
    conf_level: float = 0.95

    def field_names(self) -> Sequence[str]:
        raw = ("statistics", "parameters", "estimates", "null_values", "limits", "conf_level")
        return [name for name in super().field_names() if name not in raw]

    @property
    def statistic(self) -> NamedNumber:
        ((name, value),) = self.statistics.items()
        return NamedNumber(value, name)

    @property
    def parameter(self) -> NamedNumber | NamedVector | None:
        return _shown(self.parameters)

    @property
    def estimate(self) -> NamedNumber | NamedVector | None:
        return _shown(self.estimates)

    @property
    def null_value(self) -> NamedNumber | NamedVector | None:
        return _shown(self.null_values)

    @property
    def conf_int(self) -> ConfidenceInterval | None:
        if self.limits is None:
            return None
        interval = np.array(self.limits, dtype=float).view(ConfidenceInterval)
        interval.conf_level = self.conf_level
        return interval

    def _findings(self, digits: int) -> list[tuple[str, str]]:
        """The statistics, the parameters and last the p-value, as names and texts."""
        pairs = [
            pair
            for group in (self.statistics, self.parameters)
            for pair in zip(group, format_numbers(map(float, group.values()), max(1, digits - 2)))
        ]
        return [*pairs, ("p-value", format_p_value(self.p_value, max(1, digits - 3)))]

    def cells(self, digits: int | None = None) -> Cells:
        digits = digits or settings["digits"]
        pairs = [*self._findings(digits), *zip(self.estimates, format_numbers(self.estimates.values(), digits))]
        if self.limits is not None:
            limits = ", ".join(map(str.strip, format_numbers(map(float, self.limits), digits)))
            pairs.append((f"{format_number(100 * self.conf_level)}% interval", f"[{limits}]"))
        return Cells([""], [name for name, _ in pairs], [[cell] for _, cell in pairs])

    def exported_notes(self) -> Sequence[str]:
        notes = [f"{' '.join(self.method.split())}; data: {self.data_name}"]
        if self.alternative is not None:
            notes.append(f"Alternative hypothesis: {self._alternative_text(self.alternative, 7).splitlines()[0]}")
        return notes

    def r_text(self, digits: int | None = None) -> str:
        digits = digits or settings["digits"]
        *pairs, (_, p_value) = self._findings(digits)
        findings = [f"{name} = {cell}" for name, cell in pairs]
        findings.append(f"p-value {p_value}" if p_value.startswith("<") else f"p-value = {p_value}")
        title = "".join(f"\t{line}\n" for paragraph in self.method.split("\n\n") for line in wrap(paragraph))
        text = f"\n{title}\ndata:  {self.data_name}\n" + "\n".join(wrap(", ".join(findings))) + "\n"
        if self.alternative is not None:
            text += f"alternative hypothesis: {self._alternative_text(self.alternative, digits)}"
        if self.limits is not None:
            limits = " ".join(format_numbers(map(float, self.limits), digits))
            text += f"{format_number(100 * self.conf_level)} percent confidence interval:\n {limits}\n"
        if self.estimates:
            text += "sample estimates:\n" + _named_text(self.estimates, digits)
        return text + "\n"

    def _alternative_text(self, alternative: str, digits: int) -> str:
        if len(self.null_values) == 1:
            ((name, value),) = self.null_values.items()
            return f"true {name} is {_RELATIONS[alternative]} {format_number(value)}\n"
        listed = f"null values:\n{_named_text(self.null_values, digits)}" if self.null_values else ""
        return f"{alternative}\n{listed}"
