"""Changes to a Word file's content. They are made outright, or marked as tracked, by the same calls."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import count

from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.xml import Element, local_name
from bridge.word.markup import ID, MAIN, W, find, find_every, w
from bridge.word.properties import properties_of, set_property
from bridge.word.structure import (
    content_of,
    cut_before,
    join_to_next,
    next_paragraph,
    parent_of,
    remove_keeping_ranges,
)

AUTHOR, DATE = f"{W}author", f"{W}date"
INSERTIONS, DELETIONS = (f"{W}ins", f"{W}moveTo"), (f"{W}del", f"{W}moveFrom")
WHEN_DELETED = {f"{W}t": f"{W}delText", f"{W}instrText": f"{W}delInstrText"}
NOT_FORMATS = {
    "rPr": ("ins", "del", "moveFrom", "moveTo"),
    "pPr": ("rPr", "sectPr"),
    "trPr": ("ins", "del"),
    "tcPr": ("cellIns", "cellDel", "cellMerge"),
    "sectPr": ("headerReference", "footerReference"),
}
"""The children of each kind of properties that a tracked change of format neither records nor restores."""


class Tracker:
    def __init__(self, roots: Sequence[Element], author: str, *, is_on: bool) -> None:
        """`roots` are those of every story, since an id must be unique in the whole file."""
        self.author, self.is_on, self._roots = storable(author), is_on, roots
        # Word writes the local time, though with a Z, and shows it as it stands.
        self.date = datetime.now().strftime("%Y-%m-%dT%H:%M:00Z")
        self._pieces: dict[Element, list[Element]] = {}

    def new_id(self) -> str:
        """For a tracked change, a bookmark or a comment."""
        return str(next(self._unused_ids))

    def mark(self, name: str, *children: Element) -> Element:
        """A new ins, del, cellIns, rPrChange or the like."""
        return w(name, *children, id=self.new_id(), author=self.author, date=self.date)

    def renew_ids(self, copy: Element) -> None:
        """Of the tracked changes in something that was copied."""
        for element in copy.iter():
            if AUTHOR in element.attrib:
                element.set(ID, self.new_id())

    def cut_before(self, child: Element) -> Element:
        """Cut a run or a tracked change in two, and give the half that begins with `child`."""
        original, twin = parent_of(child), cut_before(child)
        if ID in twin.attrib:
            self._record_piece(original, twin)
        for pair in zip(find_every(original, "rPr/rPrChange"), find_every(twin, "rPr/rPrChange"), strict=True):
            self._record_piece(*pair)
        return twin

    def pieces_of(self, mark: Element) -> list[Element]:
        """A tracked change's mark, and those that have been cut from it."""
        return self._pieces.get(mark, [mark])

    def put_beside(self, run: Element, new: Element, *, before: bool = False) -> None:
        """Outside any tracked change that the run is in, so that `new` is not taken for a part of it."""
        while (parent := parent_of(run)).tag in (*INSERTIONS, *DELETIONS):
            first_of_rest = run if before else run.getnext()
            if first_of_rest is not None and first_of_rest.getprevious() is not None:
                self.cut_before(first_of_rest)
                before = False
            run = parent
        (run.addprevious if before else run.addnext)(new)

    def inserted(self, element: Element) -> None:
        """Mark a new run, paragraph, row or table, with all that is in it. A run must be in its place already."""
        if self.is_on:
            self._wrap(runs_in(element), "ins")
            for paragraph in _own(element, "p"):
                self.mark_paragraph_end(paragraph, "ins")
            for row in _own(element, "tr"):
                self._mark_row(row, "ins")

    def delete_runs(self, runs: Iterable[Element]) -> None:
        """As in Word, what the same author inserted goes outright."""
        kept = []
        for run in runs:
            parent = parent_of(run)
            if self.is_on and not (parent.tag == f"{W}ins" and parent.get(AUTHOR) == self.author):
                kept.append(run)
                continue
            parent.remove(run)
            if parent.tag in (*INSERTIONS, f"{W}fldSimple") and not len(parent):
                xml.remove([parent])
        for run in kept:
            for child in run:
                child.tag = WHEN_DELETED.get(child.tag, child.tag)
        self._wrap(kept, "del")

    def delete(self, element: Element) -> None:
        """A paragraph, a row or a table, with all that is in it. A paragraph that Word needs is only emptied."""
        rows = _own(element, "tr") if self.is_on else []
        own = [row for row in rows if self._is_own(find(row, "trPr/ins"))]
        is_all_own = bool(own) and own == rows and element.tag != f"{W}sdt"
        if is_all_own or (not self.is_on and element.tag != f"{W}p"):
            remove_keeping_ranges(element)
            return
        for row in own if own != rows else ():
            remove_keeping_ranges(row)
        for table in [each for each in _own(element, "tbl") if find(each, ".//tr") is None]:
            remove_keeping_ranges(table)
        self.delete_runs(runs_in(element))
        for row in _own(element, "tr"):
            self._mark_row(row, "del")
        for paragraph in _own(element, "p"):
            self.delete_paragraph_end(paragraph)

    def delete_paragraph_end(self, paragraph: Element) -> None:
        """So that it runs on into the next."""
        is_own = self._is_own(find(paragraph, "pPr/rPr/ins")) and next_paragraph(paragraph) is not None
        if self.is_on and not is_own:
            self.mark_paragraph_end(paragraph, "del")
        else:
            join_to_next(paragraph)

    def mark_paragraph_end(self, paragraph: Element, name: str) -> None:
        """`name` is ins, del, moveFrom or moveTo."""
        if self.is_on and find(paragraph, f"pPr/rPr/{name}") is None:
            set_property(properties_of(properties_of(paragraph)), self.mark(name))

    def end_paragraph_before(self, child: Element) -> Element:
        """What comes before it in its paragraph becomes a new one, which is returned. The old keeps the old mark."""
        old = parent_of(child)
        earlier = list(child.itersiblings(preceding=True))[::-1]
        new = w("p", *(xml.copy(each) if each.tag == f"{W}pPr" else each for each in earlier))
        xml.remove([*find_every(new, "pPr/sectPr"), *find_every(new, "pPr//*[@author]")])
        old.addprevious(new)
        self.mark_paragraph_end(new, "ins")
        return new

    @contextmanager
    def changing(self, properties: Element) -> Iterator[Element]:
        """Change an rPr, pPr, trPr, tcPr, tblPr or sectPr within the block. What it was is recorded, if it differs."""
        name = local_name(properties)
        before = formats_of(properties) if self.is_on else None
        yield properties
        if before is None:
            return
        if (earlier := find(properties, f"{name}Change")) is not None:
            properties.append(earlier)  # It knows the original format, and must stay last.
        elif list(map(xml.canonical, before)) != list(map(xml.canonical, formats_of(properties))):
            properties.append(self.mark(f"{name}Change", before))

    def _record_piece(self, mark: Element, piece: Element) -> None:
        piece.set(ID, self.new_id())
        self._pieces[piece] = self._pieces.setdefault(mark, [mark])
        self._pieces[piece].append(piece)

    def _is_own(self, mark: Element | None) -> bool:
        return mark is not None and mark.get(AUTHOR) == self.author

    def _wrap(self, runs: Iterable[Element], name: str) -> None:
        wrapper = None
        for run in runs:
            if wrapper is None or run.getprevious() is not wrapper:
                run.addprevious(wrapper := self.mark(name))
            wrapper.append(run)

    def _mark_row(self, row: Element, name: str) -> None:
        properties = properties_of(row)
        if find(properties, name) is None:
            properties.insert(len(properties) - len(find_every(properties, "trPrChange")), self.mark(name))

    @cached_property
    def _unused_ids(self) -> Iterator[int]:
        taken = {each for root in self._roots for each in xml.attribute_values(root, MAIN, "id")}
        return (number for number in count(1) if str(number) not in taken)


def formats_of(properties: Element) -> Element:
    """A copy of the properties that holds only formats."""
    name = local_name(properties)
    others = (f"{name}Change", *NOT_FORMATS.get(name, ()))
    return w(name, *(xml.copy(child) for child in properties if local_name(child) not in others))


def _own(element: Element, name: str) -> list[Element]:
    """Less those in its text boxes, which come and go with the run that holds them."""
    boxed = {each for box in element.iter(f"{W}txbxContent") for each in box.iter(W + name)}
    return [each for each in element.iter(W + name) if each not in boxed]


def runs_in(element: Element) -> list[Element]:
    """Those that are not deleted yet. Of an equation too."""
    if local_name(element) == "r":
        return [element]
    children = (child for child in content_of(element) if child.tag not in DELETIONS)
    return [run for child in children for run in runs_in(child)]
