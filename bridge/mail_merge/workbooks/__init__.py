"""Sheets filled in from a query's rows: copies of an Excel template, and strips."""
