"""Office files as zips of XML parts, each of which is copied unless it is changed."""
