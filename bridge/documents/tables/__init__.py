"""The tables in a document, as sheets."""
