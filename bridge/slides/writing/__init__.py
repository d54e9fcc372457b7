"""New slides, from Markdown, on the layouts of a deck. Start at `from_markdown`."""
