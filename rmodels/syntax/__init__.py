"""R expressions in and out: the parser, the deparser, and the caller's arguments in R's spelling."""
