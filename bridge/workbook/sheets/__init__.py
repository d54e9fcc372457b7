"""Whole sheets: copying, renaming, moving, hiding and removing them."""
