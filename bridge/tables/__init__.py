"""Finding, typing and checking the records in a sheet of any format."""
