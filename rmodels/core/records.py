"""Frozen dataclasses, declared by subclassing."""

import dataclasses
from typing import ClassVar, NoReturn, Self, TypeVar, dataclass_transform

from rmodels.errors import FieldError

R = TypeVar("R", bound="Record")


@dataclass_transform(kw_only_default=True, frozen_default=True, eq_default=False, field_specifiers=(dataclasses.field,))
class Record:
    """Each subclass is a frozen dataclass whose fields are given by keyword."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False, match_args=False)(cls)
        cls._fields = tuple(field.name for field in dataclasses.fields(cls))  # type: ignore[arg-type]
        cls.__setattr__ = _refuse_change  # type: ignore[method-assign,assignment]

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed, and nothing cached."""
        return self.recast(type(self), **changes)

    def recast(self, kind: type[R], **changes: object) -> R:
        """A record of another class, with the fields that the two share."""
        own = vars(self)
        return kind(**{name: own[name] for name in kind._fields if name in own} | changes)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it cannot change


def _refuse_change(record: Record, name: str, value: object) -> NoReturn:
    raise FieldError(f"cannot set '{name}': results are frozen")
