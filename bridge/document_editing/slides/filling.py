"""Filling in the blanks on slides: a table's empty cell, an underline, or the room after a colon."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from bridge.document_editing.forms.filling import fill_form
from bridge.document_editing.forms.form import Blank, Column, Form, Row
from bridge.document_editing.forms.labels import is_short
from bridge.document_editing.forms.values import Value
from bridge.document_editing.slides.edit import SlidesEdit
from bridge.document_editing.slides.finding import Flow, flows_on
from bridge.document_editing.slides.replacing import make_splices
from bridge.ooxml.xml import Element, find_all, is_on
from bridge.passages.quotations import Splice
from bridge.slides.text import body_text, text_of

_BLANK = re.compile(r"(?:^|(?<=[_＿]))(?P<label>[^_＿]+?)(?:(?P<line>[_＿]{2,})|(?<=[:：])\s*$)")


@dataclass(eq=False, kw_only=True)
class _Gap(Blank):
    """It only notes its value, since writing one would shift the others."""

    start: int
    end: int
    splices: list[Splice]
    space_before: str = ""

    def fill(self, value: Value) -> None:
        if value.text:
            self.splices.append(Splice(self.start, self.end, self.space_before + value.text))


def fill_slides(edit: SlidesEdit, values: Mapping[str, object] | None) -> None:
    shapes = [_Blanks(flow) for slide in edit.deck.slides for flow in flows_on(edit, slide) if flow.shape is not None]
    fill_form(Form(row for shape in shapes for row in shape.rows()), values, edit)
    for shape in shapes:
        if shape.splices:
            make_splices(edit, shape.flow, sorted(shape.splices))


class _Blanks:
    """Of one shape or table."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.splices = flow, list[Splice]()
        self._starts = {paragraph: start for start, paragraph in flow.starts.items()}

    def rows(self) -> Iterator[Row]:
        assert self.flow.shape is not None
        if table := [find_all(row, "tc") for row in self.flow.shape.iter("{*}tr")]:
            yield from self._of_table(table)
        else:
            yield from map(self._line, self._starts)

    def _of_table(self, table: list[list[Element]]) -> Iterator[Row]:
        """Under a full first row a blank is named by its column, and otherwise by the cell before it."""
        texts = [[body_text(cell).strip() for cell in row] for row in table]
        headings = texts[0] if all(texts[0]) else []
        empty_rows = [row for row, words in zip(table, texts, strict=True) if not any(words)]
        if headings and empty_rows:
            columns = zip(headings, zip(*empty_rows, strict=False), strict=False)
            yield [Column(labels=[name], cells=[*map(self._cell, filter(_takes_text, own))]) for name, own in columns]
        for row, words in zip(table, texts, strict=True):
            if any(words):
                yield list(self._in_row(row, words, headings))

    def _in_row(self, row: list[Element], texts: list[str], headings: list[str]) -> Iterator[Blank | str]:
        cells = [(at, cell) for at, cell in enumerate(row) if _takes_text(cell)]
        has_one_blank = sum(not texts[at] for at, _ in cells) == 1
        for place, (at, cell) in enumerate(cells):
            if not texts[at]:
                before = [texts[cells[place - 1][0]]] if place and (has_one_blank or not headings) else []
                yield self._cell(cell, labels=[*before, *headings[at : at + 1]], headings=texts[:1])
            elif place + 1 == len(cells) or texts[cells[place + 1][0]]:  # Or it is the next cell's label.
                for paragraph in find_all(cell, "txBody", "p"):
                    yield from self._line(paragraph)

    def _cell(self, cell: Element, labels: Sequence[str] = (), headings: Sequence[str] = ()) -> Blank:
        start = self._starts[find_all(cell, "txBody", "p")[0]]
        return _Gap(start=start, end=start, splices=self.splices, labels=list(labels), headings=list(headings))

    def _line(self, paragraph: Element) -> Row:
        """Its blanks, or without any, its words."""
        blanks: Row = list(self._in_text(paragraph))
        return blanks or [text_of(paragraph)]

    def _in_text(self, paragraph: Element) -> Iterator[Blank]:
        offset, text = self._starts[paragraph], text_of(paragraph)
        following = "".join(map(text_of, islice(paragraph.itersiblings(), 1)))
        # A colon at the end of a line may introduce what follows, and is then no blank.
        introduces = bool(following.strip()) and not _BLANK.search(following)
        for found in _BLANK.finditer(text):
            start, end = found.span("line") if found["line"] else (found.end(), found.end())
            if is_short(found["label"]) and (found["line"] or not introduces):
                space = " " if text[:start].endswith(":") else ""
                yield _Gap(
                    start=offset + start,
                    end=offset + end,
                    splices=self.splices,
                    space_before=space,
                    labels=[found["label"]],
                )


def _takes_text(cell: Element) -> bool:
    is_covered = is_on([cell], "hMerge") or is_on([cell], "vMerge")
    return not is_covered and bool(find_all(cell, "txBody", "p"))
