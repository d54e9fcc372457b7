"""The bytes that tell which kind of container an Office file is."""

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
