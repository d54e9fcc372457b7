"""Steps that comment on a Word file, and that accept or reject its tracked changes."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bridge.document_editing.steps.base import DocumentStep
from bridge.document_editing.steps.text import Near
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.word.edit import WordEdit

_NAMES_OF_A_PASSAGE = dict.fromkeys(("passage", "quote", "anchor", "at", "old", "target"), "on")


class Comment(DocumentStep):
    """Comment on a passage of a Word file, or reply to a comment.
    {"action": "comment", "on": "within 60 days", "text": "We agreed on 30."}"""

    other_names: ClassVar = _NAMES_OF_A_PASSAGE | {"comment": "text", "content": "text", "parent": "reply_to"}

    action: Literal["comment"]
    text: Annotated[str, Field(min_length=1), Holds.CONTENT]
    on: Annotated[str | None, Field(description="The words that it is about"), Holds.PASSAGE] = None
    near: Near = None
    reply_to: Annotated[int | None, Field(description="A comment's number, from list_revisions")] = None

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if not self.on and self.reply_to is None:
            raise ValueError("give on or reply_to")
        return self

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.commenting import add_comment, add_reply

        if self.reply_to is not None:
            add_reply(edit, self.text, self.reply_to)
        elif self.on:
            add_comment(edit, self.text, self.on, self.near)


class _Review(DocumentStep):
    other_names: ClassVar = _NAMES_OF_A_PASSAGE | {"text": "on", "by": "author", "number": "numbers", "ids": "numbers"}

    author: Annotated[str | None, Field(description="Only this person's"), Holds.TEXT] = None
    numbers: Annotated[
        list[int] | None,
        Field(description="Only these, as list_revisions numbered them before this call"),
        BeforeValidator(lambda given: given if isinstance(given, list) else [given]),
    ] = None
    on: Annotated[str | None, Field(description="Only those in these words, or that deleted them"), Holds.PASSAGE] = (
        None
    )

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.reviewing import review

        review(edit, self.author, self.numbers, self.on, accept=self.action == "accept_changes")


class AcceptChanges(_Review):
    """Accept a Word file's tracked changes: all of them, unless some are chosen. Comments stay."""

    action: Literal["accept_changes"]


class RejectChanges(_Review):
    """Reject a Word file's tracked changes: all of them, unless some are chosen. Comments stay."""

    action: Literal["reject_changes"]
