"""A formula's text: its tokens, its references, and how those are rewritten."""
