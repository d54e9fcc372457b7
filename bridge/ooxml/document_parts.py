"""The XML parts of a document, without namespaces, which differ between Office's strict and usual formats."""

from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from bridge.language import size
from bridge.ooxml.package import Package
from bridge.passages.errors import TooLarge

MAX_XML_BYTES = 100 * 10**6


class Parts:
    def __init__(self, package: Package, name: str) -> None:
        self._package, self._name, self._bytes_read = package, name, 0
        self.main = next(iter(package.linked("", "officeDocument")), "")

    def xml(self, part: str) -> Element:
        self._bytes_read += self._package.archive.getinfo(self._package.stored_name(part)).file_size
        if self._bytes_read > MAX_XML_BYTES:
            raise TooLarge(name=self._name, amount=f"{size(self._bytes_read)} XML", limit=size(MAX_XML_BYTES))
        root = fromstring(self._package.read(part))
        for element in root.iter():
            element.tag = _local(element.tag)
            if element.attrib:
                element.attrib = {_local(name): value for name, value in element.attrib.items()}
        return root

    def linked(self, part: str, kind: str) -> list[Element]:
        return list(map(self.xml, self._package.linked(part, kind)))

    def targets(self, part: str) -> dict[str, str]:
        """The parts that this one links to, by the link's id."""
        return {link.id: link.part for link in self._package.links(part)}


def children(element: Element) -> Iterator[Element]:
    """Of content that is saved twice, for newer and older programs, the first form only."""
    for child in element:
        if child.tag != "AlternateContent":
            yield child
        elif len(child):
            yield from children(child[0])


def value_of(element: Element | None, path: str) -> str | None:
    """A setting that is there without a value is on."""
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val", "1")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


@cache
def _local(name: str) -> str:
    namespace, _, local = name.rpartition("}")
    return f"r:{local}" if namespace.endswith("/relationships") else local
