"""The print copy of a Word file."""
