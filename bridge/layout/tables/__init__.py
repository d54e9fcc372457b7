"""Tables on pages, with or without rules, and their continuation on later pages."""
