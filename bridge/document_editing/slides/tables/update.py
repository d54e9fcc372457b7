"""Giving a table on a slide new rows."""

from itertools import zip_longest
from typing import cast

from pptx.shapes.graphfrm import GraphicFrame
from pptx.slide import Slide

from bridge.document_editing.slides import errors
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.room import height_for, shape_for, table_height
from bridge.document_editing.slides.tables.layout import Layout, cells_of, is_merged_away, texts_of
from bridge.document_editing.slides.tables.rows import fill, new_rows
from bridge.document_editing.slides.tables.wording import NewRows, Wording
from bridge.notes import note
from bridge.ooxml.xml import Element, find_all
from bridge.passages.text import row_of
from bridge.slides.links import dropping_unused_links
from bridge.slides.measuring.fitting import fit_table
from bridge.slides.text import swap

MOST_ROWS = 60  # No slide holds more, in any type that can be read.


def update_table(edit: SlidesEdit, slide: Slide, element: Element, data: NewRows) -> None:
    frame, number = cast(GraphicFrame, shape_for(slide, element)), edit.number_of(slide)
    layout = Layout(find_all(element, "graphic", "graphicData", "tbl")[0])
    old_height, old_lines = table_height(frame), _lines(layout.table)
    room = max(height_for(edit, slide, frame), min(old_height, (edit.presentation.slide_height or 0) - frame.top))
    wording = Wording(layout, data, number)
    records, total = wording.texts()
    rows = new_rows(layout, records)
    with dropping_unused_links(slide.part):
        for column, heading in wording.new_headings().items():
            fill(next(cells_of(row)[column] for row in reversed(layout.header) if texts_of(row)[column]), heading)
        if layout.body:
            swap(layout.body, rows)
        else:
            layout.table.extend(rows)
        if layout.total is not None and total:
            for cell, text in zip(cells_of(layout.total), total, strict=False):
                if not is_merged_away(cell):
                    fill(cell, text)
    if table_height(frame) > room:
        if not fit_table(frame, room):
            most = len(frame.table.rows) * room // frame.height - (len(layout.rows) - len(layout.body))
            raise errors.TooManyRows(rows=len(rows), number=number, most=max(most, 1))
        en, zh = "Slide {slide}: the table was set closer to fit.", "第 {slide} 张幻灯片：已压缩表格以放下所有行。"
        edit.note(note("shrunk", en, zh, slide=number))
    elif len(rows) != len(layout.body):
        frame.table.notify_height_changed()
    for told in wording.notes:
        edit.note(told)
    _report(edit, slide, old_lines, _lines(layout.table), 0 if layout.total is None else len(layout.footnotes) + 1)


def _lines(table: Element) -> list[str]:
    return [row_of(texts_of(row)) for row in find_all(table, "tr")]


def _report(edit: SlidesEdit, slide: Slide, old: list[str], new: list[str], last: int) -> None:
    """The `last` rows are compared with each other, however many stand above them."""
    old_end, new_end = len(old) - last, len(new) - last
    pairs = [*zip_longest(old[:old_end], new[:new_end], fillvalue=""), *zip(old[old_end:], new[new_end:], strict=True)]
    for before, after in pairs:
        edit.changed(edit.place_of(slide), before, after)
