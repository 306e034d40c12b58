"""R's rules for digits, tables and wrapping, and the objects that print by them."""
