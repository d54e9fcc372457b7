"""Running a query that has passed its checks."""
