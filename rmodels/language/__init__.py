"""R expressions in and out: the parser, the deparser, and all looking at the caller."""
