"""Steps that comment on a Word file, and that accept or reject its tracked changes."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bridge.document_editing.steps.base import DocumentStep
from bridge.document_editing.steps.text import Near
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.word.edit import WordEdit

_NAMES_OF_A_PASSAGE = dict.fromkeys(("passage", "quote", "anchor", "at", "old", "target", "find"), "on")


def _as_a_list(given: object) -> object:
    return given if isinstance(given, list | bool) else [given]


class Comment(DocumentStep):
    """Comment on a passage of a Word file, reply to a comment, or remove comments.
    {"action": "comment", "on": "within 60 days", "text": "We agreed on 30."}"""

    other_names: ClassVar = {
        **_NAMES_OF_A_PASSAGE,
        **dict.fromkeys(("comment", "content"), "text"),
        "parent": "reply_to",
        "delete": "remove",
    }
    rare_fields: ClassVar = ("near",)

    action: Literal["comment"]
    text: Annotated[str | None, Field(min_length=1), Holds.CONTENT] = None
    on: Annotated[str | None, Field(description="The words that it is about"), Holds.PASSAGE] = None
    near: Near = None
    reply_to: Annotated[int | None, Field(description="A comment's number, from list_revisions")] = None
    remove: Annotated[
        bool | list[int],
        Field(description="true for every comment, or their numbers from list_revisions. Their replies go too"),
        BeforeValidator(_as_a_list),
    ] = False

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        has_a_place = bool(self.on) or self.reply_to is not None
        if self.remove and (self.text or has_a_place):
            raise ValueError("give remove by itself")
        if not self.remove and not (self.text and has_a_place):
            raise ValueError("give text, with on or reply_to")
        return self

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.commenting import add_comment, add_reply, delete_comments

        if self.text is None:
            delete_comments(edit, self.remove if isinstance(self.remove, list) else None)
        elif self.reply_to is not None:
            add_reply(edit, self.text, self.reply_to)
        elif self.on:
            add_comment(edit, self.text, self.on, self.near)


class _Review(DocumentStep):
    other_names: ClassVar = _NAMES_OF_A_PASSAGE | {"text": "on", "by": "author", "number": "numbers", "ids": "numbers"}

    author: Annotated[str | None, Field(description="Only this person's"), Holds.TEXT] = None
    numbers: Annotated[
        list[int] | None,
        Field(description="Only these, as list_revisions numbered them before this call"),
        BeforeValidator(_as_a_list),
    ] = None
    on: Annotated[str | None, Field(description="Only those in these words, or that deleted them"), Holds.PASSAGE] = (
        None
    )

    @model_validator(mode="before")
    @classmethod
    def _without_all(cls, given: Any) -> Any:
        """Models write `all: true`, as for replace. It is what the step does anyway."""
        if isinstance(given, dict) and given.get("all") is True:
            return {name: value for name, value in given.items() if name != "all"}
        return given

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.reviewing import review

        review(edit, self.author, self.numbers, self.on, accept=self.action == "accept_changes")


class AcceptChanges(_Review):
    """Accept a Word file's tracked changes: all of them, unless some are chosen. Comments stay."""

    action: Literal["accept_changes"]


class RejectChanges(_Review):
    """Reject a Word file's tracked changes: all of them, unless some are chosen. Comments stay."""

    action: Literal["reject_changes"]
