"""The links from a slide's markup to other parts and to outside addresses."""

from collections.abc import Iterable

from pptx.opc.package import XmlPart

from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element


def link_ids(element: Element) -> set[str]:
    """Of every link that it or anything in it names."""
    attributes = (each for inner in element.iter("*") for each in inner.items())
    return {value for name, value in attributes if value and name.startswith(f"{{{RELATIONSHIPS}}}")}


def remove_with_links(part: XmlPart, elements: Iterable[Element]) -> None:
    """What only they led to, such as a picture or an address, leaves the file too."""
    gone = list(elements)
    ids = {link for element in gone for link in link_ids(element)}
    xml.remove(gone)
    for link in ids and ids - link_ids(part._element):
        if link in part.rels:
            part.rels.pop(link)
