"""Taking what no cell holds any more out of the parts that keep copies of it, since a workbook gets sent on."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from typing import IO

from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.escapes import unescape_controls
from bridge.ooxml.package import Package
from bridge.ooxml.xml import parse
from bridge.workbook.chart_caches import chart_parts, renew_chart_caches
from bridge.workbook.shared_strings import shared_texts, unescape_xml
from bridge.workbook.sheet_xml import ANY_FORMULA, ATTRIBUTES, FILLED_CELL, attributes_of, chunks, value_pattern
from bridge.workbook.workbook import Workbook

_SHARED_CELL = re.compile(f't="s"{ATTRIBUTES}>' + value_pattern(r"(\d++)"))
_OWN_TEXT = re.compile(f'<t(?: [^>]*)?>([^<]+)<|t="str"{ATTRIBUTES}>(?:{ANY_FORMULA})?{value_pattern()}')
_ITEM = re.compile(rb"<(\w+:|)si(?:\s[^>]*?)?(?:/>|>.*?</\1si\s*>)", re.DOTALL)
_CACHE = re.compile(r"(?i)/(?:chart(?:Ex)?|pivotCache(?:Definition|Records))\d*\.xml$")
_CHART_POINT = re.compile(rb"<(?:\w+:)?pt\s[^>]*(?<!/)>\s*(?:<(?:\w+:)?v>)?([^<]+)(?:</(?:\w+:)?v>\s*)?</(?:\w+:)?pt>")
# The names of months and years are no one's text, so a list of them is passed over.
_PIVOT_ITEM = re.compile(rb'(?s)<(?:\w+:)?rangePr\b.*?</(?:\w+:)?fieldGroup>|(<(?:\w+:)?s\s(?:[^>]*\s)?v=")([^"]+)')


class _AsSaved(Package):
    """A package that is being saved. Its streamed parts can be read only from the new file."""

    def __init__(self, package: EditablePackage, written: Package) -> None:
        super().__init__(package.archive)
        self._package, self._written = package, written

    def __contains__(self, part: object) -> bool:
        return part in self._package

    def open(self, part: str) -> IO[bytes]:
        return (self._written if part in self._written else self._package).open(part)

    def size(self, part: str) -> int:
        return (self._written if part in self._written else self._package).size(part)


class OldTexts:
    def __init__(self, before: Workbook, are_there_any: Callable[[], bool] = lambda: True) -> None:
        """`are_there_any` is asked once the cells have been written. If it says no, no text is searched."""
        self._before, self._are_there_any = before, are_there_any

    def remove(self, package: EditablePackage, written: Package) -> None:
        """From the package that is being saved, whose changed sheets are in `written` by now."""
        if chart_parts(package):
            saved = Workbook(_AsSaved(package, written), self._before.path, self._before.job)
            renew_chart_caches(package, self._before, saved)
        lists = package.linked(self._before.part, "sharedStrings")[:1]
        caches = {part: package.read(part) for part in package.parts if _CACHE.search(part)}
        if not ((lists or caches) and self._are_there_any()):
            return
        sheets = [(written if part in written else package, part) for part in self._sheets_of(package)]
        used = {index for chunk in self._chunks(sheets) for index in _shared_in(chunk)}
        if cached := {text for xml in caches.values() for text in _cached_in(xml)}:
            shared = self._shared_texts(package, lists)
            unused = cached - {text for index, text in enumerate(shared) if index in used}
            if gone := self._lost(unused, shared, sheets):
                for part, xml in caches.items():
                    package.put(part, _without(xml, sorted(gone)))
        for part in lists:
            package.put(part, _with_only(package.read(part), used))

    def _lost(self, texts: set[str], shared: list[str], sheets: list[tuple[Package, str]]) -> set[str]:
        """Those that were in a cell before, and that no cell stores itself now."""
        if texts:
            texts = texts.difference(self._own_texts(sheets))
        if texts:
            before = self._before.package
            texts &= {*shared, *self._own_texts([(before, part) for part in self._sheets_of(before)])}
        return texts

    def _sheets_of(self, package: Package) -> list[str]:
        links = Workbook(package, self._before.path, self._before.job).sheets.values()
        return [link.part for link in links if link.kind != "chartsheet" and link.part in package]

    def _shared_texts(self, package: Package, lists: list[str]) -> list[str]:
        for part in lists:
            with package.open(part) as stream:
                return shared_texts(stream, self._before.job)
        return []

    def _chunks(self, sheets: Iterable[tuple[Package, str]]) -> Iterator[str]:
        for package, part in sheets:
            yield from chunks(package, part, lambda *_: self._before.job.check())

    def _own_texts(self, sheets: Iterable[tuple[Package, str]]) -> Iterator[str]:
        for chunk in self._chunks(sheets):
            yield from (_plain(typed or result) for typed, result in set(_OWN_TEXT.findall(chunk)))


def _shared_in(chunk: str) -> Iterable[int]:
    """A text that is missed here would be lost, so cells are taken apart unless the quick pattern found them all."""
    found = _SHARED_CELL.findall(chunk)
    if len(found) != chunk.count('"s"') + chunk.count("'s'"):
        cells = (cell for cell in FILLED_CELL.findall(chunk) if attributes_of(cell[2]).get("t") == "s")
        found = [value or parse(f"<c>{content}</c>").findtext("{*}v", "") for *_, value, _, content in cells]
    return (int(index) for index in set(found) if index.strip())


def _with_only(texts: bytes, used: Collection[int]) -> bytes:
    """The others are emptied where they stand, so that no cell need be renumbered."""
    index = count()
    return _ITEM.sub(
        lambda item: item[0] if next(index) in used else b"<%bsi><%bt/></%bsi>" % (item[1], item[1], item[1]), texts
    )


def _cached_in(xml: bytes) -> Iterator[str]:
    texts = {*_CHART_POINT.findall(xml), *(text for _, text in _PIVOT_ITEM.findall(xml) if text)}
    return (_plain(text.decode()) for text in texts)


def _without(xml: bytes, gone: list[str]) -> bytes:
    """A chart reads its cells again when it is opened. A pivot's items go by their places, and must all differ."""
    stand_ins = {text: b"(removed %d)" % number for number, text in enumerate(gone, 1)}
    xml = _CHART_POINT.sub(lambda point: b"" if _plain(point[1].decode()) in stand_ins else point[0], xml)
    return _PIVOT_ITEM.sub(
        lambda item: item[1] + stand_ins.get(_plain(item[2].decode()), item[2]) if item[1] else item[0], xml
    )


def _plain(stored: str) -> str:
    return unescape_controls(unescape_xml(stored))
