"""Word documents and Excel templates filled in from a query's rows."""
