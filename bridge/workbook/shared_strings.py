"""Text as a workbook stores it: in runs, and mostly in one list that all its cells share."""

from typing import IO

from bridge.job import Job
from bridge.ooxml import xml
from bridge.ooxml.escapes import unescape_controls
from bridge.ooxml.xml import Element

_TEXTS_A_CHECK = 10_000


def unescape_xml(text: str) -> str:
    if "&" in text or "\r" in text:
        return xml.parse(f"<t>{text}</t>").text or ""
    return text


def text_of(item: Element) -> str:
    """Its runs joined, without the phonetic guide that East Asian editions of Excel add."""
    if len(item) == 1 and (only := item[0]).tag.endswith("}t"):
        return unescape_controls(only.text or "")
    runs = (run for child in item if xml.local_name(child) != "rPh" for run in child.iter("{*}t"))
    return unescape_controls("".join([run.text or "" for run in runs]))


def shared_texts(part: IO[bytes], job: Job) -> list[str]:
    texts: list[str] = []
    for item in xml.stream_elements(part, "{*}si"):
        if not len(texts) % _TEXTS_A_CHECK:
            job.check()
        texts.append(text_of(item))
    return texts
