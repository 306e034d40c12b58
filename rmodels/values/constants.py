"""R's constants of text, and those of the machine."""

import string
import sys

from rmodels.values.coercion import LARGEST_INTEGER
from rmodels.values.rvector import character, integer, r_list

_MONTHS = (
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November",
    "December",
)  # fmt: skip
_MACHINE = {
    "double.eps": sys.float_info.epsilon,
    "double.neg.eps": sys.float_info.epsilon / 2,
    "double.xmin": sys.float_info.min,
    "double.xmax": sys.float_info.max,
    "double.digits": integer(sys.float_info.mant_dig),
    "integer.max": integer(LARGEST_INTEGER),
}
CONSTANTS = {
    "letters": character(list(string.ascii_lowercase)),
    "LETTERS": character(list(string.ascii_uppercase)),
    "month_name": character(_MONTHS),
    "month_abb": character(month[:3] for month in _MONTHS),
    "Machine": r_list(_MACHINE.values(), names=_MACHINE),
}
