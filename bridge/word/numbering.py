"""The numbers that Word puts before paragraphs. The file holds only the rules for counting them."""

import re
from xml.etree.ElementTree import Element

from bridge.ooxml.document_parts import is_on, value_of
from bridge.ooxml.list_numbers import spelled
from bridge.word.styles import Styles, style_of

Levels = dict[int, Element]


class Numbering:
    def __init__(self, roots: list[Element], styles: Styles) -> None:
        self._styles = styles
        self._lists = {one.get("numId"): one for root in roots for one in root.iterfind("num")}
        self._schemes = {one.get("abstractNumId"): one for root in roots for one in root.iterfind("abstractNum")}
        self._counts: dict[Element, dict[int, int]] = {}  # Lists that share a scheme count on from each other.
        self._restarted: set[Element] = set()

    def next_label(self, paragraph: Element) -> str:
        """Count the paragraph, and give what stands before it."""
        listed = self._lists.get(self._styles.of_paragraph(paragraph, "pPr/numPr/numId") or "")
        if listed is None or (scheme := self._scheme_of(listed)) is None:
            return ""
        defined = [*scheme.iterfind("lvl"), *listed.iterfind("lvlOverride/lvl")]
        levels = {int(level.get("ilvl", 0)): level for level in defined}
        if (depth := self._depth(paragraph, levels)) not in levels:
            return ""
        counts = self._counts.setdefault(scheme, {})
        self._count(counts, depth, levels, listed.find(f"lvlOverride[@ilvl='{depth}']/startOverride"))
        return _label(levels, depth, counts)

    def _scheme_of(self, listed: Element) -> Element | None:
        scheme = self._schemes.get(value_of(listed, "abstractNumId"))
        if style := value_of(scheme, "numStyleLink"):
            return next((one for one in self._schemes.values() if value_of(one, "styleLink") == style), None)
        return scheme

    def _depth(self, paragraph: Element, levels: Levels) -> int:
        if given := self._styles.of_paragraph(paragraph, "pPr/numPr/ilvl"):
            return int(given)
        style = style_of(paragraph)
        return next((depth for depth, level in levels.items() if style and value_of(level, "pStyle") == style), 0)

    def _count(self, counts: dict[int, int], depth: int, levels: Levels, restart: Element | None) -> None:
        if restart is not None and restart not in self._restarted:
            self._restarted.add(restart)
            counts[depth] = int(restart.get("val", 1))
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        for other, level in levels.items():
            if other < depth:
                counts.setdefault(other, _start(level))
            # Articles that run on through the chapters say so with lvlRestart.
            elif other > depth and depth < int(value_of(level, "lvlRestart") or other):
                counts.pop(other, None)


def _start(level: Element) -> int:
    return int(value_of(level, "start") or 0)


def _label(levels: Levels, depth: int, counts: dict[int, int]) -> str:
    def number(placeholder: re.Match[str]) -> str:
        at = int(placeholder[1]) - 1
        style = "decimal" if is_on(value_of(levels[depth], "isLgl")) else value_of(levels.get(at), ".//numFmt")
        return spelled(counts.get(at, 1), style or "decimal")

    if value_of(levels[depth], "numFmt") == "bullet":
        return "•"
    return re.sub(r"%([1-9])", number, value_of(levels[depth], "lvlText") or "")
