"""All of rmodels giving R's values, and R's base functions."""
