"""Word files with placeholders, and the filled copies that are made of them."""
