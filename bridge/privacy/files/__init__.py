"""Learning from the workspace's tables and documents which columns and values are private."""
