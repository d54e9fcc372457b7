"""Changing the cells of a workbook, and nothing else in it."""
