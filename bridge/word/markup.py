"""The XML that Word documents are made of."""

import re
from collections.abc import Iterator, Sequence

from lxml import etree

Element = etree._Element

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = f"{{{MAIN}}}"
VALUE, ID, LINK_ID = f"{W}val", f"{W}id", f"{{{LINKS}}}id"

_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_NOT_IN_XML = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BREAK_OR_TAB = re.compile(r"(\r\n|[\t-\r])")


def w(name: str, /, *children: Element | None, **attributes: object) -> Element:
    """A new element. Word insists on the order of children that its schema gives."""
    values = {W + key: str(value) for key, value in attributes.items()}
    element = etree.Element(W + name, values, nsmap={"w": MAIN})
    element.extend(child for child in children if child is not None)
    return element


def written(text: str) -> Iterator[Element]:
    """What a run holds in order to show `text`."""
    for at, piece in enumerate(_BREAK_OR_TAB.split(storable(text))):
        if at % 2:
            yield w("tab" if piece == "\t" else "br")
        elif piece:
            yield with_text(w("t"), piece)


def storable(text: str) -> str:
    return _NOT_IN_XML.sub("", text)


def with_text(element: Element, text: str) -> Element:
    element.text = text
    element.set(_KEEP_SPACES, "preserve")
    return element


def above(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)


def value_at(element: Element, *path: str) -> str | None:
    found = element.find("/".join(W + name for name in path))
    return None if found is None else found.get(VALUE)


def child(parent: Element, name: str, after: Sequence[str] = ()) -> Element:
    """Found, or else added behind those of its siblings that are named in `after`."""
    if (found := parent.find(W + name)) is None:
        earlier = [at for at, sibling in enumerate(parent, 1) if str(sibling.tag).removeprefix(W) in after]
        parent.insert(max(earlier, default=0), found := w(name))
    return found


def swap(old: Element, *new: Element) -> None:
    """With nothing new, `old` is just removed."""
    for element in new:
        old.addprevious(element)
    if (parent := old.getparent()) is not None:
        parent.remove(old)


def parsed(xml: bytes) -> Element:
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def serialized(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
