"""The steps that an edit of a document may have."""

from typing import Annotated

from pydantic import Field

from bridge.document_editing.steps.blocks import Delete, DeleteRows, Format, Insert, InsertRows, Move, Renumber
from bridge.document_editing.steps.forms import Fill
from bridge.document_editing.steps.house_style import AddContents, Restyle
from bridge.document_editing.steps.pages import AddPages, DeletePages, MovePages, NumberPages, Rotate, Stamp, Watermark
from bridge.document_editing.steps.review import AcceptChanges, Comment, RejectChanges
from bridge.document_editing.steps.slides import AddSlides, CopySlide, DeleteSlides, MoveSlides, SetData, SetSlide
from bridge.document_editing.steps.text import Replace
from bridge.steps import by_action

# In the order in which a model reads of them.
_AnyStep = (
    # Words
    Replace
    | Fill
    # Paragraphs, tables and pictures
    | Insert
    | Delete
    | Move
    | Renumber
    | InsertRows
    | DeleteRows
    # Looks
    | Format
    | Restyle
    | AddContents
    # Review
    | Comment
    | AcceptChanges
    | RejectChanges
    # Slides
    | SetSlide
    | SetData
    | AddSlides
    | CopySlide
    | MoveSlides
    | DeleteSlides
    # PDF pages
    | Rotate
    | NumberPages
    | Watermark
    | Stamp
    | AddPages
    | DeletePages
    | MovePages
)
Step = Annotated[_AnyStep, Field(discriminator="action")]
STEPS = by_action(_AnyStep)
