"""Word saves a text box twice, for newer and older programs. Only the first form is edited, and the second follows."""

from collections.abc import Iterator, Sequence

from bridge.ooxml import xml
from bridge.ooxml.document_package import ALTERNATIVES
from bridge.ooxml.xml import Element
from bridge.word.markup import W
from bridge.word.revisions.tracker import Tracker
from bridge.word.structure import RANGE_MARKS

_BOX = f"{W}txbxContent"


class TextBoxes:
    def __init__(self, roots: Sequence[Element]) -> None:
        self._roots = roots
        self._as_opened = {xml.canonical(box) for first, _ in self._forms() for box in _boxes_in(first)}

    def update_older_forms(self, tracker: Tracker) -> None:
        for first, older in self._forms():
            boxes, twins = _boxes_in(first), _boxes_in(older)
            if all(xml.canonical(box) in self._as_opened for box in boxes):
                continue
            if len(boxes) != len(twins):  # There is no telling which is which, and the old words must not stay.
                xml.remove([older])
                continue
            for box, twin in zip(boxes, twins, strict=True):
                twin[:] = map(xml.copy, box)
                xml.remove(twin.iter(*RANGE_MARKS, f"{W}commentReference"))
                tracker.renew_ids(twin)

    def _forms(self) -> Iterator[tuple[Element, Element]]:
        """The innermost first."""
        for root in self._roots:
            for both in reversed(list(root.iter(ALTERNATIVES))):
                if len(both) > 1:
                    yield both[0], both[-1]


def _boxes_in(element: Element) -> list[Element]:
    return [element] if element.tag == _BOX else [box for child in element for box in _boxes_in(child)]
