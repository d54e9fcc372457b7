"""The work of the steps on a Word file."""
