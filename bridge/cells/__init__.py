"""What a cell is in any file: its place, its value, and how that is typed and shown."""
