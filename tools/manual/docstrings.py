"""Show mkdocstrings the public names as `help` shows them.

The source alone would mislead it: decorators hide a first parameter, some functions are made by others, and a verb's
docstring gains its methods' arguments at import.
"""

import inspect
import re

import griffe

import rmodels

# A verb's help lists arguments that its signature does not name, and the help says in words what each one takes.
LENIENT = {"warn_unknown_params": False, "warn_missing_types": False}


class AsImported(griffe.Extension):
    def on_package(self, *, pkg, **_):
        for name in rmodels.__all__:
            value = getattr(rmodels, name)
            docstring = griffe.Docstring(as_markdown(value))
            docstring.parsed = docstring.parse("google", **LENIENT)
            if isinstance(value, type):  # users never construct a result, so it gets no signature
                pkg.set_member(name, griffe.Class(name, docstring=docstring))
            else:
                pkg.set_member(name, griffe.Function(name, parameters=parameters(value), docstring=docstring))


def parameters(function):
    def default(value):
        return None if value is inspect.Parameter.empty else getattr(value, "__name__", None) or repr(value)

    return griffe.Parameters(
        *(
            griffe.Parameter(
                each.name, kind=griffe.ParameterKind[each.kind.name.lower()], default=default(each.default)
            )
            for each in inspect.signature(function).parameters.values()
        )
    )


def as_markdown(value):
    text = inspect.getdoc(value)
    text = re.sub(r"^(For .*):$", r"Args: \1:", text, flags=re.MULTILINE)
    text = re.sub(r"^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", text, flags=re.MULTILINE)
    returned = None if isinstance(value, type) else inspect.signature(value).return_annotation
    name = getattr(returned, "__name__", returned)
    return f"{text}\n\nThe result's class is [`{name}`][rmodels.{name}]." if name in rmodels.__all__ else text
