"""Any file as passages: reading, search, comparison and extraction."""
