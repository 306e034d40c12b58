"""The searches and reports of R's olsrr package."""
