"""The XML that Word documents are made of. Unlike a workbook's, its attributes have the namespace too."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from bridge.ooxml import xml
from bridge.ooxml.escapes import storable
from bridge.ooxml.xml import Element, Namespace

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
WORD_2010 = "http://schemas.microsoft.com/office/word/2010/wordml"
W14 = f"{{{WORD_2010}}}"
VALUE, ID = f"{W}val", f"{W}id"
EMPHASIS = {"strong": "b", "em": "i", "s": "strike"}
"""The run property for each of Markdown's marks."""

_ELEMENTS = Namespace(MAIN, "w")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
_BREAK_OR_TAB = re.compile(r"([\t\n])")
_NAME_IN_PATH = re.compile(r"(?<!')\b(?=[a-z])")  # Not the value in [@type='dxa'].


def w(name: str, /, *children: Element | None, **attributes: object) -> Element:
    """A new element. Word insists on the order of children that its schema gives."""
    present = (child for child in children if child is not None)
    return _ELEMENTS(name, *present, **{W + key: value for key, value in attributes.items()})


def text_element(text: str) -> Element:
    return keep_spaces(_ELEMENTS("t", text))


def keep_spaces(element: Element) -> Element:
    element.set(_KEEP_SPACES, "preserve")
    return element


def run_content(text: str) -> Iterator[Element]:
    """What a run holds in order to show `text`."""
    for at, piece in enumerate(_BREAK_OR_TAB.split(storable(text))):
        if at % 2:
            yield w("tab" if piece == "\t" else "br")
        elif piece:
            yield text_element(piece)


def find(element: Element, path: str) -> Element | None:
    """`path` has no prefixes: pPr/numPr."""
    if (tags := _plain_steps(path)) is None:
        return element.find(_qualified(path))
    return _first_below(element, *tags)


def find_every(element: Element, path: str) -> list[Element]:
    return element.findall(_qualified(path))


def value_of(element: Element | None, path: str) -> str | None:
    """A setting that is there without a value is on."""
    found = None if element is None else find(element, path)
    return None if found is None else found.get(VALUE, "1")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def ancestor(element: Element, name: str) -> Element | None:
    return next(element.iterancestors(W + name), None)


def replace(old: Element, *new: Element) -> None:
    for element in new:
        old.addprevious(element)
    xml.remove([old])


def drop_paragraph_ids(root: Element) -> None:
    """Of a copy. They must be unique, and Word makes new ones by itself."""
    etree.strip_attributes(root, f"{W14}paraId", f"{W14}textId")


def content_type(kind: str) -> str:
    return f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"


def _first_below(element: Element, tag: str, *rest: str) -> Element | None:
    """Quicker than lxml's own search, in which a walk of a file would spend half its time."""
    for child in element.iterchildren(tag):
        if (found := _first_below(child, *rest) if rest else child) is not None:
            return found
    return None


@cache
def _plain_steps(path: str) -> tuple[str, ...] | None:
    """None if the path has more than names."""
    names = path.split("/")
    return tuple(W + name for name in names) if all(map(str.isalnum, names)) else None


@cache
def _qualified(path: str) -> str:
    return _NAME_IN_PATH.sub(W, path)
