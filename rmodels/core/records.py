"""Frozen records, declared by subclassing."""

import inspect
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, NoReturn, Self, TypeVar, dataclass_transform, get_origin

from rmodels.errors import FieldError

R = TypeVar("R", bound="Record")


@dataclass_transform(kw_only_default=True, frozen_default=True, eq_default=False)
class Record:
    """A subclass declares its fields as a dataclass does, and takes them by keyword.

    `dataclasses` would compile a constructor for each of some hundreds of classes at every start.
    """

    _fields: ClassVar[tuple[str, ...]] = ()
    _field_defaults: ClassVar[Mapping[str, object]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        inherited = (name for base in reversed(cls.__mro__[1:]) for name in vars(base).get("_fields", ()))
        own = (name for name, kind in inspect.get_annotations(cls).items() if ClassVar not in (kind, get_origin(kind)))
        cls._fields = tuple(dict.fromkeys((*inherited, *own)))
        cls._field_defaults = {name: getattr(cls, name) for name in cls._fields if hasattr(cls, name)}

    def __init__(self, **fields: object) -> None:
        own = self.__dict__
        own.update(self._field_defaults, **fields)
        if len(own) != len(self._fields):
            raise TypeError(f"{type(self).__name__} has missing or unknown fields: {sorted(own.keys() ^ self._fields)}")

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed, and nothing cached."""
        return self.recast(type(self), **changes)

    def recast(self, kind: type[R], **changes: object) -> R:
        """A record of another class, with the fields that the two share."""
        own = vars(self)
        return kind(**{name: own[name] for name in kind._fields if name in own} | changes)

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it cannot change

    if not TYPE_CHECKING:  # so that mypy still finds assignments

        def __setattr__(self, name: str, value: object = None) -> NoReturn:
            raise FieldError(f"cannot set '{name}': results are frozen")

        __delattr__ = __setattr__
