"""Bookmarks and comments go along with a tracked move, and must come back if it is rejected."""

from collections.abc import Collection, Iterator

from bridge.ooxml.xml import Element
from bridge.word.markup import ID, W, ancestor, find
from bridge.word.revisions.tracker import AUTHOR, DELETIONS, INSERTIONS
from bridge.word.structure import parent_of

_KINDS = {f"{W}bookmark{edge}": "bookmark" for edge in ("Start", "End")}
_KINDS |= {f"{W}comment{part}": "comment" for part in ("RangeStart", "RangeEnd", "Reference")}
_TEXTS = (f"{W}t", f"{W}delText")


def return_marks(rejected: Collection[Element]) -> None:
    """Before these changes are rejected. Not every move is marked as one, so its two places are told by their words."""
    origins = _paragraphs_of(rejected, DELETIONS)
    twins = {
        new: old
        for key, moved in _paragraphs_of(rejected, INSERTIONS).items()
        if len(moved) == len(origins.get(key, ()))
        for new, old in zip(moved, origins[key], strict=True)
    }
    ranges: dict[tuple[str, str | None], list[Element]] = {}
    for root in {paragraph.getroottree().getroot() for paragraph in twins}:
        for mark in root.iter(*_KINDS):
            ranges.setdefault((_KINDS[mark.tag], mark.get(ID)), []).append(mark)
    whole = {mark for marks in ranges.values() if all(ancestor(each, "p") in twins for each in marks) for mark in marks}
    for new, old in twins.items():
        for offset, mark in [(offset, mark) for offset, mark in _with_offsets(new, *_KINDS) if mark in whole]:
            following = next((run for at, run in _with_offsets(old, f"{W}r") if at >= offset and _text(run)), None)
            is_alone_in_run = mark.tag == f"{W}commentReference" and find(parent_of(mark), "t") is None
            if is_alone_in_run or mark.tag != f"{W}commentReference":
                (old.append if following is None else following.addprevious)(
                    parent_of(mark) if is_alone_in_run else mark
                )


def _paragraphs_of(changes: Collection[Element], tags: Collection[str]) -> dict[tuple[str | None, str], list[Element]]:
    """Those whose words are all in such changes, by their author and their words."""
    words: dict[tuple[Element | None, str | None], str] = {}
    for change in changes:
        if change.tag in tags and (text := _text(change)):
            key = ancestor(change, "p"), change.get(AUTHOR)
            words[key] = words.get(key, "") + text
    found: dict[tuple[str | None, str], list[Element]] = {}
    for (paragraph, author), text in words.items():
        if paragraph is not None and len(text) == len(_text(paragraph)):
            found.setdefault((author, _text(paragraph)), []).append(paragraph)
    return found


def _with_offsets(paragraph: Element, *tags: str) -> Iterator[tuple[int, Element]]:
    offset = 0
    for each in paragraph.iter(*tags, *_TEXTS):
        if each.tag in _TEXTS:
            offset += len(each.text or "")
        else:
            yield offset, each


def _text(element: Element) -> str:
    return "".join(each.text or "" for each in element.iter(*_TEXTS))
