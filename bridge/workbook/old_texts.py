"""Taking text that no cell holds any more out of the parts that keep copies of it, since a workbook gets sent on."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count
from xml.etree.ElementTree import fromstring

from bridge.ooxml.package import Package
from bridge.workbook.reader import Book
from bridge.workbook.shared_strings import shared_texts, unescape_controls, unescape_xml
from bridge.workbook.sheet_xml import CELL, attributes_of, chunks

_SHARED_CELL = re.compile(r't="s"[^>]*><v>(\d+)<')
_OWN_TEXT = re.compile(r'<t(?: [^>]*)?>([^<]+)<|t="str"[^>]*>(?:<f[^>]*/>|<f[^>]*>[^<]*</f>)?<v>([^<]+)<')
_ITEM = re.compile(rb"<(\w+:|)si(?:\s[^>]*?)?(?:/>|>.*?</\1si\s*>)", re.DOTALL)
_CACHE = re.compile(r"(?i)/(?:chart(?:Ex)?|pivotCache(?:Definition|Records))\d*\.xml$")
_CHART_POINT = re.compile(rb"<(?:\w+:)?pt\s[^>]*(?<!/)>\s*(?:<(?:\w+:)?v>)?([^<]+)(?:</(?:\w+:)?v>\s*)?</(?:\w+:)?pt>")
_PIVOT_ITEM = re.compile(rb'(<(?:\w+:)?s\s(?:[^>]*\s)?v=")([^"]+)')


class OldTexts:
    def __init__(self, before: Book, are_there_any: Callable[[], bool] = lambda: True) -> None:
        """`are_there_any` is asked once the cells have been written. If it says no, nothing is searched."""
        self._before, self._are_there_any, package = before, are_there_any, before.package
        self._lists = [package.stored_name(part) for part in package.linked(package.workbook, "sharedStrings")][:1]
        self._caches = [name for name in package.archive.namelist() if _CACHE.search(name)]
        self._sheets = [link.part for link in package.sheets().values() if link.kind != "chartsheet"]
        self.parts = [*self._lists, *self._caches]
        """Those that may have to change."""

    def removed(self, written: Package, new_sheets: Iterable[str]) -> dict[str, bytes]:
        """The parts that change, given a package that has the sheets as they now are."""
        if not (self.parts and self._are_there_any()):
            return {}
        sheets, package = list(dict.fromkeys([*self._sheets, *new_sheets])), self._before.package
        used = {index for chunk in self._chunks(written, sheets) for index in _shared_in(chunk)}
        changed = {name: _with_only(package.read(name), used) for name in self._lists}
        caches = {name: package.read(name) for name in self._caches}
        if gone := {text for xml in caches.values() for text in _cached_in(xml)}:
            shared = [
                text for name in self._lists for text in shared_texts(io.BytesIO(package.read(name)), self._before.job)
            ]
            gone.difference_update(text for index, text in enumerate(shared) if index in used)
            gone.difference_update(self._own_texts(written, sheets) if gone else ())
            gone &= {*shared, *self._own_texts(package, self._sheets)} if gone else set()
            changed |= {name: _without(xml, sorted(gone)) for name, xml in caches.items() if gone}
        return changed

    def _chunks(self, package: Package, sheets: Iterable[str]) -> Iterator[str]:
        for part in filter(package.__contains__, sheets):
            yield from chunks(package, part, self._before.path, self._before.job.quietly())

    def _own_texts(self, package: Package, sheets: Iterable[str]) -> Iterator[str]:
        """Those that cells store themselves."""
        for chunk in self._chunks(package, sheets):
            yield from (_plain(typed or result) for typed, result in set(_OWN_TEXT.findall(chunk)))


def _shared_in(chunk: str) -> Iterable[int]:
    """A text that is missed here would be lost, so cells are taken apart unless the quick pattern found them all."""
    found = _SHARED_CELL.findall(chunk)
    if len(found) != chunk.count('"s"') + chunk.count("'s'"):
        cells = (cell for cell in CELL.findall(chunk) if attributes_of(cell[2]).get("t") == "s")
        found = [value or fromstring(f"<c>{content}</c>").findtext("{*}v", "") for *_, value, _, content in cells]
    return (int(index) for index in set(found) if index.strip())


def _with_only(texts: bytes, used: Collection[int]) -> bytes:
    """The others are emptied where they stand, so that no cell need be renumbered."""
    index = count()
    return _ITEM.sub(
        lambda item: item[0] if next(index) in used else b"<%bsi><%bt/></%bsi>" % (item[1], item[1], item[1]), texts
    )


def _cached_in(xml: bytes) -> Iterator[str]:
    texts = {*_CHART_POINT.findall(xml), *(text for _, text in _PIVOT_ITEM.findall(xml))}
    return (_plain(text.decode()) for text in texts)


def _without(xml: bytes, gone: list[str]) -> bytes:
    """A chart reads its cells again when it is opened. A pivot's items go by their places, and must all differ."""
    stand_ins = {text: b"(removed %d)" % number for number, text in enumerate(gone, 1)}
    xml = _CHART_POINT.sub(lambda point: b"" if _plain(point[1].decode()) in stand_ins else point[0], xml)
    return _PIVOT_ITEM.sub(lambda item: item[1] + stand_ins.get(_plain(item[2].decode()), item[2]), xml)


def _plain(stored: str) -> str:
    return unescape_controls(unescape_xml(stored))
