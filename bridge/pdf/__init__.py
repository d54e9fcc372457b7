"""A PDF holds only letters and lines at positions. Paragraphs, columns and tables are worked out from those."""
