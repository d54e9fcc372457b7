"""A PDF file while it is edited."""

from bridge.document_editing.edit import Edit


class PdfEdit(Edit):
    pass
