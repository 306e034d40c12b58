"""The version, which the build reads too."""

__version__ = "0.2.0.dev0"


def other_version(made_by: str) -> str:
    return (
        f"this pickle was made by rmodels {made_by}, and this is {__version__}: a pickle opens only in the version "
        f"that made it, so fit the model again, or install rmodels {made_by}"
    )
