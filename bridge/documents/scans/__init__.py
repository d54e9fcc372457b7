"""Scans and pictures as text. Each page is recognized once, when it is first needed."""
