"""The numbers that typed clauses and headings should have, if each list is to count on without a gap."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bridge.ooxml.list_numbers import spelled
from bridge.word.blocks.outline import OutlineLine, depths

_COUNTER = re.compile(r"[一二三四五六七八九十百零]+|\d+|\b(?:[ivx]+|[IVX]+|[a-zA-Z])\b")
_COUNTS_THROUGH = re.compile(r"(?i)[条章]|article|clause|chapter")
_STYLES = ("chineseCountingThousand", "decimal", "lowerRoman", "upperRoman", "lowerLetter", "upperLetter")
_LARGEST = 500
_LATEST_START = 3  # A list that begins later is an extract, and keeps its start.


class WrongNumber(NamedTuple):
    line: OutlineLine
    typed: str
    right: str


@dataclass(eq=False)
class _Item:
    line: OutlineLine
    label: str
    number: int
    style: str
    parent: "_Item | None"
    section: int
    """The place of the heading or the item that it is under."""
    place: int
    right: str = ""

    @property
    def counters(self) -> list[str]:
        return _COUNTER.findall(self.label)

    @property
    def follows_parent(self) -> bool:
        """As 2.1 does 2, or 第二条."""
        own = self.counters[:-1]
        return self.parent is not None and own == [*self.parent.counters[:-1], str(self.parent.number)]


def wrong_numbers(lines: Sequence[OutlineLine]) -> list[WrongNumber]:
    items, by_form = list(_items(lines)), dict[str, list[_Item]]()
    for item in items:
        by_form.setdefault(item.line.form, []).append(item)
    # 1 is settled before 1.1, which begins with it.
    for alike in sorted(by_form.values(), key=lambda alike: len(alike[0].counters)):
        follows_parents = 2 * sum(item.follows_parent for item in alike) >= len(alike)
        for members in _lists(alike, follows_parents):
            first = min(item.number for item in members)
            for number, item in enumerate(members, 1 if 0 < first <= _LATEST_START else first):
                item.right = _label(item, number, follows_parents)
    return [WrongNumber(item.line, item.label, item.right) for item in items if item.right != item.label]


def _items(lines: Sequence[OutlineLine]) -> Iterator[_Item]:
    above: list[tuple[int, _Item | None]] = []
    styles = _styles(lines)
    for place, (line, depth) in enumerate(zip(lines, depths(lines), strict=True)):
        if depth is None:
            continue
        del above[depth:]
        (section, parent), item = above[-1] if above else (-1, None), None
        if line.typed and (counters := _COUNTER.findall(line.typed.text)):
            style = styles.get(line.form, "decimal")
            if (number := _number(counters[-1], style)) is not None:
                yield (item := _Item(line, line.typed.text, number, style, parent, section, place))
        above.append((place, item))


def _styles(lines: Sequence[OutlineLine]) -> dict[str, str]:
    """Of each form. One that has both (a) and (ii) is two lists that can't be told apart, and gets none."""
    counters: dict[str, set[str]] = {}
    for line in lines:
        if line.typed:
            counters.setdefault(line.form, set()).update(_COUNTER.findall(line.typed.text)[-1:])

    def fits(style: str, typed: set[str]) -> bool:
        is_mixed = style.endswith("Letter") and not typed.isdisjoint("iI") and typed.isdisjoint("hH")
        return not is_mixed and all(_number(each, style) is not None for each in typed)

    return {form: style for form, typed in counters.items() for style in _STYLES[::-1] if fits(style, typed)}


def _number(counter: str, style: str) -> int | None:
    return int(counter) if style == "decimal" and counter.isdecimal() else _numbers(style).get(counter)


@cache
def _numbers(style: str) -> dict[str, int]:
    return {spelled(number, style): number for number in range(1, 27 if style.endswith("Letter") else _LARGEST)}


def _lists(alike: list[_Item], follows_parents: bool) -> list[list[_Item]]:
    """Items of one form may count through the document, or begin anew under each heading."""
    steps = [(last.number, item.number) for last, item in pairwise(alike) if last.section != item.section]
    votes = Counter("anew" if now == 1 else "on" if now > last else "" for last, now in steps)
    counts_through = votes["on"] > votes["anew"] or bool(_COUNTS_THROUGH.search(alike[0].label))
    lists, has_first = [alike[:1]], alike[0].number == 1
    for last, item in pairwise(alike):
        is_elsewhere = last.section != item.section
        if len(item.counters) > 1:
            is_new = is_elsewhere if follows_parents else item.counters[:-1] != last.counters[:-1]
        else:
            is_apart = is_elsewhere or (item.place > last.place + 1 and len(lists[-1]) > 1)
            is_new = (item.number == 1 and has_first and is_apart) or (is_elsewhere and not counts_through)
        if is_new:
            lists.append([])
        lists[-1].append(item)
        has_first = item.number == 1 or (has_first and not is_new)
    return lists


def _label(item: _Item, number: int, follows_parents: bool) -> str:
    *outer, own = item.counters
    if follows_parents and (parent := item.parent) and len(parent.counters) == len(outer):
        *outer, last = _COUNTER.findall(parent.right or parent.label)
        outer.append(str(_number(last, parent.style)))
    width = len(own) if own.startswith("0") else 0
    counters = iter([*outer, own if number == item.number else spelled(number, item.style).zfill(width)])
    return _COUNTER.sub(lambda _: next(counters), item.label)
