"""Inserting, deleting and moving rows, columns and cells."""
