"""Changing PDFs and making new ones, on pypdf's objects."""
