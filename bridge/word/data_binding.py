"""The XML data that a content control may be bound to. Word reads the control's value from there on opening."""

import re
from typing import NamedTuple

from lxml import etree

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.file import WordFile
from bridge.word.markup import W

_PREFIX = re.compile(r"""xmlns:([\w.-]+)=['"]([^'"]+)['"]""")
# Only a plain path is followed, since a file could hold an expression that takes very long.
_PLAIN_PATH = re.compile(r"(?:/@?[\w.:-]+(?:\[\d+\])?)+")
_PROPERTIES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}


class Binding(NamedTuple):
    store_id: str
    path: str
    prefixes: tuple[tuple[str, str], ...]


def binding_of(control: Element) -> Binding | None:
    for each in xml.find_all(control, "sdtPr", "dataBinding"):
        prefixes = tuple(sorted(_PREFIX.findall(each.get(f"{W}prefixMappings", ""))))
        return Binding(each.get(f"{W}storeItemID", "").upper(), each.get(f"{W}xpath", ""), prefixes)
    return None


def store(file: WordFile, binding: Binding, text: str) -> bool:
    """Whether the data has a place for plain text there."""
    if not _PLAIN_PATH.fullmatch(binding.path):
        return False
    path, _, attribute = binding.path.partition("/@")
    prefixes = dict(binding.prefixes)
    for part in _parts(file, binding.store_id):
        try:
            found = file.package.xml(part).xpath(path, namespaces=prefixes)
        except (etree.XPathError, xml.MalformedXml):
            continue
        if isinstance(found, list) and found and isinstance(node := found[0], Element):
            prefix, _, name = attribute.rpartition(":")
            if name:
                node.set(f"{{{prefixes.get(prefix, '')}}}{name}" if prefix else name, text)
            elif len(node) or "<pkg:package" in (node.text or ""):
                return False
            else:
                node.text = text
            return True
    return False


def _parts(file: WordFile, store_id: str) -> list[str]:
    """With no part of that id, Word tries each."""
    package = file.package
    if store_id in _PROPERTIES:
        return package.linked("", _PROPERTIES[store_id])

    def has_the_id(part: str) -> bool:
        roots = map(package.xml, package.linked(part, "customXmlProps"))
        return any(str(value).upper() == store_id for root in roots for value in root.attrib.values())

    parts = list(file.linked("customXml").values())
    return list(filter(has_the_id, parts)) or parts
