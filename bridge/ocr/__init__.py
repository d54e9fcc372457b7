"""Reads Chinese and English text from pictures, on this PC."""
