"""Every paragraph that a reader sees, with where it stands, counted as read_file counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bridge.ooxml.xml import Element
from bridge.passages.document import Location, Part
from bridge.passages.text import one_line
from bridge.word.file import WordFile
from bridge.word.markup import ID, W
from bridge.word.numbering import ListCounter
from bridge.word.paragraphs import Paragraph, heading_of, intricate_paragraphs
from bridge.word.stories import Story, WordTable

_TEXT = f"{W}t"


@dataclass(frozen=True, eq=False)
class Placed:
    """A paragraph as it was when the file was walked."""

    story: Story
    paragraph: Paragraph
    location: Location
    text: str
    label: str
    """Its list number or bullet."""
    row: Element | None
    """The innermost row that it is in."""

    @property
    def element(self) -> Element:
        return self.paragraph.element

    @property
    def line(self) -> str:
        """As read_file shows it."""
        return one_line(f"{self.label} {self.text}") if self.text.strip() else ""


class Row(NamedTuple):
    columns: list[list["Placed | Row"]]
    """What each holds. One that a merged cell covers holds nothing."""


Flow = list[Placed | Row]
"""Text that is read from one end to the other: the body, a header, a text box or a note."""


class Locations:
    """Where things stood when it was made."""

    def __init__(self, paragraphs: Iterable[Placed]) -> None:
        self._by_element = {element: placed for placed in paragraphs for element in placed.paragraph.elements}

    def of(self, element: Element) -> Location | None:
        """Of a paragraph, of something in one, or of a cell, a row or a table. None if it is not shown."""
        inside = (self._by_element[each] for each in element.iter(f"{W}p") if each in self._by_element)
        placed = self._by_element.get(element) or self.paragraph_of(element) or next(inside, None)
        return placed.location if placed else None

    def near(self, element: Element) -> Location | None:
        """For what is not shown, such as a deleted row, that of the row or the table around it."""
        if location := self.of(element):
            return location
        for holder in element.iterancestors(f"{W}tr", f"{W}tbl"):
            if location := self.of(holder):
                return location if holder.tag == f"{W}tr" else location._replace(row=0)
        return None

    def paragraph_of(self, element: Element) -> Placed | None:
        return next(filter(None, map(self._by_element.get, element.iterancestors(f"{W}p"))), None)


def flows_of(file: WordFile) -> list[Flow]:
    """The body's first."""
    walk = _Walk(file)
    walk.body()
    margins: tuple[Part, ...] = ("header", "footer")
    for part in margins:
        for story in file.stories(part):
            walk.aside(story, story.root, Location(part=part))
    return walk.flows


def paragraphs_in(flow: Flow) -> Iterator[Placed]:
    for item in flow:
        if isinstance(item, Placed):
            yield item
        else:
            for column in item.columns:
                yield from paragraphs_in(column)


class _Walk:
    def __init__(self, file: WordFile) -> None:
        self.flows: list[Flow] = []
        self._body, self._lists = file.body, ListCounter(file.numbering)
        self._intricate = {story.part: intricate_paragraphs(story.root, file.styles) for story in file.text_stories}
        self._notes = {
            (f"{note.tag}Reference", note.get(ID)): (story, note)
            for story in file.stories("footnotes", "endnotes")
            for note in story.root
        }

    def body(self) -> None:
        self.flows.append(flow := Flow())
        story, heading, paragraphs, tables = self._body, "", 0, 0
        for block in story.blocks():
            if isinstance(block, WordTable):
                tables += 1
                flow += self._rows(story, block, Location(heading=heading, table=tables), is_counted=True)
                continue
            (text, anchors), label = self._text_and_anchors(story, block), self._lists.next_label(block)
            if has_words := bool(text.strip()):
                heading = heading_of(block, one_line(f"{label} {text}")) or heading
            paragraphs += has_words or bool(anchors)
            placed = Placed(story, block, Location(heading=heading, paragraph=paragraphs), text, label, None)
            flow.append(placed)
            self._asides(placed, anchors)

    def aside(self, story: Story, container: Element, location: Location) -> None:
        self.flows.append(flow := Flow())
        flow += self._blocks(story, container, location, None)

    def _blocks(self, story: Story, container: Element, location: Location, row: Element | None) -> Flow:
        flow = Flow()
        for block in story.blocks(container):
            if isinstance(block, WordTable):
                flow += self._rows(story, block, location, is_counted=False)
            else:
                text, anchors = self._text_and_anchors(story, block)
                flow.append(placed := Placed(story, block, location, text, self._lists.next_label(block), row))
                self._asides(placed, anchors)
        return flow

    def _rows(self, story: Story, table: WordTable, location: Location, *, is_counted: bool) -> Iterator[Row]:
        for number, cells in enumerate(table.rows(), 1):
            place = location._replace(row=number) if is_counted else location
            columns = [Flow() for _ in range(cells[-1].column + cells[-1].span if cells else 0)]
            for cell in cells:
                row = next(cell.element.iterancestors(f"{W}tr"), None)
                columns[cell.column] = self._blocks(story, cell.element, place, row)
            yield Row(columns)

    def _text_and_anchors(self, story: Story, paragraph: Paragraph) -> tuple[str, list[Element]]:
        elements = paragraph.elements
        if not self._intricate[story.part].isdisjoint(elements) or story.styles.setting(paragraph.style, "rPr/vanish"):
            return paragraph.text_and_anchors()
        return "".join([text.text or "" for element in elements for text in element.iter(_TEXT)]), []

    def _asides(self, placed: Placed, anchors: list[Element]) -> None:
        location = placed.location
        for anchor in anchors:
            if anchor.tag == f"{W}txbxContent":
                self.aside(placed.story, anchor, location._replace(part=location.part or "text box"))
            elif note := self._notes.pop((anchor.tag, anchor.get(ID)), None):
                self.aside(*note, location._replace(part="footnote"))
