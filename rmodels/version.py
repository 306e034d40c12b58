"""The version, which the build reads too."""

__version__ = "0.2.0"


def other_version(made_by: str) -> str:
    return (
        f"this pickle was made by rmodels {made_by}, and this is {__version__}: a pickle opens only in the version "
        f"that made it, so fit the model again, or install rmodels {made_by}"
    )


class FirstRelease:
    """The last of Python's module finders. A pickle from 0.1.0 has no version, but names modules that have moved."""

    _MODULES = (
        "basics", "design", "syntax", "deferred", "models.additive", "models.base", "models.fitlm",
        "models.generalized", "models.likelihood", "models.linear", "models.nonlinear", "models.penalized",
        "models.variance",
    )  # fmt: skip

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name.startswith("rmodels.") and name.removeprefix("rmodels.") in self._MODULES:
            raise ModuleNotFoundError(f"No module named '{name}': perhaps {other_version('0.1.0')}", name=name)
