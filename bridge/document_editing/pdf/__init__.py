"""The work of the steps on a PDF file."""
