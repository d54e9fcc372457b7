"""New cells take the look of the table that they are written beside or under."""
