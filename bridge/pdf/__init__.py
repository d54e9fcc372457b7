"""PDF files, which hold only characters and lines at positions. Paragraphs and tables are worked out from those."""
