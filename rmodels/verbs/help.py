"""A verb takes the arguments of its first argument's method, so its help gathers those of all the methods."""

import inspect
import textwrap
from collections.abc import Callable, Iterator


def add_methods_to_help(public: list[Callable[..., object]]) -> None:
    methods: dict[str, dict[Callable[..., object], list[str]]] = {}
    for kind in (each for each in public if isinstance(each, type)):
        for name, method in _methods_of(kind):
            methods.setdefault(name.removeprefix("get_"), {}).setdefault(method, []).append(kind.__name__)
    for verb in {each for each in public if hasattr(each, "is_verb")}:
        sections = [inspect.cleandoc(verb.__doc__ or "")]
        for method, owners in methods.get(verb.__name__, {}).items():
            if arguments := (method.__doc__ or "").partition("Args:\n")[2].partition("\n\n")[0]:
                sections.append(f"For {', '.join(owners)}:\n{textwrap.indent(textwrap.dedent(arguments), '    ')}")
        verb.__doc__ = "\n\n".join(section.rstrip() for section in sections)


def _methods_of(kind: type) -> Iterator[tuple[str, Callable[..., object]]]:
    members = {name: member for base in reversed(kind.__mro__) for name, member in vars(base).items()}
    return ((name, member) for name, member in members.items() if getattr(member, "is_public", False))
