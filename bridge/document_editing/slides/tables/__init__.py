"""New rows for a table that is already on a slide. Start at `update`."""
