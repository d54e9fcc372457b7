"""Pivot tables, read with openpyxl, which shares nothing with Deskhand."""

import io
import re
from datetime import datetime

import openpyxl
import pytest

from tests.support.zip_parts import parts_of, with_parts

_FUNCTIONS = {"sum": sum, "count": len, "min": min, "max": max, "average": lambda found: sum(found) / len(found)}


def pivot_rows(path, sheet, number=0):
    """The values in a pivot table's cells."""
    cells = openpyxl.load_workbook(path, data_only=True)[sheet]
    return [[cell.value for cell in row] for row in cells[cells._pivots[number].location.ref]]


def without_pivots(path):
    """So that LibreOffice shows the cells as they are stored, instead of drawing its own."""
    links = re.compile(rb"<Relationship [^>]*/pivot\w+\"[^>]*>|<pivotCaches>.*</pivotCaches>")
    parts = parts_of(path)
    return with_parts(
        path.read_bytes(), {name: links.sub(b"", xml) for name, xml in parts.items() if links.search(xml)}
    )


def assert_consistent(path):
    """Each figure in the cells follows from the cache's records, by way of the items and lines that are listed."""
    for sheet in openpyxl.load_workbook(io.BytesIO(path.read_bytes()), data_only=True):
        for pivot in sheet._pivots:
            cells, at = sheet[pivot.location.ref], pivot.location
            assert len(pivot.pivotFields) == len(pivot.cache.cacheFields)
            assert pivot.cache.recordCount == len(pivot.cache.records.r)
            down, across = _lines(pivot.rowItems, pivot.rowFields), _lines(pivot.colItems, pivot.colFields)
            assert (len(cells), len(cells[0])) == (at.firstDataRow + len(down), at.firstDataCol + len(across))
            records = [record for record in _records(pivot) if _passes_filters(pivot, record)]
            for row, (in_row, _) in enumerate(down, at.firstDataRow):
                for column, (in_column, measure) in enumerate(across, at.firstDataCol):
                    wanted, data = in_row | in_column, pivot.dataFields[measure]
                    found = [each[data.fld][0] for each in records if all(each[f][1] == wanted[f] for f in wanted)]
                    kinds = object if data.subtotal == "count" else float
                    found = [value for value in found if value is not None and isinstance(value, kinds)]
                    expected = pytest.approx(_FUNCTIONS[data.subtotal](found)) if found else None
                    assert cells[row][column].value == expected, cells[row][column].coordinate


def _lines(items, fields):
    """Each one's position in each field, and its measure."""
    lines, path = [], []
    for item in items:
        path = path[: item.r] + [each.v or 0 for each in item.x]
        positions = {field.x: position for field, position in zip(fields, path, strict=False) if field.x >= 0}
        lines.append(({} if item.t == "grand" else positions, item.i))
    return lines


def _records(pivot):
    """For each field, its value and its item's position."""
    for record in pivot.cache.records.r:
        values, found = [], []
        for number, field in enumerate(pivot.cache.cacheFields):
            index = None
            if field.databaseField:
                cell = record._fields[number]
                if cell.tagname == "x":
                    index, cell = cell.v, field.sharedItems._fields[cell.v]
                values.append(getattr(cell, "v", None))
            if (group := field.fieldGroup) and group.rangePr:
                index = _group(values[group.base], group.rangePr)
            positions = [item.x for item in pivot.pivotFields[number].items]
            found.append((values[-1], positions.index(index) if positions else None))
        yield found


def _group(day, settings):
    if day is None:
        return 0
    return {
        "years": day.year - settings.startDate.year + 1,
        "quarters": (day.month - 1) // 3 + 1,
        "months": day.month,
        "days": (day.replace(year=2024) - datetime(2024, 1, 1)).days + 1,
    }[settings.groupBy]


def _passes_filters(pivot, record):
    on_axes = [(field, position) for field, (_, position) in zip(pivot.pivotFields, record, strict=True) if field.axis]
    is_hidden = any(field.items[position].h for field, position in on_axes)
    return not is_hidden and all(page.item in (None, record[page.fld][1]) for page in pivot.pageFields)
