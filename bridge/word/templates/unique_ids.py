"""Copies share their originals' ids, and Word calls a document unreadable if it meets one twice."""

from itertools import count

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.markup import ID, W, drop_paragraph_ids, find_every

_REVISIONS = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "trPrChange", "tcPrChange", "tblPrChange")
_RANGES = ("bookmark", "commentRange", "perm", "moveFromRange", "moveToRange")
_ANCHORS = (
    *(f"{kind}{edge}" for kind in _RANGES for edge in ("Start", "End")),
    *("commentReference", "footnoteReference", "endnoteReference"),
)


class UniqueIds:
    """Of one document."""

    def __init__(self) -> None:
        self._unused = map(str, count(1_000_000))  # Far above those in the parts that stay as they are.
        self._anchored: set[tuple[str, str | None]] = set()

    def renew(self, root: Element) -> None:
        """Bookmarks and comments stay with the first copy. Ids that Word makes by itself are dropped."""
        drop_paragraph_ids(root)
        xml.remove(find_every(root, ".//sdtPr/id"))
        for drawing in root.iter("{*}docPr"):
            drawing.set("id", next(self._unused))
        for revision in root.iter(*(W + name for name in _REVISIONS)):
            revision.set(ID, next(self._unused))
        for anchor in list(root.iter(*(W + name for name in _ANCHORS))):
            if (key := (anchor.tag, anchor.get(ID))) in self._anchored:
                xml.remove([anchor])
            self._anchored.add(key)
