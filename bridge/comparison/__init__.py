"""What differs between two tables: their rows by key, or their sheets cell by cell."""
