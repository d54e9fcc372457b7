"""How much room text takes on a slide, and making it fit. Start at `fitting`."""
