"""Saving a file in another format, and drawing its pages as pictures."""
