"""The cells, styles and sheets of an .xlsx: reading them, changing them and saving."""
