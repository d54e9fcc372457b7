"""A pass over an OpenDocument sheet for what calamine drops: errors, uncomputed formulas, formats and merges."""

from collections.abc import Iterator
from itertools import product

from bridge.cells.address import Area
from bridge.cells.values import NOT_CALCULATED, Cell, Fault, Percent, with_format
from bridge.job import Job
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element, stream_elements
from bridge.tables.formats.repairs import Repairs
from bridge.tables.sheet import check_extent

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def scan_ods(package: Package, file_name: str, job: Job) -> dict[str, Repairs]:
    """Every sheet by name, since calamine loads them all at once."""
    sheets = {}
    findings, top, left, width = Repairs(), 1, 1, 1
    with package.open("content.xml") as stream:
        for element in stream_elements(stream, f"{_TABLE}table-row", f"{_TABLE}table-column", f"{_TABLE}table"):
            if element.tag == f"{_TABLE}table-row":
                job.check()
                rows = range(top, top + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                for columns, cell in _filled_cells(element):
                    width = max(width, columns.stop - 1)
                    check_extent(file_name, rows.stop - 1, width)
                    _examine(cell, rows, columns, findings)
                top = rows.stop
            elif element.tag == f"{_TABLE}table-column":
                columns = range(left, left + int(element.get(f"{_TABLE}number-columns-repeated", 1)))
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    findings.hide(columns)
                left = columns.stop
            else:
                sheets[element.get(f"{_TABLE}name", "")] = findings
                findings, top, left, width = Repairs(), 1, 1, 1
    return sheets


def _filled_cells(row: Element) -> Iterator[tuple[range, Element]]:
    left = 1
    for cell in row:
        columns = range(left, left + int(cell.get(f"{_TABLE}number-columns-repeated", 1)))
        if cell.get(f"{_OFFICE}value-type") or cell.get(f"{_TABLE}formula"):
            yield columns, cell
        left = columns.stop


def _examine(cell: Element, rows: range, columns: range, findings: Repairs) -> None:
    height, width = (int(cell.get(f"{_TABLE}number-{side}-spanned", 1)) for side in ("rows", "columns"))
    if height * width > 1:
        findings.merges.append(Area(rows.start, columns.start, rows.start + height - 1, columns.start + width - 1))
    if (value := _lost_value(cell)) is not None:
        for row, column in product(rows, columns):
            findings.replace(row, column, value)


def _lost_value(cell: Element) -> Cell | None:
    kind = cell.get(f"{_OFFICE}value-type")
    if cell.get(f"{_CALC}value-type") == "error":
        return Fault(cell.findtext("{*}p") or "#N/A")
    if kind == "percentage":
        return Percent(cell.attrib[f"{_OFFICE}value"])
    if kind == "currency" and (currency := cell.get(f"{_OFFICE}currency")):
        return with_format(float(cell.attrib[f"{_OFFICE}value"]), f"#,##0.00 [${currency}]")
    return NOT_CALCULATED if kind is None and not len(cell) else None
