"""What every part shares: records, limits, progress, and the matching and checking of arguments."""
