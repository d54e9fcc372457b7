"""What changed between two documents, wherever their lines happen to break."""
