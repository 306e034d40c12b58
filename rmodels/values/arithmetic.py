"""R's arithmetic."""
