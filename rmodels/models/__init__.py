"""The models: thin front-ends, and their frozen results."""
