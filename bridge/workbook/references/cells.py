"""The cells themselves, and what belongs to whole rows and columns."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, takewhile, tee
from operator import attrgetter

from bridge.cells.address import EVERY_CELL, Area, address
from bridge.formulas.cell_move import CellMove, Paste
from bridge.formulas.insertion import Insertion
from bridge.formulas.shift import Reorder, Shift
from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.rows import Row
from bridge.workbook.sheet_xml import last_row_in, renumbered, rows_in, with_columns_moved
from bridge.workbook.worksheet import columns_of

_ROWS_IN_A_CHUNK = 1000


def contents(move: Move) -> None:
    sheet = move.sheet
    if shift := move.of_whole("rows"):
        sheet.rows = (
            _reordered_rows(sheet.rows, shift) if isinstance(shift, Reorder) else _moved_rows(sheet.rows, shift)
        )
    elif (shift := move.of_whole("columns")) and not isinstance(shift, Reorder):
        sheet.rows = with_columns_moved(sheet.rows, shift.line)
    else:
        sheet.rows = _in_chunks(row.xml() for row in _moved_cells(sheet.rows, move.cells))
    for dimension in sheet.find("dimension"):
        pieces = move.pieces(Area.parse(dimension.get("ref") or "A1"))
        dimension.set("ref", str(pieces[0]) if pieces else "A1")
        for piece in pieces[1:]:
            sheet.extend_dimension(piece)


def _moved_rows(chunks: Iterable[str], shift: Shift) -> Iterator[str]:
    for chunk in chunks:
        if last_row_in(chunk) < shift.start:
            yield chunk
        else:
            yield "".join([row for _, row in _renumbered(_rows([chunk]), shift)])


def _reordered_rows(chunks: Iterable[str], shift: Reorder) -> Iterator[str]:
    """Only the rows that change places are held."""
    end = shift.stretches[-1].first
    for moves, rows in groupby(_renumbered(_rows(chunks), shift), lambda row: shift.start <= row[0] < end):
        yield from _in_chunks(row for _, row in (sorted(rows) if moves else rows))


def _renumbered(rows: Iterable[tuple[int, str]], shift: Shift) -> Iterator[tuple[int, str]]:
    for old, row in rows:
        if new := shift.line(old):
            yield new, row if new == old else renumbered(row, new)


def _moved_cells(chunks: Iterable[str], move: CellMove) -> Iterator[Row]:
    """The cells that stay in their rows, and those that come from others, are two streams in the order of rows."""

    def in_their_rows(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            places = ((move.cell(row.number, column), cell) for column, cell in row.cells.items())
            yield Row(row.number, row.attributes, {at[1]: cell for at, cell in places if at and at[0] == row.number})

    def from_other_rows(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            places = ((move.cell(row.number, column), cell) for column, cell in row.cells.items())
            if leaving := {at: cell for at, cell in places if at and at[0] != row.number}:
                yield Row(min(leaving)[0], cells={column: cell for (_, column), cell in leaving.items()})

    def parsed(rows: Iterable[tuple[int, str]]) -> Iterator[Row]:
        return (Row.parse(*row) for row in rows)

    (every, again), last = tee(_rows(chunks)), _last_row_left(move)
    streams = in_their_rows(parsed(every)), from_other_rows(parsed(takewhile(lambda row: row[0] <= last, again)))
    del again  # Or every row would be kept for it.
    for _, (row, *others) in groupby(heapq.merge(*streams, key=attrgetter("number")), attrgetter("number")):
        for other in others:
            row.cells |= other.cells
        yield row


def _last_row_left(move: CellMove) -> int:
    """The last from which a cell may go to another."""
    if isinstance(move, Paste):
        return move.source.bottom if move.distance[0] else 0
    return EVERY_CELL.bottom if isinstance(move, Shift) and move.axis == "rows" else 0


def _rows(chunks: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, chunk[start:end]) for chunk in chunks for number, start, end in rows_in(chunk))


def _in_chunks(rows: Iterator[str]) -> Iterator[str]:
    while some := list(islice(rows, _ROWS_IN_A_CHUNK)):
        yield "".join(some)


def column_widths(move: Move) -> None:
    if not (shift := move.of_whole("columns")):
        return
    for section in move.sheet.find("cols"):
        moved = [
            xml.copy(element, min=first, max=last)
            for element in section
            for first, last in _columns_described(shift, columns_of(element))
        ]
        section[:] = sorted(moved, key=lambda element: columns_of(element).start)
        if not moved:
            xml.remove_from_lists([section])


def _columns_described(shift: Shift, old: range) -> list[tuple[int, int]]:
    if isinstance(shift, Insertion | Reorder):  # New columns get elements of their own.
        return shift.images(old[0], old[-1])
    return [new] if (new := shift.lines(old[0], old[-1])) else []


def frozen_panes(move: Move) -> None:
    shift = move.of_whole("rows") or move.of_whole("columns")
    if not shift or isinstance(shift, Reorder):
        return
    for view in move.sheet.find("sheetViews", "sheetView"):
        for pane in xml.find_all(view, "pane"):
            rows, columns = (int(float(pane.get(split, 0))) for split in ("ySplit", "xSplit"))
            last = rows if shift.axis == "rows" else columns
            if not pane.get("state", "").startswith("frozen") or last < shift.start:
                continue
            lines = shift.line(last) or shift.nearest(last) - 1
            rows, columns = (lines, columns) if shift.axis == "rows" else (rows, lines)
            xml.set_attributes(pane, ySplit=rows, xSplit=columns, topLeftCell=address(rows + 1, columns + 1))
            if not lines:  # The selections name panes that are gone.
                xml.remove(xml.find_all(view, "selection"))
                pane.set("activePane", "bottomLeft" if rows else "topRight")
            if not (rows or columns):
                xml.remove([pane])


def page_breaks(move: Move) -> None:
    """A break is stored by the last line before it, and belongs to the line after it."""
    if not (shift := move.of_whole("rows") or move.of_whole("columns")):
        return
    for breaks in list(move.sheet.root.iter("{*}rowBreaks" if shift.axis == "rows" else "{*}colBreaks")):
        for each in list(breaks):
            if (line := shift.line(int(each.get("id") or 0) + 1)) and line > 1:
                each.set("id", str(line - 1))
            else:
                xml.remove_from_lists([each])
        breaks[:] = sorted(breaks, key=lambda each: int(each.get("id") or 0))
        if "manualBreakCount" in breaks.attrib:
            breaks.set("manualBreakCount", str(sum(xml.is_on([each], "man") for each in breaks)))
