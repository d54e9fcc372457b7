"""The links from a slide's markup to other parts and to outside addresses."""

from collections.abc import Iterator
from contextlib import contextmanager

from pptx.opc.package import XmlPart

from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element


def link_ids(element: Element) -> set[str]:
    """Of every link that it or anything in it names."""
    attributes = (each for inner in element.iter("*") for each in inner.items())
    return {str(value) for name, value in attributes if value and str(name).startswith(f"{{{RELATIONSHIPS}}}")}


@contextmanager
def dropping_unused_links(part: XmlPart) -> Iterator[None]:
    """If the block removes the last mention of a picture or an address, that leaves the file too."""
    before = link_ids(part._element)
    yield
    for link in (before - link_ids(part._element)) & set(part.rels):
        part.rels.pop(link)
