"""Turning documents into the rows of one table: what a model is asked, and how its answers are checked."""
