"""An edit as it is asked for, turned into what is to change on each sheet."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Any

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, Area, address, sheet_and_cells
from bridge.cells.values import Fault, format_of
from bridge.editing import errors
from bridge.editing.appending import Record, append
from bridge.editing.editor import Editor
from bridge.editing.edits import Content, Edits, Formula
from bridge.editing.formats import checked_format
from bridge.editing.leftovers import check_no_leftovers
from bridge.editing.typed_totals import check_none_outdated
from bridge.formulas.tokens import filler
from bridge.formulas.typed import as_stored
from bridge.language import Text
from bridge.notes import listed, note
from bridge.tables.find import find_table
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.grid import Grid
from bridge.workbook.storing import LONGEST_TEXT
from bridge.workbook.styles import Format

if TYPE_CHECKING:
    from bridge.queries.sources.view import Part

END = "end"
_TOO_LONG = Text(f"over {LONGEST_TEXT:,} characters", f"超过 {LONGEST_TEXT:,} 个字符")
_TAKEN_FOR_MORE = re.compile(r"=\S.*|-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?|-?(?:0|[1-9]\d{0,8})\.\d+|-?[1-9]\d{0,5}")


@dataclass(frozen=True)
class Request:
    sheet: str | None = None
    new_sheet: bool = False
    cells: Mapping[str, Any] = field(default_factory=dict)
    append: Sequence[Record] = ()
    clear: Sequence[str] = ()
    formats: Mapping[str, object] = field(default_factory=dict)
    result: Grid | None = None
    at: str | None = None
    header: bool | None = None
    sources: Sequence["Part"] = ()
    """Those of the result's tables that are in this workbook."""


class Planner:
    def __init__(self, editor: Editor, request: Request) -> None:
        self._editor, self._request = editor, request
        self._texts: list[str] = []  # Cells whose text may have been meant as a number or a formula.
        self._unbounded: tuple[str, Area] | None = None  # Where a result went that was given only its first cell.
        self.sheet = editor.sheet(request.sheet, may_add=True, is_new=request.new_sheet)

    def plan(self) -> None:
        request, editor = self._request, self._editor
        for place in request.clear:
            sheet, area = self._place(place)
            editor.edits[sheet].cleared.append(area)
        records, result = list(request.append), request.result
        if result and (request.at or "").lower() == END:
            records += [dict(zip(result.columns, row, strict=True)) for row in result.rows]
            editor.edits.setdefault(self.sheet, Edits())
        elif result:
            self._put_result(result)
        if records:
            append(editor, self.sheet, records, partial(self._content, self.sheet))
        for place, given in request.cells.items():
            self._put(place, given)
        for place, given in request.formats.items():
            self._format(place, given)
        if not editor.edits:
            raise errors.NothingToEdit
        check_none_outdated(editor)
        for sheet in editor.added:
            editor.edits[sheet].fit_columns()
        if self._unbounded:
            check_no_leftovers(editor, *self._unbounded)
        if self._texts:
            en = (
                "Written as text, since it was given in quotes: {cells}. "
                'Give a number without them, and a formula as {{"formula": "=…"}}.'
            )
            editor.notes.append(
                note("quoted", en, "因带有引号，已写为文本，而不是数字或公式：{cells}。", cells=listed(self._texts))
            )
        if request.sheet is None and self.sheet in editor.edits and len(editor.book.parts) > 1:
            en, zh = (
                "No sheet was named, so {sheet} was changed, of {sheets}.",
                "未指定工作表，因此修改了 {sheet}（共有 {sheets}）。",
            )
            editor.notes.append(note("default_sheet", en, zh, sheet=self.sheet, sheets=listed(editor.book.parts, 10)))

    def _place(self, place: str) -> tuple[str, Area]:
        sheet, cells = sheet_and_cells(place)
        area = Area.parse(cells)
        if (
            area.top > MAX_ROWS
            or area.left > MAX_COLUMNS
            or MAX_ROWS < area.bottom < OPEN
            or MAX_COLUMNS < area.right < OPEN
        ):
            raise errors.PastTheEdge(cells=place)
        return self._editor.sheet(sheet) if sheet else self.sheet, area

    def _put(self, place: str, given: Any) -> None:
        sheet, area = self._place(place)
        edits = self._editor.edits[sheet]
        if given is None:
            edits.cleared.append(area)
        elif OPEN in (area.bottom, area.right):
            raise errors.PastTheEdge(cells=place)
        elif isinstance(given, list):
            is_flat = not any(isinstance(each, list) for each in given)
            rows = (
                [given]
                if is_flat and area.height == 1
                else [each if isinstance(each, list) else [each] for each in given]
            )
            _check_fit(area, len(rows), max(map(len, rows), default=0))
            for row, cells in enumerate(rows, area.top):
                edits.put(
                    row,
                    area.left,
                    [[self._content(sheet, each, row, column) for column, each in enumerate(cells, area.left)]],
                )
        else:
            edits.check_room(area.height * area.width)
            first = self._content(sheet, given, area.top, area.left)
            for right in range(area.width):
                fill = filler(first.text, right) if isinstance(first, Formula) else None
                edits.put(
                    area.top,
                    area.left + right,
                    ([Formula(fill(down)) if fill else first] for down in range(area.height)),
                )

    def _content(self, sheet: str, given: Any, row: int, column: int) -> Content:
        place = address(row, column)
        match given:
            case None:
                return ""
            case {"formula": str(typed)} if len(given) == 1:
                return Formula(as_stored(typed, self._editor.names, sheet, row, column))
            case {"value": value} if len(given) == 1:
                return self._content(sheet, value, row, column)
            case str() if len(given) <= LONGEST_TEXT:
                self._texts += [place] if _TAKEN_FOR_MORE.fullmatch(given) else []
                return given
            case str():
                raise errors.BadContent(cells=place, value=_TOO_LONG)
            case int() | float() | Decimal() | date() | time() | timedelta() | Fault():
                return given
        raise errors.BadContent(cells=place, value=json.dumps(given, ensure_ascii=False)[:60])

    def _put_result(self, result: Grid) -> None:
        request = self._request
        if request.at is None and self.sheet not in self._editor.added:
            raise errors.NowhereToPut
        sheet, area = self._place(request.at or "A1")
        edits, is_new = self._editor.edits[sheet], sheet in self._editor.added
        has_header = is_new if request.header is None else request.header
        edits.check_room(len(result.rows) * len(result.columns))
        top = area.top + has_header
        rows = self._rows_for(sheet, top, len(result.rows))
        bottom = rows[-1] if rows else top - 1
        _check_fit(area, bottom - area.top + 1, len(result.columns))
        if area.height * area.width > 1:
            edits.cleared.append(area)
        else:
            right = area.left + len(result.columns) - 1
            self._unbounded = sheet, replace(area, bottom=bottom, right=right)
        edits.put(area.top, area.left, [result.columns] * has_header)
        for row, cells in zip(rows, result.rows, strict=True):
            if any(isinstance(cell, str) and len(cell) > LONGEST_TEXT for cell in cells):
                raise errors.BadContent(cells=f"{row}:{row}", value=_TOO_LONG)
            edits.put(row, area.left, [cells])
        if not result.rows:
            self._editor.notes.append(
                note("no_rows", "The query gave no rows, so none were written.", "查询没有结果，因此没有写入。")
            )
        elif is_new:
            edits.formats += [(replace(area, bottom=area.top, right=OPEN), Format(bold=True))] * has_header
            for column, look in enumerate(result.looks, area.left):
                if look.has_point and not any(format_of(row[column - area.left]) for row in result.rows):
                    edits.formats.append((Area(top, column, OPEN, column), Format(look.number_format)))

    def _rows_for(self, sheet: str, top: int, count: int) -> Sequence[int]:
        """A row for each of the sheet's own records goes beside it, passing over subtotals and empty rows."""
        book = self._editor.book
        for part in self._request.sources:
            if (part.table.sheet, part.table.rows_read) == (sheet, count) and count > 1:
                source = part.reference.table_in(open_sheet(book.path, book.job, sheet))
                if (rows := find_table(source, part.reference.header_row).record_rows())[0] == top:
                    return rows
        return range(top, top + count)

    def _format(self, place: str, given: object) -> None:
        sheet, area = self._place(place)
        edits = self._editor.edits[sheet]
        change, width = checked_format(place, given)
        if change != Format():
            edits.check_room(0 if OPEN in (area.bottom, area.right) else area.height * area.width)
            edits.formats.append((area, change))
        if width:
            if area.right == OPEN:
                raise errors.PastTheEdge(cells=place)
            edits.widths |= dict.fromkeys(range(area.left, area.right + 1), width)
        self._editor.notes.append(note("formatted", "Formatted {cells}.", "已设置 {cells} 的格式。", cells=place))


def _check_fit(area: Area, rows: int, columns: int) -> None:
    """A single cell says only where to start."""
    if area.height * area.width > 1 and (rows > area.height or columns > area.width):
        raise errors.BlockDoesNotFit(rows=rows, columns=columns, cells=area)
