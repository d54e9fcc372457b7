"""HTML and MHT."""
