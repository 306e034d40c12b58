"""From a formula and data to a design matrix: terms, the frame, contrasts and bases."""

from rmodels.formulas import functions  # noqa: F401 (it adds the bases to what R text may call)
