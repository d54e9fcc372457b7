"""The records that an .xls is made of."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area

ROWS, COLUMNS = 65536, 256
"""The size of its sheets."""


class Record(IntEnum):
    """Those that are read here, by their names in [MS-XLS]."""

    ARRAY = 0x0221
    AUTO_FILTER = 0x009E
    AUTO_FILTER_INFO = 0x009D
    BOF = 0x0809
    BOTTOM_MARGIN = 0x0029
    BOUND_SHEET = 0x0085
    CALC_ITER = 0x0011
    CALC_PRECISION = 0x000E
    CF = 0x01B1
    CF12 = 0x087A
    COND_FMT = 0x01B0
    COND_FMT12 = 0x0879
    CONTINUE = 0x003C
    DV = 0x01BE
    EOF = 0x000A
    EXTERN_NAME = 0x0023
    EXTERN_SHEET = 0x0017
    FEATURE11 = 0x0872
    FOOTER = 0x0015
    FORMULA = 0x0006
    H_CENTER = 0x0083
    HEADER = 0x0014
    LEFT_MARGIN = 0x0026
    MSO_DRAWING = 0x00EC
    MSO_DRAWING_GROUP = 0x00EB
    OBJ = 0x005D
    PASSWORD = 0x0013
    PRINT_GRID = 0x002B
    PRINT_ROW_COL = 0x002A
    PROTECT = 0x0012
    RIGHT_MARGIN = 0x0027
    SETUP = 0x00A1
    SHEET_EXT = 0x0862
    SHR_FMLA = 0x04BC
    SUP_BOOK = 0x01AE
    SX_VIEW = 0x00B0
    TOP_MARGIN = 0x0028
    UNCALCED = 0x005E
    V_CENTER = 0x0084
    WINDOW1 = 0x003D
    WS_BOOL = 0x0081


_KNOWN = frozenset(Record)


class Reader:
    """Takes a record's fields in turn."""

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def __bool__(self) -> bool:
        return self._at < len(self._data)

    def fields(self, layout: str) -> tuple[Any, ...]:
        """`layout` is as for `struct`."""
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def number(self, layout: str) -> int:
        return int(self.fields(layout)[0])

    def take(self, size: int) -> bytes:
        self._at += size
        return self._data[self._at - size : self._at]

    def rest(self) -> bytes:
        return self.take(len(self._data) - self._at)

    def text(self, length: int) -> str:
        is_wide = self.number("B") & 1
        return self.take(2 * length).decode("utf-16-le", "replace") if is_wide else self.take(length).decode("latin-1")

    def areas(self) -> list[Area]:
        return [area_of(*self.fields("4H")) for _ in range(self.number("H"))]


@dataclass(frozen=True)
class Substream:
    """The records of the workbook as a whole, or of one sheet without those of its charts."""

    records: list[tuple[int, bytes]]

    @classmethod
    def at(cls, stream: bytes, start: int) -> "Substream":
        records: list[tuple[int, bytes]] = []
        depth, is_wanted = 0, False
        for kind, data in _records(stream, start):
            depth += (kind == Record.BOF) - (kind == Record.EOF)
            if not depth:
                break
            if kind != Record.CONTINUE:
                if is_wanted := depth == 1 and kind in _KNOWN:
                    records.append((kind, data))
            elif is_wanted:
                records[-1] = records[-1][0], records[-1][1] + data
        return cls(records)

    def __contains__(self, kind: Record) -> bool:
        return any(own == kind for own, _ in self.records)

    def each(self, *kinds: Record) -> Iterator[tuple[int, Reader]]:
        return ((kind, Reader(data)) for kind, data in self.records if kind in kinds)

    def first(self, kind: Record) -> Reader:
        """An empty one if there is none."""
        return next((reader for _, reader in self.each(kind)), Reader(b""))

    def value(self, kind: Record, default: Any = 0, layout: str = "H") -> Any:
        """Of a record that holds one number."""
        return reader.fields(layout)[0] if (reader := self.first(kind)) else default


def area_of(top: int, bottom: int, left: int, right: int) -> Area:
    """From 0. Whole rows and columns are still whole on the larger sheet."""
    last_row = MAX_ROWS if (top, bottom) == (0, ROWS - 1) else bottom + 1
    return Area(top + 1, left + 1, last_row, MAX_COLUMNS if left == 0 and right >= COLUMNS - 1 else right + 1)


def _records(stream: bytes, at: int) -> Iterator[tuple[int, bytes]]:
    while at + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, at)
        at += 4 + size
        yield kind, stream[at - size : at]
