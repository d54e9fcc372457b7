"""Files that need a password to open. The user types it, and it stays in memory, out of the model's reach."""
