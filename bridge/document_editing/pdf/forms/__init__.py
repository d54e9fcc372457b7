"""Filling in the fields of a PDF form."""
