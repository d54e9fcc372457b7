"""Word documents, read and written through one model of their XML."""
