"""What a Word paragraph or run inherits from its styles."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bridge.ooxml.document_parts import value_of

_HEADING = re.compile(r"(?i)heading ([1-9])|title")
_BODY_TEXT = 9


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._by_id = {style.get("styleId"): style for root in roots for style in root.iterfind("style")}
        self._inherited: dict[tuple[str | None, str], str | None] = {}

    def of_paragraph(self, paragraph: Element, path: str) -> str | None:
        return value_of(paragraph, path) or self.of_style(style_of(paragraph), path)

    def of_run(self, run: Element, paragraph_style: str | None, path: str) -> str | None:
        own_style = value_of(run, "rPr/rStyle")
        return value_of(run, path) or self.of_style(own_style, path) or self.of_style(paragraph_style, path)

    def of_style(self, style: str | None, path: str) -> str | None:
        if (style, path) not in self._inherited:
            values = (value_of(ancestor, path) for ancestor in self._lineage(style))
            self._inherited[style, path] = next(filter(None, values), None)
        return self._inherited[style, path]

    def heading_level(self, paragraph: Element) -> int:
        """From 1, or 0 for body text. A style's id follows Word's language, but its name does not."""
        if outline := self.of_paragraph(paragraph, "pPr/outlineLvl"):
            return int(outline) + 1 if int(outline) < _BODY_TEXT else 0
        named = _HEADING.fullmatch(self.of_style(style_of(paragraph), "name") or "")
        return int(named[1] or 1) if named else 0

    def _lineage(self, style: str | None) -> Iterator[Element]:
        seen: set[str | None] = {None}
        while style not in seen and style in self._by_id:
            seen.add(style)
            yield self._by_id[style]
            style = value_of(self._by_id[style], "basedOn")


def style_of(paragraph: Element) -> str | None:
    return value_of(paragraph, "pPr/pStyle")
