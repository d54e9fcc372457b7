"""Statements and ledgers: tables whose running balance shows whether a row is missing or wrong."""
