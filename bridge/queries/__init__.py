"""Exact answers from tables, in SQL. Only this package imports DuckDB.

`answer.ask` takes a query through the sub-packages in this order: parsing, sources, checks, execution.
"""
