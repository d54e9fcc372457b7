"""Tracked changes and comments: making them, listing them, and accepting or rejecting them."""
