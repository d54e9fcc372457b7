"""A Word document as passages: paragraphs and rows, each followed by the text boxes and notes that hang on it."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from bridge.job import Job
from bridge.language import Text
from bridge.ooxml.drawing_text import EMBEDDED, embedded_lines
from bridge.ooxml.symbols import TICK_BOXES, bullet
from bridge.ooxml.xml import Element, local_name
from bridge.passages.document import Document, Location, Part, Passage, form_fields, unread_pictures
from bridge.passages.text import continued, one_line, row_of, without_page_number
from bridge.word.content_controls import unfilled_in
from bridge.word.file import WordFile
from bridge.word.markup import ID, W, is_on, value_of
from bridge.word.numbering import ListCounter
from bridge.word.paragraphs import (
    ANCHORS,
    DELETED,
    NOTE_REFERENCES,
    Paragraph,
    Run,
    Segment,
    heading_of,
    level_of,
    shown_text,
)
from bridge.word.revisions.changes import changes_in
from bridge.word.stories import Story, WordTable

Aside = tuple[Part, str]
"""The text of something that hangs on a paragraph."""

_SAVED_BREAK, _TYPED_BREAK = "\f", "\v"  # Of pages. XML can hold neither character, so no text does.
_BREAK = re.compile(f"([{_SAVED_BREAK}{_TYPED_BREAK}])")


def read_word(file: WordFile, job: Job) -> Document:
    reader = _Reader(file, job)
    headers, footers = reader.margins("header"), reader.margins("footer")
    passages = [*headers, *reader.body(), *footers]
    changes = changes_in(file.revisable_roots()) if _has_tracked_changes(file) else []
    reworded = [(each.author, each.before, each.after) for each in changes if each.before != each.after]
    return Document([passage for passage in passages if passage.text], list(reader.notes()), changes=reworded)


class _Pages:
    """Word marks where each page began when it last saved. Typed breaks alone would tell only of some pages."""

    def __init__(self, body: Story) -> None:
        self.current = 1 if _holds(body, "lastRenderedPageBreak") else 0  # It stays 0 if pages are not known.
        self._follows_typed_break = False

    def split(self, text: str) -> list[tuple[int, str]]:
        """The text by page."""
        pieces: dict[int, str] = {}
        for piece in _BREAK.split(text):
            if piece in (_SAVED_BREAK, _TYPED_BREAK):
                is_counted_already = self._follows_typed_break and piece == _SAVED_BREAK
                if self.current and not is_counted_already:
                    self.current += 1
                self._follows_typed_break = piece == _TYPED_BREAK
            elif piece.strip():
                pieces[self.current] = f"{pieces.get(self.current, '')} {piece}"
                self._follows_typed_break = False
        return list(pieces.items())

    def of_row(self, cells: list[str]) -> int:
        """Word repeats a break in each cell that it cuts, so the cell with the most counts."""
        before, tallest = self.current, max(cells, key=lambda cell: cell.count(_SAVED_BREAK), default="")
        pieces = self.split(f"{tallest}|")
        return pieces[0][0] if tallest.lstrip(" ").startswith(_SAVED_BREAK) else before


class _Reader:
    def __init__(self, file: WordFile, job: Job) -> None:
        self._file, self._job = file, job
        self._lists, self._pages = ListCounter(file.numbering), _Pages(file.body)
        # Footnotes, endnotes and comments go by their kind and id.
        self._unread_notes = {
            _note_key(note): (story, note)
            for story in file.stories("footnotes", "endnotes", "comments")
            for note in story.root
        }
        self._note_numbers: dict[tuple[str, str], int] = {}
        self._has_hidden_text = False

    def body(self) -> Iterator[Passage]:
        story, heading, paragraphs, tables = self._file.body, "", 0, 0
        for block in story.blocks():
            asides: list[Aside] = []
            if isinstance(block, WordTable):
                tables += 1
                for number, cells in enumerate(self._rows(story, block, asides), 1):
                    location = Location(self._pages.of_row(cells), heading=heading, table=tables, row=number)
                    yield Passage(row_of(cells), location)
                    yield from _placed(asides, location)
                    asides.clear()
                continue
            with_breaks = self._paragraph(story, block, asides)
            pieces, text = self._pages.split(with_breaks), one_line(with_breaks)
            level = level_of(block, text)
            if text or asides:
                paragraphs += 1
            heading = heading_of(block, text) or heading
            for page, piece in pieces:
                yield Passage(one_line(piece), Location(page, heading=heading, paragraph=paragraphs), level)
            yield from _placed(asides, Location(self._pages.current, heading=heading, paragraph=paragraphs))

    def margins(self, part: Part) -> list[Passage]:
        lines = (line for story in self._file.stories(part) for line in self._with_asides(story, story.root))
        # The page number that is saved there is that of any one page.
        texts = dict.fromkeys(without_page_number(one_line(line)) for line in lines)
        return [Passage(text, Location(part=part)) for text in texts]

    def notes(self) -> Iterator[Text]:
        body = self._file.body
        if self._pages.current:
            yield Text("Pages are as Word last saved them.", "页码以 Word 上次保存时为准。")
        else:
            yield Text(
                "This file does not record its pages. Cite a heading, a clause or a paragraph (¶), never a page.",
                "此文件没有记录页码。",
            )
        if _has_tracked_changes(self._file):
            yield Text(
                "It has tracked changes, and is read as if all were accepted. list_revisions shows them.",
                "其中有修订，已按全部接受来读取。",
            )
        yield from form_fields(unfilled_in(body.root))
        if self._has_hidden_text:
            yield Text("Hidden text is left out.", "未读取隐藏文字。")
        if pictures := len(body.root.findall(".//{*}pic")):
            yield unread_pictures(pictures)
        if _holds(body, "altChunk", "OLEObject"):
            yield Text("Not read: files that are embedded in it.", "未读取其中嵌入的文件。")

    def _paragraph(self, story: Story, paragraph: Paragraph, asides: list[Aside]) -> str:
        """Its text, with its list number and its page breaks. What hangs on it is added to `asides`."""
        self._job.check()
        shown = []
        for segment in paragraph.segments():
            if segment.visibility == "shown":
                shown.append(segment)
            elif segment.visibility == "hidden" and segment.kind == "t":
                self._has_hidden_text = True
        runs = [self._run(run, list(segments)) for run, segments in groupby(shown, attrgetter("run"))]
        text = "".join(runs).replace("~~~~", "")
        is_hidden = not text.strip() and is_on(value_of(paragraph.element, "pPr/rPr/vanish"))
        label = "" if is_hidden else self._lists.next_label(paragraph)
        if label == "•" and (box := bullet(*self._file.numbering.bullet_of(paragraph))) in TICK_BOXES:
            label = box
        asides += [aside for segment in shown if segment.kind in ANCHORS for aside in self._asides(story, segment)]
        words = text.lstrip(_SAVED_BREAK + _TYPED_BREAK)
        return f"{text.removesuffix(words)}{label} {words}" if label and words.strip() else text

    def _run(self, run: Run | None, segments: list[Segment]) -> str:
        """With the formats that change its meaning."""
        text = "".join([shown_text(segment) if segment.kind == "t" else self._mark(segment) for segment in segments])
        if run is None:
            return text
        is_struck = is_on(run.setting("strike")) or is_on(run.setting("dstrike"))
        return f"~~{text}~~" if is_struck and text.strip() else text

    def _mark(self, segment: Segment) -> str:
        """What stands for a segment that is not typed text."""
        if segment.kind in NOTE_REFERENCES:
            return f"[^{self._note_numbers.setdefault(_note_key(segment.element), len(self._note_numbers) + 1)}]"
        if segment.kind == "lastRenderedPageBreak":
            return _SAVED_BREAK
        if segment.kind == "br" and segment.element.get(f"{W}type") == "page":
            return _TYPED_BREAK
        return " " if segment.text.isspace() else segment.text

    def _asides(self, story: Story, anchor: Segment) -> list[Aside]:
        if anchor.kind == "txbxContent":
            return [("text box", line) for line in self._with_asides(story, anchor.element)]
        if anchor.kind in EMBEDDED:
            return [("", line) for line in embedded_lines(anchor.element, self._file.package, story.part)]
        if (key := _note_key(anchor.element)) not in self._unread_notes:
            return []
        text = " ".join(self._with_asides(*self._unread_notes.pop(key)))
        if anchor.kind in NOTE_REFERENCES:
            return [("footnote", f"[^{self._note_numbers[key]}] {text}")]
        return [("comment", text)]

    def _with_asides(self, story: Story, container: Element) -> list[str]:
        asides: list[Aside] = []
        lines = list(self._lines(story, container, asides))
        return [*lines, *(text for _, text in asides)]

    def _lines(self, story: Story, container: Element, asides: list[Aside]) -> Iterator[str]:
        for block in story.blocks(container):
            if isinstance(block, Paragraph):
                yield self._paragraph(story, block, asides)
            elif container.tag == f"{W}tc":
                yield "; ".join(" / ".join(cells) for cells in self._rows(story, block, asides))
            else:
                yield from map(row_of, self._rows(story, block, asides))

    def _rows(self, story: Story, table: WordTable, asides: list[Aside]) -> Iterator[list[str]]:
        """A cell keeps its column, whatever is merged to its left."""
        above: dict[int, str] = {}
        for cells in table.rows():
            texts = [""] * (cells[-1].column + cells[-1].span) if cells else []
            for cell in cells:
                texts[cell.column] = " ".join(self._lines(story, cell.element, asides))
                if cell.is_merged_upward:
                    texts[cell.column] += continued(one_line(above.get(cell.column, "")))
                else:
                    above[cell.column] = texts[cell.column]
            yield texts


def _note_key(note_or_reference: Element) -> tuple[str, str]:
    return local_name(note_or_reference).removesuffix("Reference"), note_or_reference.get(ID, "")


def _has_tracked_changes(file: WordFile) -> bool:
    return _holds(file.body, "ins", "moveTo", *DELETED)


def _holds(story: Story, *names: str) -> bool:
    return next(story.root.iter(*(f"{{*}}{name}" for name in names)), None) is not None


def _placed(asides: list[Aside], location: Location) -> list[Passage]:
    return [Passage(one_line(text), location._replace(part=part)) for part, text in asides]
