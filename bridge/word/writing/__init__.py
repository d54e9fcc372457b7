"""New Word documents, from Markdown."""
