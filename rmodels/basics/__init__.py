"""The lines around a model in a script: factors, data, distributions, descriptions and tests."""
