"""New figures for a chart that is already on a slide. Start at `update`."""
