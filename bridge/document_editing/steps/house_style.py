"""Steps on a Word document as a whole: its house style, and its table of contents."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds, Keywords
from bridge.word.house_styles.names import is_shipped

if TYPE_CHECKING:
    from bridge.document_editing.word.edit import WordEdit


class Restyle(DocumentStep):
    """Put a whole Word document into a house style: page, fonts, headings, indents, signature and page numbers. It
    works out what each paragraph is, even with no styles, and changes no word.
    {"action": "restyle", "style": "gb9704"}"""

    other_names = {"to": "style", "name": "style", "like": "style", "template": "style", "file": "style"}

    action: Literal["restyle"]
    style: Annotated[
        str,
        Field(description="business, gb9704 (公文), or a .docx or .dotx whose look to follow"),
        Holds.TEMPLATE,
        Keywords(is_shipped),
    ]

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.house_style import put_into_style

        put_into_style(edit, self.style)


class AddContents(DocumentStep):
    """Add a table of contents to a Word document, or bring the one that it has up to date."""

    action: Literal["add_contents"]
    before: Annotated[
        str | None, Field(description="Words of the paragraph that it goes before. Else after the title"), Holds.PASSAGE
    ] = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.house_style import add_contents

        add_contents(edit, self.before)
