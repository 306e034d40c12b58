"""One term at a time: `drop1`, `add1`, `step` and `stepAIC`."""
