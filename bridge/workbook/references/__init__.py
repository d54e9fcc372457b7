"""Everything in a workbook that holds a reference, and how each follows when cells or sheets get other addresses."""
