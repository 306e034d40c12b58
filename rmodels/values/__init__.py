"""R's values, and its operators and functions on them."""
