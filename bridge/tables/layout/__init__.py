"""Where a table lies on its sheet: its header, its body, and the rows whose labels say that they are no records."""
