"""The steps that insert, delete, move and format paragraphs, rows, tables and pictures."""
