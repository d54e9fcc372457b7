"""Pivot tables. A new one is an empty definition that is then refreshed, so one code fills both new and old."""
