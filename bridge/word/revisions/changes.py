"""The tracked changes in a file, as a reader sees them: marks that touch, by one author, are one change."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from bridge.ooxml.document_package import children
from bridge.ooxml.xml import Element, local_name
from bridge.passages.text import one_line
from bridge.word.markup import ID, W, ancestor, find, find_every
from bridge.word.revisions.tracker import AUTHOR, DATE, DELETIONS, INSERTIONS
from bridge.word.structure import content_of, parent_of

Kind = Literal["inserted", "deleted", "replaced", "moved", "formatted"]

ADDING = (*INSERTIONS, f"{W}cellIns", f"{W}customXmlInsRangeStart", f"{W}customXmlMoveToRangeStart")
REMOVING = (*DELETIONS, f"{W}cellDel", f"{W}customXmlDelRangeStart", f"{W}customXmlMoveFromRangeStart")

_OF_TABLES = tuple(f"{W}{name}Change" for name in ("tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr"))
_OF_TEXT = tuple(f"{W}{name}Change" for name in ("rPr", "pPr", "sectPr", "numbering"))
_MOVE_STARTS = (f"{W}moveFromRangeStart", f"{W}moveToRangeStart")
_MOVES = (f"{W}moveFrom", f"{W}moveTo")
_MARKS = (*ADDING, *REMOVING, *_OF_TABLES, *_OF_TEXT, *_MOVE_STARTS, f"{W}cellMerge")
_RANGE_ENDS = tuple(tag.replace("Start", "End") for tag in _MARKS if tag.endswith("Start"))
_SPACES = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "drawing": "[picture]"}
_PARAGRAPH_END = " ¶ "


@dataclass(eq=False)
class TrackedChange:
    author: str
    date: str
    marks: list[Element] = field(default_factory=list)

    @property
    def kind(self) -> Kind:
        tags = {mark.tag for mark in self.marks if not is_of_numbering(mark)}
        if tags & set(_MOVES):
            return "moved"
        adds, removes = tags & set(ADDING), tags & set(REMOVING)
        return "replaced" if adds and removes else "inserted" if adds else "deleted" if removes else "formatted"

    @property
    def before(self) -> str:
        return _words(mark for mark in self.marks if mark.tag in REMOVING)

    @property
    def after(self) -> str:
        return _words(mark for mark in self.marks if mark.tag in ADDING and not is_of_numbering(mark))

    @property
    def formatted_words(self) -> str:
        """Those of the runs, paragraphs or cells whose format changed."""
        owners = dict.fromkeys(owner for mark in self.marks if (owner := _owner_of(mark)) is not None)
        outermost = (owner for owner in owners if not any(each in owners for each in owner.iterancestors()))
        return one_line("".join(_text_in(owner) + ("" if owner.tag == f"{W}r" else " ") for owner in outermost))


def changes_in(roots: Iterable[Element]) -> list[TrackedChange]:
    """In the order of the text."""
    walk = _Walk()
    for root in roots:
        walk.story(root)
    return walk.changes


def is_of_numbering(mark: Element) -> bool:
    return ancestor(mark, "numPr") is not None


def is_paragraph_end(mark: Element) -> bool:
    return mark.tag in (*INSERTIONS, *DELETIONS) and ancestor(mark, "pPr") is not None and not is_of_numbering(mark)


def _owner_of(mark: Element) -> Element | None:
    """The run, paragraph, cell, row or table whose properties hold the mark."""
    return next(mark.iterancestors(*(W + name for name in ("r", "p", "tc", "tr", "tbl"))), None)


class _Walk:
    def __init__(self) -> None:
        self.changes: list[TrackedChange] = []
        self._text: TrackedChange | None = (
            None  # The change that the next mark would continue, and the same for formats.
        )
        self._format: TrackedChange | None = None
        self._with_marks: set[Element] = set()
        self._moves: dict[str, TrackedChange] = {}  # By the name that both ends of a move have.
        self._move: TrackedChange | None = None
        self._tables: dict[tuple[Element, str], TrackedChange] = {}
        self._ranges: dict[tuple[str, str | None], TrackedChange] = {}

    def story(self, root: Element) -> None:
        marks = root.iter(*_MARKS, *_RANGE_ENDS)
        self._with_marks = {each for mark in marks for each in (mark, *mark.iterancestors())}
        self._text = self._format = None
        self._through(root)

    def _through(self, element: Element, *, is_marked: bool = False) -> None:
        """`is_marked` says that it is within something that was inserted or deleted."""
        if element not in self._with_marks:
            if element.tag == f"{W}p" or next(element.iterdescendants(f"{W}t", f"{W}p"), None) is not None:
                self._text, self._format = self._text if is_marked else None, None
        elif element.tag == f"{W}p":
            self._paragraph(element, is_marked=is_marked)
        elif element.tag in (f"{W}tr", f"{W}tc"):
            self._row_or_cell(element, is_marked=is_marked)
        elif element.tag in _RANGE_ENDS:
            if change := self._ranges.get((element.tag.replace("End", "Start"), element.get(ID))):
                change.marks.append(element)
        elif element.tag in (*_OF_TEXT, *_OF_TABLES):
            self._add(element)  # What it holds is the old format.
        else:
            if element.tag in _MARKS:
                self._add(element)
            elif element.tag == f"{W}r" and find(element, "t") is not None:
                self._text = self._text if is_marked else None
                self._format = None if find(element, "rPr/rPrChange") is None else self._format
            for child in children(element):
                self._through(child, is_marked=is_marked or element.tag in _MARKS)

    def _paragraph(self, paragraph: Element, *, is_marked: bool) -> None:
        """Its properties come first in the XML, but are those of its end."""
        for child in (*content_of(paragraph), *find_every(paragraph, "pPr")):
            self._through(child, is_marked=is_marked)
        if not is_marked and not any(map(is_paragraph_end, find_every(paragraph, "pPr/rPr/*"))):
            self._text = None
        self._format = None

    def _row_or_cell(self, element: Element, *, is_marked: bool) -> None:
        properties = find_every(element, f"{local_name(element)}Pr/*")
        is_whole = any(each.tag in (*ADDING, *REMOVING) for each in properties)
        self._text = self._text if is_marked else None
        for child in children(element):
            self._through(child, is_marked=is_marked or is_whole)
        self._text = self._text if is_marked else None

    def _add(self, mark: Element) -> None:
        change = self._change_for(mark)
        change.marks.append(mark)
        self._ranges[mark.tag, mark.get(ID)] = change

    def _change_for(self, mark: Element) -> TrackedChange:
        if mark.tag in _MOVE_STARTS:
            name = mark.get(f"{W}name", "")
            self._move = self._moves[name] = self._moves.get(name) or self._new(mark)
            return self._move
        if mark.tag in _MOVES:
            self._move = self._continued(self._move, mark)
            return self._move
        if mark.tag in (*_OF_TABLES, f"{W}cellMerge"):
            return self._of_table(mark)
        if mark.tag in _OF_TEXT or is_of_numbering(mark):
            self._format = self._continued(self._format, mark)
            return self._format
        self._text = self._continued(self._text, mark)
        return self._text

    def _of_table(self, mark: Element) -> TrackedChange:
        table = next(mark.iterancestors(f"{W}tbl"), parent_of(mark))
        # A change of the columns' widths names no author.
        signed = mark if AUTHOR in mark.attrib else next((e for e in table.iter(*_OF_TABLES) if e.get(AUTHOR)), mark)
        if (key := (table, signed.get(AUTHOR, ""))) not in self._tables:
            self._tables[key] = self._new(signed)
        return self._tables[key]

    def _continued(self, change: TrackedChange | None, mark: Element) -> TrackedChange:
        return change if change and change.author == mark.get(AUTHOR, "") else self._new(mark)

    def _new(self, mark: Element) -> TrackedChange:
        self.changes.append(change := TrackedChange(mark.get(AUTHOR, ""), mark.get(DATE, "")))
        return change


def _words(marks: Iterable[Element]) -> str:
    text = "".join(_PARAGRAPH_END if is_paragraph_end(mark) else _text_in(mark) for mark in marks)
    return one_line(text).strip("¶ ") or one_line(text)


def _text_in(element: Element) -> str:
    if (name := local_name(element)) in ("t", "delText"):
        return element.text or ""
    if name in _SPACES or name.endswith("Pr"):
        return _SPACES.get(name, "")
    return "".join(map(_text_in, children(element))) + (" " if name == "p" else "")
