"""What builds the manual from docs/ and the docstrings. mkdocs.yml names these modules."""
