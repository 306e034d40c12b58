"""Names that R text can use without backticks."""

import re
from collections.abc import Sequence

from rmodels.language.deparser import RESERVED
from rmodels.printing.render import made_unique

CONSTANT_NAMES = ("NA", "NaN", "Inf", "NA_integer_", "NA_real_", "NA_character_")


def syntactic_name(name: str) -> str:
    valid = re.sub(r"[^\w.]", ".", name if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X" + name)
    return valid + "." if valid in RESERVED or valid in CONSTANT_NAMES else valid


def syntactic_names(names: Sequence[str]) -> list[str]:
    """R's `make.names(unique = TRUE)`. A name that was valid already has the first claim."""
    valid = list(map(syntactic_name, names))
    order = sorted(range(len(names)), key=lambda at: valid[at] != names[at])
    return [name for _, name in sorted(zip(order, made_unique([valid[at] for at in order])))]
