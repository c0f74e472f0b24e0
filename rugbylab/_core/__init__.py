"""What every method shares: checks, column names, resampling and parallel work."""
