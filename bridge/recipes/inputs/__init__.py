"""What a recipe asks of the files that it is given: their tables, columns, rows, dates and labels."""
