"""Changing the rows of a Word table, and the totals and serial numbers that depend on them."""
