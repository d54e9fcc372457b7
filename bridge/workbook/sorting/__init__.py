"""Putting the rows of a range in another order, with all that belongs to their cells."""
