"""A split whose parts look like the sheet that they come from."""
