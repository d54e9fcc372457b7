"""A Word or PowerPoint file as it is read: each part whole, and in the usual format's namespaces."""

import re
from collections.abc import Iterator

from bridge.language import size
from bridge.ooxml import xml
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element
from bridge.passages.errors import TooLarge

MAX_XML_BYTES = 100 * 10**6
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
ALTERNATIVES = f"{{{COMPATIBILITY}}}AlternateContent"

_STRICT = "http://purl.oclc.org/ooxml/"
_STRICT_DECLARATION = re.compile(rb'(xmlns[^\s=]*=")http://purl\.oclc\.org/ooxml/(\w+)/')
_USUAL_DECLARATION = rb"\1http://schemas.openxmlformats.org/\2/2006/"


class DocumentPackage(Package):
    """Refuses to parse more XML than memory can be trusted to hold."""

    def __init__(self, source: Package, name: str) -> None:
        super().__init__(source.archive)
        self._name, self._bytes_read = name, 0
        self._kept: dict[str, Element] = {}

    def kind_of(self, part: str) -> str:
        """The name of its root, such as document or presentation. The part is kept, to be read next."""
        self._kept[part] = self.xml(part)
        return xml.local_name(self._kept[part])

    def xml(self, part: str) -> Element:
        if part in self._kept:
            return self._kept[part]
        self._bytes_read += self.size(part)
        if self._bytes_read > MAX_XML_BYTES:
            raise TooLarge(name=self._name, amount=f"{size(self._bytes_read)} XML", limit=size(MAX_XML_BYTES))
        root = super().xml(part)
        if xml.namespace_of(root).startswith(_STRICT):
            return xml.parse(_STRICT_DECLARATION.sub(_USUAL_DECLARATION, xml.serialize(root)))
        return root


def children(element: Element) -> Iterator[Element]:
    """Of content that is saved twice, for newer and older programs, the first form only."""
    for child in element:
        if child.tag != ALTERNATIVES:
            yield child
        elif len(child):
            yield from children(child[0])
