"""R's display."""
