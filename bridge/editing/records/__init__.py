"""Work on a table's records and on the contents of its cells."""
