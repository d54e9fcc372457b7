"""Steps that change words."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.slides.edit import SlidesEdit


class Replace(DocumentStep):
    """Replace words wherever they stand, keeping their look."""

    action: Literal["replace"]
    old: Annotated[str, Field(min_length=1, description="The words as read_file shows them"), Holds.PASSAGE]
    new: Annotated[str, Holds.CONTENT]
    all: Annotated[bool, Field(description="Replace every match. Otherwise there must be only one")] = False
    slide: Annotated[int | None, Field(description="Only on this slide of a presentation")] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.replacing import replace

        replace(edit, self.old, self.new, every=self.all, number=self.slide, near=None)
