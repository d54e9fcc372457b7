"""A pass over a binary workbook's records for what calamine drops: errors, formats and merges."""

import struct
from collections.abc import Iterator

from bridge.cells.address import Area
from bridge.cells.number_formats import Repair, repairs_after_calamine
from bridge.cells.values import ERROR_CODES, Fault
from bridge.job import Job
from bridge.ooxml.package import Package
from bridge.tables.formats.repairs import Repairs
from bridge.tables.sheet import check_extent
from bridge.workbook.workbook import workbook_part

# Record types, from [MS-XLSB].
_ROW, _FORMAT, _STYLE, _PROPERTIES, _SHEET, _MERGE, _CELL_STYLES = 0, 44, 47, 153, 156, 176, 617
_FILLED_CELLS = range(2, 12)
_ERROR_CELLS = (3, 11)
_COLUMNS = 60  # BrtColInfo: first, last, width, style, and flags of which the lowest is “hidden”.


def scan_xlsb(package: Package, sheet: str, file_name: str, job: Job) -> Repairs:
    findings, repairs = Repairs(), _repairs_by_style(package)
    row = width = 1
    for kind, body in _records(package.read(_part_of(package, sheet))):
        if kind == _ROW:
            job.check()
            row = _integer(body[:4]) + 1
        elif kind in _FILLED_CELLS:
            column = _integer(body[:4]) + 1
            width = max(width, column)
            check_extent(file_name, row, width)
            if kind in _ERROR_CELLS:
                findings.replace(row, column, Fault(ERROR_CODES.get(body[8], "#N/A")))
            elif repair := repairs.get(_integer(body[4:7])):
                findings.repair(row, column, repair)
        elif kind == _COLUMNS and body[16] & 1:
            first, last = struct.unpack_from("<2I", body)
            findings.hide(range(first + 1, last + 2))
        elif kind == _MERGE:
            top, bottom, left, right = struct.unpack_from("<4I", body)
            findings.merges.append(Area(top + 1, left + 1, bottom + 1, right + 1))
    return findings


def _part_of(package: Package, sheet: str) -> str:
    parts = {link.id: link.part for link in package.links(workbook_part(package))}
    links = {}
    for kind, body in _records(package.read(workbook_part(package))):
        if kind == _SHEET:
            link, rest = _string(body[8:])
            links[_string(rest)[0]] = link
    return parts[links[sheet]]


def _repairs_by_style(package: Package) -> dict[int, Repair]:
    is_1904 = any(kind == _PROPERTIES and body[0] & 1 for kind, body in _records(package.read(workbook_part(package))))
    custom: dict[int, str] = {}
    styles: list[int] = []
    for part in package.linked(workbook_part(package), "styles"):
        for kind, body in _records(package.read(part)):
            if kind == _FORMAT:
                custom[_integer(body[:2])] = _string(body[2:])[0]
            elif kind == _CELL_STYLES:
                styles.clear()  # Those so far were named styles, which cells don't refer to.
            elif kind == _STYLE:
                styles.append(_integer(body[2:4]))
    return repairs_after_calamine(styles, custom, is_1904)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _varint(data, at)
        length, at = _varint(data, at)
        yield kind, data[at : at + length]
        at += length


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for shift in (0, 7, 14, 21):
        value |= (data[at] & 0x7F) << shift
        at += 1
        if data[at - 1] < 0x80:
            break
    return value, at


def _integer(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _string(data: bytes) -> tuple[str, bytes]:
    end = 4 + 2 * _integer(data[:4])
    return data[4:end].decode("utf-16-le"), data[end:]
