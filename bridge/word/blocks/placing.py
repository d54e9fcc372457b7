"""Putting paragraphs and tables in, and taking them out.

A paragraph's properties and its section break belong to the mark that ends it. Word can't remove the last mark of a
cell or a story, so a change there is tracked on the mark before, and the last takes on other properties.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from bridge.ooxml import xml
from bridge.ooxml.xml import Element, local_name
from bridge.word.fields import fields_in
from bridge.word.markup import ID, W, ancestor, find, find_every, keep_spaces, replace, w
from bridge.word.paragraphs import Paragraph
from bridge.word.properties import properties_of, set_property
from bridge.word.revisions.tracker import Tracker, formats_of, runs_in
from bridge.word.stories import Story, WordTable
from bridge.word.structure import RANGE_MARKS, content_of, parent_of

PARAGRAPH, TABLE, CONTROL = f"{W}p", f"{W}tbl", f"{W}sdt"
_BLOCKS = (PARAGRAPH, TABLE, CONTROL, f"{W}customXml", f"{W}altChunk")
_CONTAINERS = tuple(W + name for name in ("body", "tc", "txbxContent", "hdr", "ftr", "footnote", "endnote"))
_FIELD_CODE = (f"{W}fldChar", f"{W}instrText")
_NOTE_NUMBERS = (f"{W}footnoteRef", f"{W}endnoteRef")


class Spot(NamedTuple):
    """A place between blocks."""

    story: Story
    block: Element
    is_after: bool


class Stretch(NamedTuple):
    """Paragraphs and tables that follow one another in a cell or a story."""

    story: Story
    blocks: list[Element]

    def holds(self, element: Element) -> bool:
        return not set(self.blocks).isdisjoint((element, *element.iterancestors()))

    def every(self, *tags: str) -> list[Element]:
        return [each for block in self.blocks for each in block.iter(*tags)]


def container_of(element: Element) -> Element:
    """The cell, the text box, the note or the story that it is directly in."""
    return next(element.iterancestors(*_CONTAINERS))


def blocks_in(story: Story, container: Element) -> list[Element]:
    """Those that are shown, with the paragraphs that run on into them."""
    groups = (each.elements if isinstance(each, Paragraph) else [each.element] for each in story.blocks(container))
    return [element for group in groups for element in group if element.getparent() is not None]


def neighbour(block: Element, *, before: bool = False) -> Element | None:
    """The next block, or the one before, as if every tracked change were accepted."""
    return next((each for each in block.itersiblings(*_BLOCKS, preceding=before) if not is_deleted(each)), None)


def ends_section(block: Element | None) -> bool:
    return block is not None and find(block, "pPr/sectPr") is not None


def is_blank(block: Element | None) -> bool:
    """Whether it is a paragraph that only makes space."""
    if block is None or block.tag != PARAGRAPH or ends_section(block):
        return False
    content = (each for run in runs_in(block) for each in content_of(run))
    return all(each.tag in (f"{W}t", f"{W}lastRenderedPageBreak") and not (each.text or "").strip() for each in content)


def put(tracker: Tracker, spot: Spot, new: Sequence[Element]) -> None:
    block, blocks = _outside_controls(spot), list(new)
    before, after = (block, neighbour(block)) if spot.is_after else (neighbour(block, before=True), block)
    # Word joins tables that touch, and ends nothing with one.
    if _is_table(blocks[0]) and _is_table(before):
        blocks.insert(0, w("p"))
    takes_mark = spot.is_after and block.tag == PARAGRAPH and (after is None or ends_section(block))
    if _is_table(blocks[-1]) and (after is None or _is_table(after) or takes_mark):
        blocks.append(w("p"))
    if spot.is_after and not takes_mark and blocks[0].tag == PARAGRAPH:
        deleted = takewhile(is_deleted, block.itersiblings(*_BLOCKS))
        block = next((each for each in reversed(list(deleted)) if _leading_field_ends(each)), block)
    for each in reversed(blocks) if spot.is_after else blocks:
        (block.addnext if spot.is_after else block.addprevious)(each)
    for each in blocks:
        if tracker.is_on:
            _spell_out_fields(each)
            _mark_controls(tracker, each, "Ins")
        tracker.inserted(each)
    if takes_mark:
        _pass_mark_on(tracker, block, blocks[-1])
    elif not spot.is_after:
        _keep_note_number_first(tracker, block, blocks[0])
    if after is not None and blocks[0].tag == PARAGRAPH and not takes_mark:
        at = len(find_every(blocks[0], "pPr"))
        blocks[0][at:at] = _leading_field_ends(after)


def remove(tracker: Tracker, stretch: Stretch, *, keeps_breaks: bool = False) -> None:
    """A section break stays unless all of its section goes. So do the marks of a field that goes on outside."""
    stretch = with_leading_code(stretch)
    kept = shared_runs(stretch)
    for piece in _pieces(_with_whole_controls(stretch.blocks)):
        before, last, after = neighbour(piece[0], before=True), piece[-1], neighbour(piece[-1])
        is_whole_section = ends_section(last) and (before is None or ends_section(before)) and not keeps_breaks
        if is_whole_section and after is not None:
            _pass_margins_on(last)
            needs_mark = False
        else:
            needs_mark = ends_section(last) or after is None or (_is_table(before) and _is_table(after))
        joins_before = before is not None and before.tag == PARAGRAPH and not ends_section(before)
        stays = last if needs_mark and last.tag == PARAGRAPH else None
        if needs_mark and stays is None and not joins_before:
            last.addnext(empty := w("p"))
            tracker.inserted(empty)
        for block in reversed(piece):
            _remove_block(tracker, block, kept, keeps_mark=block is stays)
        if stays is not None and before is not None and joins_before:
            _take_look(tracker, stays, before)
            tracker.delete_paragraph_end(before)
        elif stays is not None and _would_show(Paragraph(stays, stretch.story.styles)):
            _take_look(tracker, stays, w("p"))


def with_leading_code(stretch: Stretch) -> Stretch:
    """A paragraph that was deleted with tracking may have kept the start of a field, which now begins the next."""
    deleted = list(takewhile(is_deleted, stretch.blocks[0].itersiblings(*_BLOCKS, preceding=True)))
    while deleted and not (deleted[-1].tag == PARAGRAPH and runs_in(deleted[-1])):
        deleted.pop()
    return Stretch(stretch.story, [*reversed(deleted), *stretch.blocks])


def shared_runs(stretch: Stretch) -> set[Element]:
    """Those that the text outside it needs: a note's number, and the code of a field that it holds only part of."""
    inside = set(stretch.every(f"{W}r"))
    shared = {parent_of(number) for number in stretch.every(*_NOTE_NUMBERS)}
    for field in fields_in(stretch.story.root):
        runs = {parent_of(each) for each in (field.start, *field.code)}
        if not runs <= inside:
            shared |= runs & inside
    return shared


def set_formats(tracker: Tracker, properties: Element, formats: Element) -> None:
    """In the place of all that it has."""
    with tracker.changing(properties):
        old = {each.tag for each in formats_of(properties)}
        xml.remove(each for each in properties if each.tag in old)
        at = sum(local_name(each) in ("ins", "del", "moveFrom", "moveTo") for each in properties)
        properties[at:at] = list(formats_of(formats))


def _outside_controls(spot: Spot) -> Element:
    """What is put beside a content control's first or last paragraph goes beside the control."""
    block = spot.block
    while (parent := parent_of(block)).tag == f"{W}sdtContent" and neighbour(block, before=not spot.is_after) is None:
        block = parent_of(parent)
    return block


def _leading_field_ends(block: Element) -> list[Element]:
    """A table of contents often ends at the start of the next paragraph. Text that was put ahead of that end would be
    lost when Word updates the table."""

    def is_an_end(run: Element) -> bool:
        return [each.get(f"{W}fldCharType") for each in content_of(run)] == ["end"] and parent_of(run) is block

    return list(takewhile(is_an_end, runs_in(block))) if block.tag == PARAGRAPH else []


def _pass_mark_on(tracker: Tracker, old: Element, new: Element) -> None:
    """The new paragraph gets the old one's mark, and the old one a mark that counts as inserted."""
    if not tracker.is_on:
        for section in find_every(old, "pPr/sectPr"):
            set_property(properties_of(new), section)
        return
    wanted, properties = w("p", properties_of(new)), properties_of(old)
    new.insert(0, xml.copy(properties))
    tracker.renew_ids(new[0])
    xml.remove(find_every(properties, "sectPr"))
    tracker.mark_paragraph_end(old, "ins")
    _take_look(tracker, new, wanted)


def _keep_note_number_first(tracker: Tracker, old: Element, new: Element) -> None:
    numbers = [parent_of(each) for each in old.iter(*_NOTE_NUMBERS) if ancestor(each, "del") is None]
    if numbers and new.tag == PARAGRAPH:
        new.insert(len(find_every(new, "pPr")), copy := xml.copy(numbers[0]))
        xml.remove(each for each in content_of(copy) if each.tag not in _NOTE_NUMBERS)
        tracker.inserted(copy)
        number = next(numbers[0].iter(*_NOTE_NUMBERS))
        if (following := number.getnext()) is not None:
            tracker.cut_before(following)
        tracker.delete_runs(numbers[:1])


def _take_look(tracker: Tracker, paragraph: Element, model: Element) -> None:
    own, wanted = properties_of(paragraph), properties_of(xml.copy(model))
    set_formats(tracker, own, wanted)
    if find(own, "rPr") is not None or find(wanted, "rPr") is not None:
        set_formats(tracker, properties_of(own), properties_of(wanted))


def _with_whole_controls(blocks: Sequence[Element]) -> list[Element]:
    """A content control stands for its blocks if it has no others, unless nothing follows it."""
    chosen, lifted = set(blocks), list[Element]()
    for parent, group in groupby(blocks, parent_of):
        shown = (each for each in parent.iterchildren(*_BLOCKS) if not is_deleted(each))
        is_whole = parent.tag == f"{W}sdtContent" and chosen.issuperset(shown)
        lifted += [parent_of(parent)] if is_whole and neighbour(parent_of(parent)) is not None else group
    return lifted if lifted == blocks else _with_whole_controls(lifted)


def _pieces(blocks: Sequence[Element]) -> Iterator[list[Element]]:
    """Each has one parent, and a section break only at its end."""
    for _, siblings in groupby(blocks, parent_of):
        piece: list[Element] = []
        for block in list(siblings):
            piece.append(block)
            if ends_section(block):
                yield piece
                piece = []
        if piece:
            yield piece


def _remove_block(tracker: Tracker, block: Element, kept: Collection[Element], *, keeps_mark: bool) -> None:
    if tracker.is_on:
        _spell_out_fields(block)
        _mark_controls(tracker, block, "Del")
    if block.tag != PARAGRAPH:
        tracker.delete(block)
        return
    if tracker.is_on:
        tracker.delete_runs([run for run in runs_in(block) if run not in kept])
    else:
        needed = [each for each in block.iter(f"{W}r", *RANGE_MARKS) if each in kept or each.tag in RANGE_MARKS]
        block[:] = [*find_every(block, "pPr"), *needed]
    if not keeps_mark:
        tracker.delete_paragraph_end(block)


def _pass_margins_on(paragraph: Element) -> None:
    """A section with no header or footer of its own shows that of the one before, which is about to go."""
    sections = find_every(container_of(paragraph), ".//pPr/sectPr") + find_every(container_of(paragraph), "sectPr")
    [own] = find_every(paragraph, "pPr/sectPr")
    for following in sections[sections.index(own) + 1 :][:1]:
        has = {(each.tag, each.get(f"{W}type")) for each in following}
        for reference in own.iterchildren(f"{W}headerReference", f"{W}footerReference"):
            if (reference.tag, reference.get(f"{W}type")) not in has:
                following.insert(0, xml.copy(reference))


def _spell_out_fields(block: Element) -> None:
    """Only runs can be tracked, so a simple field becomes a complex one."""

    def mark(kind: str) -> Element:
        return w("r", w("fldChar", fldCharType=kind))

    for field in list(block.iter(f"{W}fldSimple")):
        code = keep_spaces(w("instrText"))
        code.text = field.get(f"{W}instr", "")
        result = [each for each in field if each.tag != f"{W}fldData"]
        replace(field, mark("begin"), w("r", code), mark("separate"), *result, mark("end"))


def _mark_controls(tracker: Tracker, block: Element, kind: str) -> None:
    """Each of a content control's two tags is tracked by a range around it. Those in a table go with their rows."""
    for content in list(block.iter(f"{W}sdtContent")):
        control = parent_of(content)
        if container_of(control) is container_of(block) and block.tag != TABLE:
            opening, closing = (tracker.mark(f"customXml{kind}RangeStart") for _ in range(2))
            control.addprevious(opening)
            content.insert(0, w(f"customXml{kind}RangeEnd", id=opening.get(ID)))
            content.append(closing)
            control.addnext(w(f"customXml{kind}RangeEnd", id=closing.get(ID)))


def _would_show(paragraph: Paragraph) -> bool:
    """Even when it is empty: as a number, or in the table of contents."""
    return bool(paragraph.heading_level) or paragraph.setting("pPr/numPr/numId") not in (None, "0")


def _is_table(block: Element | None) -> bool:
    return block is not None and block.tag == TABLE


def is_deleted(block: Element) -> bool:
    """Whether tracked changes have deleted all that shows of it."""
    if block.tag == TABLE:
        return next(WordTable(block).rows(), None) is None
    if block.tag == CONTROL:
        inner = [each for content in find_every(block, "sdtContent") for each in content.iterchildren(*_BLOCKS)]
        return all(map(is_deleted, inner))
    is_marked = any(find(block, f"pPr/rPr/{name}") is not None for name in ("del", "moveFrom"))
    return is_marked and all(each.tag in _FIELD_CODE for run in runs_in(block) for each in content_of(run))
