"""Timings beside R and statsmodels. They are measurements, not tests."""
