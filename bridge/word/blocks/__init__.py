"""Whole paragraphs, tables and rows of a Word file: how they are arranged, and putting them in and taking them out."""
