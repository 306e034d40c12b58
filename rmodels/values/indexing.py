"""R's indexing."""
