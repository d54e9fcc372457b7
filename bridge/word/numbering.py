"""Word's lists. The file holds no item's number, only the rules for counting them.

A paragraph names a list and a depth. A list names a definition, which has a level for each depth. Lists that share a
definition count on from one another, unless one says where it restarts.
"""

import re
from functools import cache
from itertools import count
from typing import NamedTuple

from bridge.ooxml import xml
from bridge.ooxml.list_numbers import spelled
from bridge.ooxml.xml import Element
from bridge.word.markup import VALUE, W, find, find_every, is_on, value_of, w
from bridge.word.paragraphs import Paragraph

Levels = dict[int, Element]

_PLACEHOLDER = re.compile(r"%([1-9])")


class WordList(NamedTuple):
    element: Element
    definition: Element
    levels: Levels


class ListItem(NamedTuple):
    list_id: str
    depth: int

    def mark(self) -> Element:
        """What a paragraph's properties hold, to make it this item."""
        return w("numPr", w("ilvl", val=self.depth), w("numId", val=self.list_id))


class Numbering:
    def __init__(self, root: Element) -> None:
        self.root = root
        self._definitions = {one.get(f"{W}abstractNumId"): one for one in find_every(root, "abstractNum")}
        elements = {one.get(f"{W}numId", ""): one for one in find_every(root, "num")}
        self.lists = {list_id: found for list_id, one in elements.items() if (found := self._resolved(one))}
        self._style_depths: dict[str, dict[str, int]] = {}
        self._unused_ids = (list_id for list_id in map(str, count(1)) if list_id not in elements)

    def item_of(self, paragraph: Paragraph) -> ListItem | None:
        own = find(paragraph.element, "pPr/numPr")
        list_id = value_of(own, "numId") or paragraph.inherited("pPr/numPr/numId")
        if list_id not in self.lists:
            return None
        if depth := value_of(own, "ilvl") or paragraph.inherited("pPr/numPr/ilvl"):
            return ListItem(list_id, int(depth))
        return ListItem(list_id, self._depths_of_styles(list_id).get(paragraph.style or "", 0))

    def add_list(self, definition_id: int, depth: int, start: int) -> ListItem:
        """A new list that counts from `start`."""
        list_id = next(self._unused_ids)
        self.root.append(w("num", w("abstractNumId", val=definition_id), _restart(depth, start), numId=list_id))
        return ListItem(list_id, depth)

    def add_restarted(self, list_id: str, source: "Numbering | None" = None) -> str:
        """A copy of a list that counts from its start again. Gives the copy's id. `source` is that of an edited copy
        of this file, which may have more lists."""
        original, copy_id = (source or self).lists[list_id], next(self._unused_ids)
        copy = xml.copy(original.element, **{f"{W}numId": copy_id})
        if find(copy, "lvlOverride[@ilvl='0']") is None:
            copy.insert(1, _restart(0, _start(original.levels.get(0))))
        (self.lists.get(list_id) or next(iter(self.lists.values()))).element.addnext(copy)
        return copy_id

    def bullet_of(self, paragraph: Paragraph) -> tuple[str, str]:
        """Its character and that one's font. Both are empty if it has none."""
        item = self.item_of(paragraph)
        level = self.lists[item.list_id].levels.get(item.depth) if item else None
        if level is None or value_of(level, "numFmt") != "bullet":
            return "", ""
        fonts = (each.get(f"{W}ascii", "") for each in find_every(level, "rPr/rFonts"))
        return value_of(level, "lvlText") or "", next(fonts, "")

    def add_with_bullet(self, item: ListItem, bullet: str) -> ListItem:
        """The same item in a copy of its list that has another bullet."""
        original, copy_id = self.lists[item.list_id], next(self._unused_ids)
        level = xml.copy(original.levels[item.depth])
        xml.remove(find_every(level, "pStyle"))
        for text in find_every(level, "lvlText"):
            text.set(VALUE, bullet)
        definition = w("abstractNumId", val=value_of(original.element, "abstractNumId"))
        original.element.addnext(copy := w("num", definition, w("lvlOverride", level, ilvl=item.depth), numId=copy_id))
        self.lists[copy_id] = WordList(copy, original.definition, original.levels | {item.depth: level})
        return ListItem(copy_id, item.depth)

    def _depths_of_styles(self, list_id: str) -> dict[str, int]:
        if list_id not in self._style_depths:
            levels = reversed(self.lists[list_id].levels.items())
            self._style_depths[list_id] = {style: at for at, level in levels if (style := value_of(level, "pStyle"))}
        return self._style_depths[list_id]

    def _resolved(self, element: Element) -> WordList | None:
        definition = self._definitions.get(value_of(element, "abstractNumId"))
        if style := value_of(definition, "numStyleLink"):
            definition = next((one for one in self._definitions.values() if value_of(one, "styleLink") == style), None)
        if definition is None:
            return None
        levels = [*find_every(definition, "lvl"), *find_every(element, "lvlOverride/lvl")]
        return WordList(element, definition, {int(level.get(f"{W}ilvl", 0)): level for level in levels})


class ListCounter:
    """Is given a document's paragraphs in order."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._counts: dict[Element, dict[int, int]] = {}  # By definition, and then by depth.
        self._begun: set[ListItem] = set()
        self._setting = cache(value_of)  # Of a level, which each of its items asks for again.

    def next_label(self, paragraph: Paragraph) -> str:
        """Count the paragraph, and give what stands before it."""
        if (item := self._numbering.item_of(paragraph)) is None:
            return ""
        element, definition, levels = self._numbering.lists[item.list_id]
        if (depth := item.depth) not in levels:
            return ""
        counts = self._counts.setdefault(definition, {})
        counts[depth] = counts[depth] + 1 if depth in counts else _start(levels[depth])
        if item not in self._begun:
            self._begun.add(item)
            if (restart := find(element, f"lvlOverride[@ilvl='{depth}']/startOverride")) is not None:
                counts[depth] = int(restart.get(VALUE, 1))
        for other, level in levels.items():
            if other < depth and other not in counts:
                counts[other] = _start(level)
            # Articles that run on through the chapters say so with lvlRestart.
            elif other > depth and other in counts and depth < int(self._setting(level, "lvlRestart") or other):
                del counts[other]
        return self._label(levels, depth, counts)

    def _label(self, levels: Levels, depth: int, counts: dict[int, int]) -> str:
        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = (
                "decimal"
                if is_on(self._setting(levels[depth], "isLgl"))
                else self._setting(levels.get(at), ".//numFmt")
            )
            return spelled(counts.get(at, 1), style or "decimal")

        if self._setting(levels[depth], "numFmt") == "bullet":
            return "•"
        return _PLACEHOLDER.sub(number, self._setting(levels[depth], "lvlText") or "")


def _restart(depth: int, start: int) -> Element:
    return w("lvlOverride", w("startOverride", val=start), ilvl=depth)


def _start(level: Element | None) -> int:
    return int(value_of(level, "start") or 0)
