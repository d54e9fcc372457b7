"""Reading, changing and writing XML. lxml keeps prefixes and unused namespaces, which Office insists on."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from typing import IO, Any, cast

from lxml import etree

Element = etree._Element
MalformedXml = etree.XMLSyntaxError

# No file can make the parser expand an entity or fetch anything. Without comments, every child is an element.
_OPTIONS: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
_PARSER = etree.XMLParser(**_OPTIONS)


def parse(source: bytes | str) -> Element:
    return _without_doctype(etree.fromstring(source, _PARSER))


def parse_pieces(pieces: Iterable[bytes] | Iterable[str]) -> Element:
    parser = etree.XMLParser(**_OPTIONS)
    for piece in pieces:
        parser.feed(piece)
    return _without_doctype(parser.close())


def stream_elements(source: IO[bytes], *tags: str) -> Iterator[Element]:
    """Each element with one of these tags, as it ends. It is then emptied, so that a large part is never held whole."""
    for _, element in etree.iterparse(source, tag=tags, **_OPTIONS):
        yield element
        element.clear()
        while (earlier := element.getprevious()) is not None:
            element.getparent().remove(earlier)


def is_well_formed(pieces: Iterable[bytes]) -> bool:
    """Builds no tree, so it suits a part of any size."""
    parser = etree.XMLParser(target=_NoTree(), **_OPTIONS)  # type: ignore[arg-type]
    try:
        for piece in pieces:
            parser.feed(piece)
        parser.close()
    except MalformedXml:
        return False
    return not parser.feed_error_log.filter_from_errors()  # An undeclared prefix is only logged.


def serialize(root: Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)


def canonical(element: Element) -> bytes:
    """The same for equal elements, whatever the order of their attributes."""
    return etree.tostring(element, method="c14n", exclusive=True)


class Namespace:
    """Makes the elements of one namespace: `main("row", main("c", r="A1"), r=1)`. A string is the element's text."""

    def __init__(self, uri: str, prefix: str | None = None, **others: str) -> None:
        """`others` are more prefixes to declare, for attributes."""
        self.uri = uri
        self._prefixes: Any = {prefix: uri, **others}

    def __call__(self, name: str, /, *content: Element | str, **attributes: object) -> Element:
        element = etree.Element(self.tag(name), nsmap=self._prefixes)
        set_attributes(element, **attributes)
        for child in content:
            if isinstance(child, str):
                element.text = child
            else:
                element.append(child)
        return element

    def tag(self, name: str) -> str:
        return f"{{{self.uri}}}{name}"


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def namespace_of(element: Element) -> str:
    return etree.QName(element).namespace or ""


def find_all(parent: Element, *path: str) -> list[Element]:
    """By local names, since namespaces differ between Office's strict and usual formats."""
    return parent.findall("/".join(f"{{*}}{name}" for name in path))


def attribute_values(root: Element, namespace: str, name: str) -> list[str]:
    """At any depth. `name` may be *."""
    return cast(list[str], root.xpath(f"descendant::*/@a:{name}", namespaces={"a": namespace}, smart_strings=False))


def required(element: Element, attribute: str) -> str:
    """Raises KeyError without it, which `open_package` reports as damage."""
    return str(element.attrib[attribute])


def is_on(elements: Iterable[Element], attribute: str) -> bool:
    """Whether any of them has this boolean attribute set."""
    return any(element.get(attribute) in ("1", "true") for element in elements)


def set_attributes(element: Element, /, **attributes: object) -> None:
    for name, value in attributes.items():
        element.set(name, str(value))


def copy(element: Element, /, **attributes: object) -> Element:
    """With these attributes changed."""
    twin = deepcopy(element)
    twin.tail = None
    set_attributes(twin, **attributes)
    return twin


def remove(elements: Iterable[Element]) -> None:
    for element in list(elements):
        if (parent := element.getparent()) is not None:
            parent.remove(element)


def remove_from_lists(elements: Iterable[Element]) -> None:
    """A list that is left empty goes too, since Office refuses one. Any other keeps its count right.

    What has cells of its own, as a filter has, is more than a list, and stays."""
    gone = list(elements)
    parents = dict.fromkeys(parent for element in gone if (parent := element.getparent()) is not None)
    remove(gone)
    for parent in parents:
        if not len(parent) and "ref" not in parent.attrib:
            remove_from_lists([parent])
        elif "count" in parent.attrib:
            parent.set("count", str(len(parent)))


def insert_in_order(parent: Element, child: Element, order: Sequence[str]) -> Element:
    """`order` is the schema's list of local names, from its first to at least the child's."""
    earlier = order[: order.index(local_name(child)) + 1]
    place = max((at for at, sibling in enumerate(parent, 1) if local_name(sibling) in earlier), default=0)
    parent.insert(place, child)
    return child


def find_or_insert(parent: Element, name: str, order: Sequence[str]) -> Element:
    """The child of that name, which is added in the parent's namespace if it is missing."""
    for child in find_all(parent, name):
        return child
    return insert_in_order(parent, Namespace(namespace_of(parent))(name), order)


def _without_doctype(root: Element) -> Element:
    if root.getroottree().docinfo.internalDTD is not None:
        raise ValueError("it declares a document type, which no Office file does")
    return root


class _NoTree:
    def close(self) -> None:
        """All that a parser's target must have."""
