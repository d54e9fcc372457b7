"""Answering a SELECT over the tables of a workspace."""
