"""The base of every result: a frozen record with R's field names, whose repr is R's text."""

from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self, dataclass_transform

from rmodels import version
from rmodels.errors import ArgumentError, DataError, FieldError, suggestion
from rmodels.printing.export import Exported
from rmodels.printing.render import render
from rmodels.printing.tables import Cells
from rmodels.printing.text import encodable
from rmodels.syntax.spelling import python_name
from rmodels.version import other_version


def match_field(name: str, fields: Sequence[str], owner: str) -> str:
    """The field that `name` is or uniquely begins, in R's spelling or Python's."""
    if name.startswith("_"):
        raise FieldError(f"{owner} has no field '{name}'")
    wanted = python_name(name)
    begun = [field for field in fields if python_name(field).startswith(wanted)]
    if exact := [field for field in begun if python_name(field) == wanted]:
        return exact[0]
    if len(begun) == 1:
        return begun[0]
    hint = f"; it could be {' or '.join(begun)}" if begun else suggestion(name, fields)
    raise FieldError(f"{owner} has no field '{name}'{hint}")


class Printed:
    """Anything whose repr is R's text. `r_text(digits=None, ...)` gives that text, final newline included."""

    r_text: Callable[..., str]

    def __repr__(self) -> str:
        return encodable(render(self).removesuffix("\n"))

    def __str__(self) -> str:
        return repr(self)


@dataclass_transform(kw_only_default=True, frozen_default=True, eq_default=False)
class Record:
    """A frozen record whose annotations are its fields, given by keyword.

    mypy checks it as a dataclass. A real one compiles code for each class, which would slow the import.
    """

    def __init__(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def replace(self, **changes: Any) -> Self:
        """A copy with some fields changed, and nothing cached."""
        kind = type(self)
        kept = {k: v for k, v in vars(self).items() if not isinstance(getattr(kind, k, None), cached_property)}
        return kind(**(kept | changes))

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it cannot change

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> NoReturn:
            raise FieldError(f"cannot set '{name}': results are frozen")


class Result(Printed, Exported, Record):
    """A record that users see. A unique prefix of a field's name finds it, as with R's `$`."""

    r_fields: ClassVar[tuple[str, ...]] = ()
    """The fields that R's object has. Where it is left empty, all fields and properties count."""

    def cells(self, digits: int | None = None) -> Cells:
        """The result's main table, for export."""
        raise ArgumentError(f"this {type(self).__name__} has no table to export: try summary(), coef() or tidy() on it")

    def field_names(self) -> Sequence[str]:
        if self.r_fields:
            return self.r_fields
        kind = type(self)
        computed = (name for name in dir(kind) if isinstance(getattr(kind, name), property | cached_property))
        return [name for name in dict.fromkeys((*vars(self), *computed)) if not name.startswith("_")]

    def __getitem__(self, name: str) -> Any:
        return object.__getattribute__(self, match_field(str(name), self.field_names(), type(self).__name__))

    def __reduce__(self) -> tuple[Callable[..., "Result"], tuple[str, str, str], dict[str, object]]:
        return _unpickled, (version.__version__, type(self).__module__, type(self).__name__), vars(self)

    __iter__: ClassVar = None  # __getitem__ alone would make a result look like a sequence

    if not TYPE_CHECKING:  # so that mypy still finds misspelt fields
        __getattr__ = __getitem__


def _unpickled(made_by: str, module: str, name: str) -> Result:
    """An empty result for pickle to fill. Its class goes by name, since another version may not have it."""
    if made_by != version.__version__:
        raise DataError(other_version(made_by))
    return object.__new__(getattr(import_module(module), name))
