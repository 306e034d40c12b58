"""R scripts to Python."""
