"""What a query asks for, learnt before any table is read."""
