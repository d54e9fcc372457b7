"""Text as a workbook stores it: escaped, in runs, and mostly in one list that all its cells share."""

import re
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from bridge.job import Job

_CHUNK_BYTES = 2**18
_ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def unescape_xml(text: str) -> str:
    return fromstring(f"<t>{text}</t>").text or "" if "&" in text or "\r" in text else text


def unescape_controls(text: str) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def text_of(item: Element) -> str:
    """Its runs joined, without the phonetic guide that East Asian editions of Excel add."""
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return unescape_controls(item[0].text or "")
    runs = (run for child in item if not child.tag.endswith("rPh") for run in child.iter())
    return unescape_controls("".join([run.text or "" for run in runs if run.tag.rpartition("}")[2] == "t"]))


def shared_texts(part: IO[bytes], job: Job) -> list[str]:
    builder, texts = TreeBuilder(), list[str]()
    holder = builder.start("holder", {})  # Through which the tree can be emptied as it grows.
    parser = XMLParser(target=builder)
    while chunk := part.read(_CHUNK_BYTES):
        job.check()
        parser.feed(chunk)
        for items in holder:
            texts += map(text_of, filter(_is_text, items[:-1]))
            del items[:-1]
    parser.close()
    return [*texts, *map(text_of, filter(_is_text, holder[0]))]


def _is_text(item: Element) -> bool:
    return item.tag.endswith("si")
