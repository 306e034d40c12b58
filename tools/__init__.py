"""Tools that compare rmodels with real R. The product never needs them."""
