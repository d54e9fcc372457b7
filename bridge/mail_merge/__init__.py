"""Word documents filled in from a query's rows."""
