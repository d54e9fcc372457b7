"""A new table in a document. It looks like one of the document's own, or has plain lines and the body's font."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Spans, Table
from bridge.word.blocks.likeness import Likeness
from bridge.word.blocks.tables import cell_like, header_length, likeness_in, rows_of, usual_rows
from bridge.word.markup import VALUE, find, find_every, value_of, w
from bridge.word.properties import properties_of, remove_properties, set_property
from bridge.word.writing.table_columns import columns_of, widths

_SIDES = ("top", "left", "bottom", "right", "insideH", "insideV")
_LARGEST_SIZE, _USUAL_SIZE = 24, 21  # In half points.


class _CellLook(NamedTuple):
    cell: Element
    text: Likeness


def new_table(
    table: Table, others: Sequence[Element], body: Likeness, room: int, paragraph: Callable[[Likeness, Spans], Element]
) -> Element:
    """`others` are the document's tables, and `room` is in twentieths of a point."""
    model = next(filter(_holds_records, others), None)
    heading, record = _plain_looks(body) if model is None else _looks_in(model)
    size = value_of(record.text.run, "sz") or ""
    columns = columns_of(table, str, int(size) if size.isdecimal() else _USUAL_SIZE)
    fitted = widths(columns, room)
    element = w("tbl", _properties(model, sum(fitted)), w("tblGrid", *(w("gridCol", w=width) for width in fitted)))
    has_header = any(table.rows[0])
    for at, row in enumerate(table.rows if has_header else table.rows[1:]):
        is_header = has_header and at == 0
        look, cells = heading if is_header else record, []
        for spans, column, width in zip(row, columns, fitted, strict=True):
            text = replace(look.text, paragraph=xml.copy(look.text.paragraph))
            if value_of(text.paragraph, "jc") != "center" or (column.alignment == "right" and not is_header):
                set_property(text.paragraph, w("jc", val=column.alignment))
            cells.append(cell := cell_like(look.cell, [paragraph(text, spans)]))
            remove_properties(properties_of(cell), "gridSpan", "cnfStyle")
            set_property(properties_of(cell), w("tcW", w=width, type="dxa"))
        element.append(w("tr", w("trPr", w("cantSplit"), w("tblHeader") if is_header else None), *cells))
    return element


def _holds_records(table: Element) -> bool:
    """One that only lays out a letterhead or signatures has few rows, or no lines."""
    rows = rows_of(table)
    lines = [*find_every(table, "tblPr/tblBorders/*"), *find_every(table, "tr/tc/tcPr/tcBorders/*")]
    is_drawn = (
        any(line.get(VALUE) not in ("nil", "none") for line in lines)
        if lines
        else find(table, "tblPr/tblStyle") is not None
    )
    return is_drawn and len(rows) > header_length(rows) and len(rows[-1].cells) > 1 < len(rows[0].cells)


def _looks_in(table: Element) -> tuple[_CellLook, _CellLook]:
    """From the second column, since the first may be set apart."""
    rows = rows_of(table)
    cells = (row.cells[:2][-1].element for row in (rows[0], usual_rows(rows[header_length(rows) :])[0]))
    heading, record = (_CellLook(cell, likeness_in(cell)) for cell in cells)
    for look in (heading, record):
        remove_properties(look.text.paragraph, "numPr", "cnfStyle")
    return heading, record


def _plain_looks(body: Likeness) -> tuple[_CellLook, _CellLook]:
    run = xml.copy(body.run)
    if (size := value_of(run, "sz") or "").isdecimal() and int(size) > _LARGEST_SIZE:
        set_property(run, w("sz", val=_LARGEST_SIZE))
    set_property(bold := xml.copy(run), w("b"))
    paragraph = w(
        "pPr",
        *map(xml.copy, find_every(body.paragraph, "pStyle")),
        w("spacing", before=40, after=40, line=240, lineRule="auto"),
        w("ind", left=0, firstLine=0, firstLineChars=0),
    )
    cell = w("tc", w("tcPr", w("vAlign", val="center")))
    return _CellLook(cell, Likeness(paragraph, bold)), _CellLook(cell, Likeness(paragraph, run))


def _properties(model: Element | None, width: int) -> Element:
    def own(name: str) -> Element | None:
        found = None if model is None else find(model, f"tblPr/{name}")
        return None if found is None else xml.copy(found)

    lines = w("tblBorders", *(w(side, val="single", sz=4, space=0, color="auto") for side in _SIDES))
    margins = w("tblCellMar", w("left", w=108, type="dxa"), w("right", w=108, type="dxa"))
    return w(
        "tblPr",
        own("tblStyle"),
        w("tblW", w=width, type="dxa"),
        w("jc", val="center"),
        lines if model is None else own("tblBorders"),
        w("tblLayout", type="fixed"),
        margins if model is None else own("tblCellMar"),
        w("tblLook", val="0420", firstRow=1, noVBand=1),
    )
