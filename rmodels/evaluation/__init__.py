"""R expressions evaluated: where their names are found, and which functions they may call."""
