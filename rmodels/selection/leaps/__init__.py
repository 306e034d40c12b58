"""Best subsets of columns, as in R's leaps package."""
