"""Work on a table's records and on the contents of its cells, which the steps in `steps/records.py` ask for."""
