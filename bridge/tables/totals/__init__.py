"""Telling records from totals, statistics and parts of other rows, and checking them against the sheet's own totals."""
