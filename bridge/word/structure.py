"""Cutting and joining runs and paragraphs, which changes no text."""

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import W, find, find_every

RANGE_MARKS = tuple(
    f"{W}{kind}{edge}"
    for kind in ("bookmark", "commentRange", "perm", "moveFromRange", "moveToRange")
    for edge in ("Start", "End")
)
"""Each has its other end somewhere else, so it must outlive the text around it."""


def content_of(element: Element) -> list[Element]:
    """The children of a run or a paragraph, less its properties."""
    return [child for child in element if child.tag not in (f"{W}rPr", f"{W}pPr")]


def cut_before(child: Element) -> Element:
    """Move it and what follows it to a twin of its parent, which is returned. The twin has the same properties."""
    parent = parent_of(child)
    twin = parent.makeelement(parent.tag)
    twin.attrib.update(parent.items())
    twin.extend([*map(xml.copy, find_every(parent, "rPr")), child, *child.itersiblings()])
    parent.addnext(twin)
    return twin


def next_paragraph(paragraph: Element) -> Element | None:
    """None if a table comes first, or the end of the cell, the control or the story."""
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt", f"{W}customXml"), None)
    return following if following is not None and following.tag == f"{W}p" else None


def join_to_next(paragraph: Element) -> None:
    """Take away its mark, so that its content begins the next paragraph, whose properties hold.

    With no paragraph next it stays, unless it is empty and Word needs none there."""
    if (following := next_paragraph(paragraph)) is not None:
        between = []
        for sibling in paragraph.itersiblings():
            if sibling is following:
                break
            between.append(sibling)
        at = len(find_every(following, "pPr"))
        following[at:at] = [*content_of(paragraph), *between]
        xml.remove([paragraph])
    elif find(paragraph, ".//r") is None and not _is_needed(paragraph):
        remove_keeping_ranges(paragraph)
    elif (
        _holds_only_comments(paragraph) and (earlier := paragraph.getprevious()) is not None and earlier.tag == f"{W}p"
    ):
        earlier.extend(content_of(paragraph))
        xml.remove([paragraph])


def remove_keeping_ranges(element: Element) -> None:
    """The ends of bookmarks and comments in it take its place."""
    for mark in list(element.iter(*RANGE_MARKS)):
        element.addprevious(mark)
    xml.remove([element])


def parent_of(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent


def _holds_only_comments(paragraph: Element) -> bool:
    """As is left when the move of a paragraph with a comment is rejected."""
    content = {each.tag for run in find_every(paragraph, ".//r") for each in content_of(run)}
    return content == {f"{W}commentReference"} and find(paragraph, "pPr/sectPr") is None


def _is_needed(paragraph: Element) -> bool:
    """A cell or a story must end with a paragraph, and two tables with none between them become one."""
    blocks = (f"{W}p", f"{W}tbl", f"{W}sdt")
    before = next(paragraph.itersiblings(*blocks, preceding=True), None)
    after = next(paragraph.itersiblings(*blocks), None)
    if after is None:
        return before is None or before.tag == f"{W}tbl"
    return before is not None and before.tag == after.tag == f"{W}tbl"
