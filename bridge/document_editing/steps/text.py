"""Steps that change words."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.errors import Invalid
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.slides.edit import SlidesEdit
    from bridge.document_editing.word.edit import WordEdit

Near = Annotated[
    str | None,
    Field(
        description="To choose among matches: other words of the same paragraph, row or heading, or a place that an "
        "error showed, such as paragraph 4"
    ),
    Holds.PASSAGE,
]


class NotForThisFile(Invalid):
    en = "{field} does not apply to a {kind} file. Leave it out."
    zh = "{field} 不适用于 {kind} 文件，请去掉它。"


class Replace(DocumentStep):
    """Replace words wherever they stand, keeping their look. Only the words that differ are changed, and part of a
    figure is never matched. {"action": "replace", "old": "30 days", "new": "45 days", "near": "Payment"}
    In a job that will be repeated, quote a figure that changes as {any number}:
    {"action": "replace", "old": "Sales were {any number}", "new": "Sales were {{total}}"}"""

    other_names: ClassVar = {
        **dict.fromkeys(("find", "search", "old_text", "from"), "old"),
        **dict.fromkeys(("replace", "replacement", "with", "new_text", "to"), "new"),
        "replace_all": "all",
        "context": "near",
    }

    action: Literal["replace"]
    old: Annotated[str, Field(min_length=1, description="The words as read_file shows them"), Holds.PASSAGE]
    new: Annotated[str, Field(description="Plain text. A line break starts a paragraph"), Holds.CONTENT]
    all: Annotated[bool, Field(description="Replace every match. Otherwise there must be only one")] = False
    near: Near = None
    comment: Annotated[str | None, Field(description="A comment on the change, in Word"), Holds.CONTENT] = None
    slide: Annotated[int | None, Field(description="Only on this slide of a presentation")] = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.replacing import replace_words

        if self.slide is not None:
            raise NotForThisFile(field="slide", kind="Word")
        replace_words(edit, self.old, self.new, every=self.all, near=self.near, comment=self.comment)

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.replacing import replace

        if self.comment:
            raise NotForThisFile(field="comment", kind="PowerPoint")
        replace(edit, self.old, self.new, every=self.all, number=self.slide, near=self.near)
