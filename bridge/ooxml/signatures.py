"""The bytes that tell which kind of container an Office file is."""

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")  # In a compound file that wraps a zip with a password.
