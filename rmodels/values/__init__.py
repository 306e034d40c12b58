"""R's values and its functions on them, and users' columns as a model frame holds them."""

from rmodels.values import rvector as rvector  # first, because it and the modules of its operators need each other
