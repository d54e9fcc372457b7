"""Saving rows as a workbook or a CSV file."""
