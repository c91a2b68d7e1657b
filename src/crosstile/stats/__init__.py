"""Table to result, a file per method."""
