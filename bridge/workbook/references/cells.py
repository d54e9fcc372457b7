"""The cells themselves, and what belongs to whole rows and columns."""

from collections.abc import Iterable, Iterator

from bridge.cells.address import Area, address
from bridge.formulas.shift import Shift
from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move, remove
from bridge.workbook.rows import Row
from bridge.workbook.sheet_xml import last_row_in, renumbered, rows_in
from bridge.workbook.worksheet import columns_of


def contents(move: Move) -> None:
    sheet, shift = move.sheet, move.shift
    sheet.rows = _moved_rows(sheet.rows, shift) if shift.axis == "rows" else _moved_columns(sheet.rows, shift)
    for dimension in sheet.find("dimension"):
        dimension.set("ref", move.ranges(dimension.get("ref", "")) or "A1")


def _moved_rows(chunks: Iterable[str], shift: Shift) -> Iterator[str]:
    for chunk in chunks:
        if last_row_in(chunk) < shift.start:
            yield chunk
        else:
            rows = ((chunk[start:end], old, shift.line(old)) for old, start, end in rows_in(chunk))
            yield "".join([row if new == old else renumbered(row, new) for row, old, new in rows if new])


def _moved_columns(chunks: Iterable[str], shift: Shift) -> Iterator[str]:
    for chunk in chunks:
        rows = [Row.parse(number, chunk[start:end]) for number, start, end in rows_in(chunk)]
        for row in rows:
            row.cells = {new: cell for column, cell in row.cells.items() if (new := shift.line(column))}
        yield "".join([row.xml() for row in rows])


def column_widths(move: Move) -> None:
    if move.shift.axis != "columns":
        return
    for element in move.sheet.find("cols", "col"):
        old = columns_of(element)
        if new := move.shift.lines(old[0], old[-1]):
            xml.set_attributes(element, min=new[0], max=new[1])
        else:
            remove(element)


def frozen_panes(move: Move) -> None:
    shift = move.shift
    for view in move.sheet.find("sheetViews", "sheetView"):
        for pane in xml.find_all(view, "pane"):
            rows, columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
            frozen = Area(1, 1, rows, columns)
            if not pane.get("state", "").startswith("frozen") or shift.extent(frozen)[1] < shift.start:
                continue
            lines = shift.nearest(shift.extent(frozen)[1]) - (not shift.line(shift.extent(frozen)[1]))
            rows, columns = (lines, columns) if shift.axis == "rows" else (rows, lines)
            xml.set_attributes(pane, ySplit=rows, xSplit=columns, topLeftCell=address(rows + 1, columns + 1))
            if not lines:  # The selections name panes that are gone.
                xml.remove(xml.find_all(view, "selection"))
                pane.set("activePane", "bottomLeft" if rows else "topRight")
            if not (rows or columns):
                xml.remove([pane])


def page_breaks(move: Move) -> None:
    """A break is stored by the last line before it, and belongs to the line after it."""
    for breaks in list(move.sheet.root.iter("{*}rowBreaks" if move.shift.axis == "rows" else "{*}colBreaks")):
        for each in list(breaks):
            if (line := move.shift.line(int(each.get("id") or 0) + 1)) and line > 1:
                each.set("id", str(line - 1))
            else:
                remove(each)
        if "manualBreakCount" in breaks.attrib:
            breaks.set("manualBreakCount", str(sum(xml.is_on([each], "man") for each in breaks)))
