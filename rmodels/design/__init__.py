"""From a formula and data to numbers: terms, the model frame, contrasts, bases and the design matrix."""
