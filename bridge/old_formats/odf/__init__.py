"""OpenDocument: .odt and .odp."""
