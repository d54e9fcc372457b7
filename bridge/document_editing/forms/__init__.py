"""Filling in a form, whatever its kind of file: which blank a label means, and what a value means there."""
