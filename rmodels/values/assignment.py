"""R's assignment."""
