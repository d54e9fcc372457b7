"""A PowerPoint file while it is edited."""

from bridge.document_editing.edit import Edit


class SlidesEdit(Edit):
    pass
