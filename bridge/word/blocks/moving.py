"""Moving paragraphs, tables, rows and runs. A copy goes to the new place, and the original is then removed."""

from collections.abc import Collection, Iterable, Sequence

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.blocks.placing import PARAGRAPH, TABLE, Spot, Stretch, put, remove, shared_runs, with_leading_code
from bridge.word.file import WordFile
from bridge.word.markup import ID, W, drop_paragraph_ids, find, find_every, w
from bridge.word.paragraphs import NOTE_REFERENCES
from bridge.word.revisions.changes import changes_in
from bridge.word.revisions.resolving import resolve
from bridge.word.revisions.tracker import AUTHOR, INSERTIONS, Tracker
from bridge.word.structure import RANGE_MARKS, parent_of

_NOTE_REFERENCES = tuple(W + name for name in NOTE_REFERENCES)
_COMMENT = f"{W}commentReference"
_NOT_SHOWN_AS_MOVED = (TABLE, f"{W}fldChar", f"{W}fldSimple", f"{W}sdt", *_NOTE_REFERENCES)


class Move:
    """Bookmarks and comments can be in one place only, and go to the new one."""

    def __init__(
        self, file: WordFile, tracker: Tracker, originals: Sequence[Element], staying: Collection[Element] = ()
    ) -> None:
        """`staying` are runs that are not copied."""
        self._file, self._tracker = file, tracker
        _take_in_ends(originals)
        marks = [mark for block in originals for mark in block.iter(*RANGE_MARKS)]
        keys = {(mark.tag, mark.get(ID)) for mark in marks}
        going = {mark for mark in marks if (_other_end(mark.tag), mark.get(ID)) in keys}
        if tracker.is_on:
            going = {mark for mark in going if "move" not in xml.local_name(mark)}
        left_out = {*staying, *(set(marks) - going)}
        holder = w("body", *(_copy_without(block, left_out) for block in originals))
        drop_paragraph_ids(holder)
        xml.remove(find_every(holder, "p/pPr/sectPr"))
        xml.remove([*going, *(each for block in originals for each in block.iter(_COMMENT))])
        if tracker.is_on:
            _accept_all(holder)
            self._renew(holder)
        else:
            for properties in find_every(holder, "p/pPr"):
                tracker.renew_ids(properties)
        self.copies = list(holder)

    def finish(self) -> None:
        """Once the copies are in place. A comment's mark is not tracked, or rejecting the move would delete it."""
        for mark in [each for copy in self.copies for each in copy.iter(_COMMENT)]:
            if (change := parent_of(run := parent_of(mark))).tag in INSERTIONS and find(run, "t") is None:
                self._tracker.put_beside(run, xml.copy(run))
                xml.remove([run, *([change] if len(change) == 1 else [])])

    def _renew(self, copy: Element) -> None:
        """Until the move is accepted both are there, so the copy needs its own notes and ids."""
        xml.remove(find_every(copy, ".//sdtPr/id"))
        drawings = list(copy.iter("{*}docPr"))
        for number, drawing in enumerate(drawings, unused_drawing_id(self._file) if drawings else 0):
            drawing.set("id", str(number))
        for reference in copy.iter(*_NOTE_REFERENCES):
            kind = xml.local_name(reference).removesuffix("Reference")
            for story in self._file.stories(f"{kind}s"):
                for note in [each for each in story.root if each.get(ID) == reference.get(ID)]:
                    twin = unlinked_copy(note)
                    twin.set(ID, str(max(int(each.get(ID, 0)) for each in story.root) + 1))
                    story.root.append(twin)
                    reference.set(ID, twin.get(ID, ""))


def move_blocks(file: WordFile, tracker: Tracker, stretch: Stretch, spot: Spot) -> list[Element]:
    """Gives the blocks at their new place. Section breaks stay where they are."""
    stretch = with_leading_code(stretch)
    is_plain = not stretch.every(*_NOT_SHOWN_AS_MOVED) and not any(AUTHOR in each.attrib for each in stretch.every())
    move = Move(file, tracker, stretch.blocks, shared_runs(stretch))
    put(tracker, spot, move.copies)
    remove(tracker, stretch, keeps_breaks=True)
    if tracker.is_on and is_plain and _are_marked(stretch.blocks, "del") and _are_marked(move.copies, "ins"):
        name = f"move{tracker.new_id()}"
        _mark_as_moved(tracker, stretch.blocks, "del", "moveFrom", name)
        _mark_as_moved(tracker, move.copies, "ins", "moveTo", name)
    move.finish()
    return move.copies


def unlinked_copy(element: Element) -> Element:
    """As it reads, with no tracked changes, and nothing that must be the only one of its kind."""
    holder = w("body", copy := xml.copy(element))
    drop_paragraph_ids(holder)
    xml.remove([*copy.iter(*RANGE_MARKS, _COMMENT, *_NOTE_REFERENCES), *find_every(copy, ".//sdtPr/id")])
    _accept_all(holder)
    return copy


def unused_drawing_id(file: WordFile) -> int:
    """All that are higher are unused too."""
    ids = (each.get("id", "") for story in file.text_stories for each in story.root.iter("{*}docPr"))
    return max((int(each) for each in ids if each.isdecimal()), default=0) + 1


def _copy_without(original: Element, left_out: Collection[Element]) -> Element:
    copy = xml.copy(original)
    xml.remove(twin for each, twin in zip(original.iter(), copy.iter(), strict=True) if each in left_out)
    return copy


def _take_in_ends(blocks: Iterable[Element]) -> None:
    """Word often saves the end of a paragraph's bookmark after the paragraph."""
    for block in blocks:
        while block.tag == PARAGRAPH and (end := block.getnext()) is not None and end.tag == f"{W}bookmarkEnd":
            block.append(end)


def _other_end(tag: str) -> str:
    return f"{tag.removesuffix('Start')}End" if tag.endswith("Start") else f"{tag.removesuffix('End')}Start"


def _accept_all(holder: Element) -> None:
    resolve([mark for change in changes_in([holder]) for mark in change.marks], accept=True)


def _are_marked(paragraphs: Iterable[Element], name: str) -> bool:
    return all(find(paragraph, f"pPr/rPr/{name}") is not None for paragraph in paragraphs)


def _mark_as_moved(tracker: Tracker, paragraphs: Sequence[Element], old: str, new: str, name: str) -> None:
    """Word pairs the two places by the name of their ranges."""
    for paragraph in paragraphs:
        for change in list(paragraph.iter(W + old)):
            change.tag = W + new
        for text in paragraph.iter(f"{W}delText"):
            text.tag = f"{W}t"
    start = tracker.mark(f"{new}RangeStart")
    start.set(f"{W}name", name)
    paragraphs[0].insert(1, start)
    paragraphs[-1].addnext(w(f"{new}RangeEnd", id=start.get(ID)))
