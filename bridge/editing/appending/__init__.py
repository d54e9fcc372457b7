"""Adding records to a table: finding its end, making room, and bringing its formulas and totals up to date."""
