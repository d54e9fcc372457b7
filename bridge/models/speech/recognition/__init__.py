"""From samples to words. It is imported in the worker process alone."""
