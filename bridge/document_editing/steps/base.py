"""What every step has. A new kind subclasses DocumentStep, and joins the union in `document_editing/request.py`."""

from typing import TYPE_CHECKING

from bridge.document_editing.errors import NotForThisKind
from bridge.steps import TypedStep

if TYPE_CHECKING:
    from bridge.document_editing.pdf.edit import PdfEdit
    from bridge.document_editing.slides.edit import SlidesEdit
    from bridge.document_editing.word.edit import WordEdit


class DocumentStep(TypedStep):
    """A subclass has a method for each kind of file that it applies to."""

    def in_word(self, edit: "WordEdit") -> None:
        raise NotForThisKind(kind="Word")

    def in_slides(self, edit: "SlidesEdit") -> None:
        raise NotForThisKind(kind="PowerPoint")

    def in_pdf(self, edit: "PdfEdit") -> None:
        raise NotForThisKind(kind="PDF")
