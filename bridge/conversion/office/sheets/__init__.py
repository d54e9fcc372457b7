"""The print copy of a workbook."""
