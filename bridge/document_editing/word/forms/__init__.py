"""Filling in a Word form: finding its blanks, giving each its label, and writing in them."""
