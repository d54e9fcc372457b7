"""Refusing a query whose answer could be wrong, and the notes on one that is answered."""
