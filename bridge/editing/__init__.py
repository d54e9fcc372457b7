"""Editing a workbook as an ordered list of steps, all or none of which take effect."""
