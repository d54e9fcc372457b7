"""Small edits to a workbook's XML. minidom keeps prefixes and unused namespaces, which Excel insists on."""

import re
from collections.abc import Callable, Sequence
from xml.dom import minidom
from xml.dom.minidom import Element, Text

_WITH_CONTROLS = re.compile(rb'="[^"<\t\n\r]*+[\t\n\r][^"<]*+"|\r')


class XmlPart:
    def __init__(self, source: bytes) -> None:
        self._document = minidom.parseString(source)
        root = self._document.documentElement
        assert root is not None
        self.root = root
        self.prefix = f"{root.prefix}:" if root.prefix else ""

    def __bytes__(self) -> bytes:
        # minidom leaves a line break in an attribute bare, and it would be read back as a space.
        return _WITH_CONTROLS.sub(
            lambda found: re.sub(rb"[\t\n\r]", lambda control: b"&#%d;" % ord(control[0]), found[0]),
            self._document.toxml("UTF-8", standalone=True),
        )

    def find(self, *path: str) -> list[Element]:
        found = [self.root]
        for name in path:
            found = [child for parent in found for child in children(parent) if child.localName == name]
        return found

    def new(self, tag: str, /, *content: Element | str, **attributes: object) -> Element:
        element = self._document.createElementNS(self.root.namespaceURI, self.prefix + tag)
        for attribute, value in attributes.items():
            element.setAttribute(attribute, str(value))
        for child in content:
            element.appendChild(self._document.createTextNode(child) if isinstance(child, str) else child)
        return element

    def copy(self, element: Element, /, **attributes: object) -> Element:
        twin = element.cloneNode(deep=True)
        assert twin is not None
        for attribute, value in attributes.items():
            twin.setAttribute(attribute, str(value))
        return twin

    def reword(self, element: Element, change: Callable[[str], str]) -> None:
        for child in element.childNodes:
            if isinstance(child, Text):
                child.data = change(child.data)

    def insert(self, element: Element, order: Sequence[str]) -> Element:
        """Add a child of the root. `order` is the schema's, from its first element to at least this one."""
        earlier = order[: order.index(element.localName or "")]
        present = children(self.root)
        place = max((at + 1 for at, child in enumerate(present) if child.localName in earlier), default=0)
        self.root.insertBefore(element, present[place] if place < len(present) else None)
        return element

    def section(self, name: str, order: Sequence[str]) -> Element:
        """The root's child of that name, added if it is missing."""
        return next(iter(self.find(name)), None) or self.insert(self.new(name), order)


def children(parent: Element) -> list[Element]:
    return [child for child in parent.childNodes if isinstance(child, Element)]


def remove(elements: Sequence[Element]) -> None:
    for element in elements:
        if element.parentNode:
            element.parentNode.removeChild(element)


def is_on(elements: Sequence[Element], attribute: str) -> bool:
    return any(element.getAttribute(attribute) in ("1", "true") for element in elements)
