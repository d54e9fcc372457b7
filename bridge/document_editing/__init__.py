"""Changing a Word, PowerPoint or PDF file in place, by an ordered list of typed steps."""
