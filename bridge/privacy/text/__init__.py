"""Finding what is private in a text, and replacing it by tokens."""
