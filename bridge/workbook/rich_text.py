"""Text whose parts have fonts of their own, which it keeps when it is copied or changed."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import IO, NamedTuple, Self

from lxml import etree

from bridge.ooxml import xml
from bridge.ooxml.escapes import escaped, unescape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.changes import LiteralText


class TextRun(NamedTuple):
    text: str
    font: str
    """Its XML, or nothing for the cell's own."""


Change = tuple[int, int, str]
"""Where a part of a text starts and ends, and what takes its place."""


class RichText(LiteralText):
    runs: Sequence[TextRun]

    def __new__(cls, runs: Iterable[TextRun]) -> Self:
        alike = groupby((run for run in runs if run.text), lambda run: run.font)
        filled = [TextRun("".join(run.text for run in same), font) for font, same in alike]
        text = super().__new__(cls, "".join(run.text for run in filled))
        text.runs = filled
        return text

    @classmethod
    def of(cls, item: Element) -> Self:
        """From a shared or an inline text."""

        def font_of(run: Element) -> str:
            return "".join(
                etree.tostring(each, encoding="unicode", with_tail=False) for each in xml.find_all(run, "rPr")
            )

        plain = [TextRun(unescape_controls(each.text or ""), "") for each in xml.find_all(item, "t")]
        runs = xml.find_all(item, "r")
        return cls([*plain, *(TextRun(unescape_controls(run.findtext("{*}t", "")), font_of(run)) for run in runs)])

    def xml(self) -> str:
        return "".join(f'<r>{run.font}<t xml:space="preserve">{escaped(run.text)}</t></r>' for run in self.runs)


def with_changes(text: str, changes: Sequence[Change]) -> LiteralText:
    """The changes are in order. In rich text, what is new has the font of the first character that it replaces."""
    runs = text.runs if isinstance(text, RichText) else [TextRun(text, "")]
    pieces, done = list[TextRun](), 0
    for start, end, new in changes:
        replaced = _between(runs, start, start + 1) or runs[-1:]
        pieces += [*_between(runs, done, start), TextRun(new, replaced[0].font)]
        done = end
    pieces += _between(runs, done, len(text))
    return RichText(pieces) if isinstance(text, RichText) else LiteralText("".join(run.text for run in pieces))


def shared_rich_texts(part: IO[bytes]) -> dict[int, RichText]:
    """By their places in a workbook's list of texts."""
    items = enumerate(xml.stream_elements(part, "{*}si"))
    return {index: RichText.of(item) for index, item in items if item.find("{*}r") is not None}


def _between(runs: Sequence[TextRun], start: int, end: int) -> list[TextRun]:
    parts, at = [], 0
    for run in runs:
        if part := run.text[max(start - at, 0) : max(end - at, 0)]:
            parts.append(TextRun(part, run.font))
        at += len(run.text)
    return parts
