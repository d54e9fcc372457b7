"""Steps on a presentation. All through a call, slides keep the numbers that read_file showed."""

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from bridge.document_editing.steps.base import DocumentStep
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.document_editing.slides.edit import SlidesEdit
    from bridge.document_editing.word.edit import WordEdit

_Slide = Annotated[
    int,
    Field(
        description="As read_file showed it, whatever earlier steps added, moved or deleted. "
        "The slides that a call adds are numbered on from the last"
    ),
]
_Slides = Annotated[list[int] | int | str, Field(description="As read_file showed them, such as [2, 5] or 2-4,7")]
_AFTER = "The slide that they follow, as read_file showed it, or 0 for the front"


class SetSlide(DocumentStep):
    """Write a slide's title, body or speaker's notes anew, in the look of the old ones."""

    other_names: ClassVar = {
        **dict.fromkeys(("text", "content", "markdown", "subtitle"), "body"),
        **dict.fromkeys(("note", "speaker_notes"), "notes"),
    }

    action: Literal["set_slide"]
    slide: _Slide
    title: Annotated[str | None, Holds.CONTENT] = None
    body: Annotated[str | None, Field(description="Lines or a Markdown list, with **bold**"), Holds.CONTENT] = None
    notes: Annotated[str | None, Holds.CONTENT] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.setting_text import set_slide

        set_slide(edit, edit.slide_to_change(self.slide), self.title, self.body, self.notes)


class SetData(DocumentStep):
    """Give a slide's table or chart, or a Word file's table, new figures. It keeps its look. A table keeps its header,
    writes figures as the old ones were, and works out its total row. A chart takes its columns as make_chart does; name
    them as its series. Headings of periods move on with the data: Aug, Sep become Sep, Oct.
    Such as {"slide": 3, "sql": "SELECT 地区, sum(金额) AS 销售额 FROM '10月.xlsx' GROUP BY 1"}"""

    other_names: ClassVar = {"query": "sql", "data": "rows", "values": "rows", "table": "name", "chart": "name"}

    action: Literal["set_data"]
    slide: _Slide | None = None
    sql: Annotated[str | None, Holds.QUERY] = None
    rows: Annotated[
        list[list[str | int | float | None]] | None,
        Field(description="Instead of sql, for figures that are in no file. The header may come first"),
        Holds.CONTENT,
    ] = None
    name: Annotated[
        str | None,
        Field(description="If there are several: table, chart, or as read_file shows, chart 2 or table 2"),
        Holds.TEXT,
    ] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.errors import NeedsSlide
        from bridge.document_editing.slides.setting_data import set_data

        if self.slide is None:
            raise NeedsSlide
        set_data(edit, edit.slide_to_change(self.slide), self.name, self.sql, self.rows)

    def in_word(self, edit: "WordEdit") -> None:
        from bridge.document_editing.word.blocks.choosing import Chooser, only_one
        from bridge.document_editing.word.blocks.rows.changing import replace_records

        only_one(rows=self.rows, sql=self.sql)
        rows = [["" if cell is None else edit.filled(str(cell)) for cell in row] for row in self.rows or ()]
        replace_records(edit, Chooser(edit), self.sql or rows, None if self.name == "table" else self.name)


class AddSlides(DocumentStep):
    """Add slides on the deck's own layouts, from Markdown as for write_document: each ## is a slide. A fenced block
    that is headed table, or chart and its kind, shows the result of sql."""

    other_names: ClassVar = {"text": "markdown", "content": "markdown", "query": "sql"}

    action: Literal["add_slides"]
    markdown: Annotated[str, Holds.CONTENT]
    after: Annotated[int | None, Field(description=f"{_AFTER}. By default they go last")] = None
    sql: Annotated[str | None, Holds.QUERY] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.adding import add

        add(edit, self.markdown, self.after, self.sql)


class CopySlide(DocumentStep):
    """Copy a slide with its charts and notes. In a deck of 8, later steps call the first copy slide 9."""

    action: Literal["copy_slide"]
    slide: _Slide
    after: Annotated[int | None, Field(description="The slide that the copy follows. By default, its original")] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.arranging import copy

        copy(edit, self.slide, self.after)


class MoveSlides(DocumentStep):
    """Move slides, in the order given. To reorder the whole deck, list them all."""

    other_names: ClassVar = {"slide": "slides", "order": "slides"}

    action: Literal["move_slides"]
    slides: _Slides
    after: Annotated[int | None, Field(description=_AFTER)] = None

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.arranging import move

        move(edit, self.slides, self.after)


class DeleteSlides(DocumentStep):
    """Delete slides, with their notes, comments and pictures."""

    other_names: ClassVar = {"slide": "slides"}

    action: Literal["delete_slides"]
    slides: _Slides

    def in_slides(self, edit: "SlidesEdit") -> None:
        from bridge.document_editing.slides.arranging import delete

        delete(edit, self.slides)
