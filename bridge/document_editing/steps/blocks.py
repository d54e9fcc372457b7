"""Steps that insert, delete, move and format the paragraphs, tables, rows and pictures of a Word file."""

import re
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.editing.steps.formats import CHINESE_SIZES, spellings
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.word.blocks.choosing import Chooser
    from bridge.document_editing.word.edit import WordEdit
    from bridge.document_editing.word.finding import Span
    from bridge.ooxml.xml import Element
    from bridge.word.blocks.placing import Stretch

_PLACE = 'Words of a paragraph; or "table 2", "header", "footer", "start" or "end"'
_Words = Annotated[str | None, Field(min_length=1), Holds.PASSAGE]
_NumberOrWords = Annotated[int | str | None, Holds.PASSAGE]
_Length = float | str | None
_THROUGH = dict.fromkeys(("until", "end", "last"), "through")


def _as_rows(given: Any) -> Any:
    """One row may come by itself, and an empty cell as null."""

    def cell(value: Any) -> Any:
        return "" if value is None else str(value) if isinstance(value, bool) else value

    def row(values: Any) -> Any:
        if isinstance(values, dict):
            return {name: cell(value) for name, value in values.items()}
        return list(map(cell, values)) if isinstance(values, list) else values

    is_several = isinstance(given, list) and all(isinstance(each, list | dict) for each in given)
    return list(map(row, given if is_several else [given]))


def _without_unit(size: Any) -> Any:
    """Also 小四号, as people say for 小四."""
    return re.sub(r"(?i)\s*(?:pt|磅|(?<=小.)号)$", "", size) if isinstance(size, str) else size


class _Quoting(DocumentStep):
    near: _Words = Field(default=None, description="Words near by, if the quoted ones are in several places")

    def _chooser(self, edit: "WordEdit") -> "Chooser":
        from bridge.document_editing.word.blocks.choosing import Chooser

        return Chooser(edit, self.near)


class _OnBlocks(_Quoting):
    paragraph: _Words = Field(default=None, description="Words in it. All of the paragraph is meant")
    through: _Words = Field(default=None, description="Words in the last paragraph or row, for several")
    section: _Words = Field(default=None, description="Words of a heading or a numbered clause, for all under it too")
    table: _NumberOrWords = Field(default=None, description="Its number, from 1, or words in it")
    row: _Words = Field(default=None, description="Words in a table's row")

    def _stretch(self, chooser: "Chooser") -> "Stretch":
        if self.paragraph:
            return chooser.span(self.paragraph, self.through)
        return chooser.section(self.section, self.through) if self.section else chooser.table(self.table)

    def _check_names_one(self, **others: object) -> None:
        """With a row, a table only says where that is."""
        from bridge.document_editing.word.blocks.choosing import only_one

        table = None if self.row else self.table
        only_one(paragraph=self.paragraph, section=self.section, table=table, row=self.row, **others)


class Insert(_Quoting):
    """Add paragraphs, a table or a picture to a Word file, at its end unless a place is given. Text looks like the
    text beside it, and is numbered if that is. A new heading or clause goes after all that is under the quoted one.
    {"action": "insert", "after": "Delivery takes ten days", "text": "Late goods may be **refused**."}"""

    other_names = {
        **dict.fromkeys(("markdown", "content", "new", "paragraph"), "text"),
        **dict.fromkeys(("position", "at", "anchor"), "after"),
        **dict.fromkeys(("image", "path", "file"), "picture"),
    }
    rare_fields = ("near", "style", "width")

    action: Literal["insert"]
    text: Annotated[str | None, Holds.CONTENT] = Field(default=None, description="Markdown. Each line is a paragraph")
    picture: Annotated[str | None, Holds.INPUT] = Field(default=None, description="A picture's file")
    sql: Annotated[str | None, Holds.QUERY] = Field(default=None, description="A SELECT, for a new table")
    after: _Words = Field(default=None, description=_PLACE)
    before: _Words = None
    style: str | None = Field(default=None, description="For the text, if it is not to look like its neighbour")
    width: _Length = Field(default=None, description="Of the picture, in cm")

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks import arranging
        from bridge.document_editing.word.blocks.choosing import only_one

        only_one(text=self.text, picture=self.picture, sql=self.sql)
        chooser = self._chooser(edit)
        if self.picture:
            arranging.insert_picture(edit, chooser, self.picture, self.width, chooser.spot(self.after, self.before))
        elif self.sql:
            arranging.insert_table(edit, chooser, self.sql, chooser.spot(self.after, self.before))
        else:
            arranging.insert_text(edit, chooser, self.text or "", self.after, self.before, self.style)


class Delete(_OnBlocks):
    """Delete whole paragraphs, a section, a table or a picture of a Word file. To delete only some words, replace them
    with nothing. {"action": "delete", "paragraph": "Orders are placed", "through": "on receipt"}"""

    other_names = _THROUGH | {
        "from": "paragraph",
        "to": "through",
        "heading": "section",
        "image": "picture",
        "old": "text",
        "clause": "section",
    }
    rare_fields = ("near", "row", "text")

    action: Literal["delete"]
    picture: _NumberOrWords = Field(default=None, description="Its number, from 1, its caption, header or footer")
    text: _Words = Field(default=None, description="Only these words. If they are all of a paragraph, it goes too")

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks import arranging, pictures
        from bridge.document_editing.word.blocks.rows.changing import delete_rows

        self._check_names_one(picture=self.picture, text=self.text)
        chooser = self._chooser(edit)
        if self.picture is not None:
            arranging.delete_picture(edit, chooser, pictures.find_picture(edit, chooser, self.picture))
        elif self.row:
            delete_rows(edit, chooser, chooser.rows(self.row, self.through, self.table).elements)
        elif self.text:
            arranging.delete_words(edit, chooser, self.text, self.through)
        else:
            arranging.delete(edit, chooser, self._stretch(chooser))


class Move(_OnBlocks):
    """Move paragraphs, a section, a table, rows or a picture within a Word file. A section that is moved after a
    heading goes after all that is under it. {"action": "move", "section": "Prices", "before": "Scope"}"""

    other_names = _THROUGH | {"from": "paragraph", "text": "paragraph", "heading": "section", "image": "picture"}
    rare_fields = ("near", "through", "table", "row", "picture")

    action: Literal["move"]
    picture: _NumberOrWords = Field(default=None, description="Its number, from 1, or its caption")
    after: _Words = Field(default=None, description=_PLACE)
    before: _Words = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks import arranging, pictures
        from bridge.document_editing.word.blocks.choosing import only_one
        from bridge.document_editing.word.blocks.rows.changing import move_rows
        from bridge.document_editing.word.blocks.rows.typed_figures import update_figures_now

        self._check_names_one(picture=self.picture)
        only_one(after=self.after, before=self.before)
        if not self.row:
            update_figures_now(edit)
        chooser = self._chooser(edit)
        if self.picture is not None:
            picture = pictures.find_picture(edit, chooser, self.picture)
            arranging.move_picture(edit, chooser, picture, chooser.spot(self.after, self.before))
        elif self.row:
            move_rows(edit, chooser, chooser.rows(self.row, self.through, self.table), self.after, self.before)
        else:
            stretch = self._stretch(chooser)
            rank = chooser.rank_of(stretch.blocks[0])
            arranging.move(edit, chooser, stretch, chooser.spot(self.after, self.before, rank))


class Renumber(DocumentStep):
    """Put the typed numbers of a Word file's clauses and headings in order again, such as 第三条, （二） or 4.1, after
    some were added, deleted or moved. Words that cite a number stay, and a warning says where they are."""

    action: Literal["renumber"]

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks.clause_numbers import renumber

        renumber(edit)


class InsertRows(_Quoting):
    """Add rows to a table of a Word file. They look like its records, and go after the last one unless a place is
    given. Totals and serial numbers follow by themselves, as they do when rows are deleted or moved.
    {"action": "insert_rows", "after": "Toner", "rows": [["Pens", "12.00"]]}"""

    other_names = dict.fromkeys(("values", "data", "row", "cells"), "rows")
    rare_fields = ("near", "before")

    action: Literal["insert_rows"]
    rows: Annotated[list[list[str] | dict[str, str]] | None, BeforeValidator(_as_rows), Holds.ROWS] = Field(
        default=None, description="Each has a value for every cell, or is an object by heading"
    )
    sql: Annotated[str | None, Holds.QUERY] = Field(default=None, description="A SELECT, in the place of rows")
    table: _NumberOrWords = Field(default=None, description="Its number, from 1, or words in it")
    after: _Words = Field(default=None, description="Words in a row")
    before: _Words = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks.choosing import only_one
        from bridge.document_editing.word.blocks.rows.changing import insert_rows

        only_one(rows=self.rows, sql=self.sql)
        rows = [
            {name: edit.filled(text) for name, text in row.items()}
            if isinstance(row, dict)
            else list(map(edit.filled, row))
            for row in self.rows or ()
        ]
        insert_rows(edit, self._chooser(edit), self.sql or rows, self.table, self.after, self.before)


class DeleteRows(_Quoting):
    """Delete rows of a table in a Word file. Totals follow. {"action": "delete_rows", "row": "Envelopes"}"""

    other_names = _THROUGH | {"to": "through"} | dict.fromkeys(("rows", "text", "from", "containing"), "row")
    rare_fields = ("near", "through", "table", "all")

    action: Literal["delete_rows"]
    row: Annotated[
        str | list[str], Field(min_length=1, description="Words in it, or a list for several"), Holds.PASSAGE
    ]
    through: _Words = Field(default=None, description="Words in the last row, for all up to it")
    table: _NumberOrWords = Field(default=None, description="Its number, from 1, or words in it")
    all: bool = Field(default=False, description="Every row with the words. Otherwise there must be only one")

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks.rows.changing import delete_rows

        chooser, rows = self._chooser(edit), []
        for words in [self.row] if isinstance(self.row, str) else self.row:
            rows += (
                chooser.every_row(words, self.table)
                if self.all
                else chooser.rows(words, self.through, self.table).elements
            )
        delete_rows(edit, chooser, list(dict.fromkeys(rows)))


class Format(_OnBlocks):
    """Change how words or paragraphs of a Word file look. What is not given stays. With no place, all of the body is
    meant. {"action": "format", "text": "ten days", "bold": true, "color": "red"}"""

    other_names = _THROUGH | {
        **dict.fromkeys(("colour", "font_color", "text_color"), "color"),
        **dict.fromkeys(("old", "words", "passage"), "text"),
        "from": "paragraph",
        "to": "through",
        "heading": "section",
        **dict.fromkeys(("shading", "background", "background_color", "fill_color"), "fill"),
        "font_size": "size",
        "font_name": "font",
        "alignment": "align",
        "strikethrough": "strike",
        "left_indent": "indent",
        "first_line": "first_line_indent",
        "spacing": "line_spacing",
    }
    rare_fields = (
        *("near", "through", "section", "table", "row", "all", "italic", "underline", "strike", "highlight", "indent"),
        *("first_line_indent", "line_spacing", "space_before", "space_after", "page_break_before", "fill"),
    )

    action: Literal["format"]
    text: _Words = Field(default=None, description="Only these words. Alignment and the like go to their paragraph")
    all: bool = Field(default=False, description="Every match of the text or the paragraph")
    style: str | None = Field(default=None, description="One of the document's, such as Heading 2 or 正文")
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | Literal["single", "double", "wave", "none"] | None = None
    strike: bool | None = None
    font: str | None = Field(default=None, pattern=r"^[^\x00-\x1f]{1,31}$", description="Such as 仿宋 or Arial")
    size: Annotated[float | None, spellings(CHINESE_SIZES), BeforeValidator(_without_unit)] = Field(
        default=None, ge=1, le=1638, description="In points, or such as 三号"
    )
    color: str | None = Field(default=None, description="Such as FF0000 or red, or auto")
    highlight: bool | str | None = Field(default=None, description="A colour, or false")
    fill: str | None = Field(default=None, description="The colour behind a paragraph, or in a table behind its cell")
    align: Annotated[
        Literal["left", "center", "right", "justify", "distributed"] | None,
        spellings(
            {"centre": "center", "居中": "center", "justified": "justify", "both": "justify", "两端对齐": "justify"}
        ),
    ] = None
    indent: _Length = Field(default=None, description="Of all its lines, in characters or such as 1cm")
    first_line_indent: _Length = Field(default=None, description="The same, for the first. A negative one hangs")
    line_spacing: _Length = Field(default=None, description="In lines, as 1.5, or fixed, as 28pt")
    space_before: _Length = Field(default=None, description="In points, or such as 0.5 lines")
    space_after: _Length = None
    page_break_before: bool | None = None

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks.formatting import ParagraphFormat, WordsFormat, format_spans

        words = WordsFormat(**{field.name: getattr(self, field.name) for field in fields(WordsFormat)})
        layout = ParagraphFormat(**{field.name: getattr(self, field.name) for field in fields(ParagraphFormat)})
        format_spans(edit, self._spans(edit), words, layout, self.style, self.fill)

    def _spans(self, edit: "WordEdit") -> list["Span"]:
        from bridge.document_editing.word.finding import Span

        chooser = self._chooser(edit)
        if not any((self.text, self.paragraph, self.section, self.row, self.table is not None)):
            blocks = [edit.file.body.root]
        elif self.text and not self.through:
            within = self._blocks(chooser) if any((self.paragraph, self.section, self.row, self.table)) else None
            return chooser.words(self.text, within, is_every=self.all)
        elif self.paragraph and self.all:
            blocks = [span.placed.element for span in chooser.words(self.paragraph, None, is_every=True)]
        else:
            blocks = chooser.span(self.text, self.through).blocks if self.text else self._blocks(chooser)
        return [Span(placed, 0, len(placed.text)) for placed in chooser.paragraphs_in(blocks)]

    def _blocks(self, chooser: "Chooser") -> list["Element"]:
        self._check_names_one()
        return chooser.rows(self.row, self.through, self.table).elements if self.row else self._stretch(chooser).blocks
