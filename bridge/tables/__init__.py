"""Finding, typing and checking the records in a sheet of any format.

`formats` opens a file as a `Sheet`. `find.find_table` reads it in `blocks`, through `layout`, `columns` and `totals`.
"""
