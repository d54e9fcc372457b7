"""A workbook's formulas once a table has new rows. What read all its records takes them in."""

import re
from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from bridge.cells.address import Area, address, sheet_and_cells
from bridge.editing.editor import Editor
from bridge.editing.edits import Formula
from bridge.editing.ending import End
from bridge.editing.guards import chart_references
from bridge.editing.roles import is_per_record, would_slip
from bridge.editing.table import Table
from bridge.formulas.insertion import Insertion, lengthened, stretched
from bridge.formulas.runs import Run
from bridge.formulas.tokens import filler, tokens_of
from bridge.notes import listed, warning

_CELL = r"\$?[A-Z]+\$?\d+"
_SUM_OF_ONE = re.compile(rf"(SUM\(|SUBTOTAL\(\d+,)({_CELL})\)")


class Following:
    def __init__(self, editor: Editor, table: Table, end: End, insertion: Insertion, rows: range) -> None:
        self._editor, self._table, self._end, self._insertion, self._rows = editor, table, end, insertion, rows
        self._runs = editor.book.formulas[table.sheet].runs
        # What names an Excel table grows with it, so it needn't be looked into.
        self._names = copy(editor.names)
        self._names.tables = []

    def follow(self) -> None:
        editor, short = self._editor, list[str]()
        for sheet, formulas in editor.book.formulas.items():
            for run in formulas.runs:
                editor.book.job.check()
                self._rewrite(sheet, run)
                if self._stops_short(sheet, run):
                    short.append(
                        f"{sheet}!{self._insertion.area(run.area) if sheet == self._table.sheet else run.area}"
                    )
        self._fill_down()
        editor.workbook.reword_names(self._lengthened)
        self._lengthen_charts()
        if short:
            en, zh = "These formulas don't read the new rows: {cells}.", "以下公式不包含新行：{cells}。"
            editor.notes.append(warning("short_ranges", en, zh, cells=listed(short)))

    def _rewrite(self, sheet: str, run: Run) -> None:
        is_under = self._is_under(sheet, run.bottom)
        if run.array or not (is_under or self._adjusted(sheet, run, run.bottom) != run.at(run.bottom)):
            return
        for row in range(run.top, run.bottom + 1):
            text, place = self._adjusted(sheet, run, row), self._insertion.moved(row) if is_under else row
            if place != row or text != run.at(row):
                self._editor.edits[sheet].put(place, run.column, [[Formula(text)]])

    def _adjusted(self, sheet: str, run: Run, row: int) -> str:
        """All follow the cells that moved. In the table and under it, any range that reaches the last record grows."""
        insertion, is_under = self._insertion, self._is_under(sheet, row)
        if not self._end.records and self._is_within(sheet, run, row) and row < self._rows.start and ":" in run.text:
            # A total over an empty table keeps the start of its range, where the new rows go.
            insertion = replace(insertion, row=max(insertion.row, self._rows.start + 1))
        text = insertion.formula(run.at(row), sheet)
        if run.array:
            return text
        if not (is_under or self._is_within(sheet, run, row)):
            return self._lengthened(text, sheet, only_fixed=run.top < run.bottom)
        longer = stretched(self._completed(text) if is_under else text, sheet, self._rows, only_fixed=not is_under)
        return longer if longer != text and any(self._areas(text, sheet)) else text

    def _lengthened(self, text: str, sheet: str = "", *, only_fixed: bool = False) -> str:
        if not (rows := self._end.records):
            return text
        records = replace(self._table.filled_columns, top=rows.start, bottom=rows[-1])
        return lengthened(text, sheet, self._table.sheet, records, self._rows[-1], only_fixed=only_fixed)

    def _lengthen_charts(self) -> None:
        for name, references in chart_references(self._editor.book.package):
            if any(self._lengthened(text) != text for text in references):
                chart = self._editor.workbook.open(name)
                for element in chart.root.getElementsByTagNameNS("*", "f"):
                    chart.reword(element, self._lengthened)

    def _completed(self, text: str) -> str:
        """A total that has no range to stretch, where it is plain what was meant."""
        records, rows = self._end.records, self._rows
        if not records or not (found := re.search(_CELL, text)) or not self._table.spans(cell := Area.parse(found[0])):
            return text
        terms = text.replace("$", "").split("+")
        if len(terms) == len(records) > 1 and terms == [address(row, cell.left) for row in records]:
            new = Area(rows.start, cell.left, rows[-1], cell.left)
            return f"{text}+SUM({new})" if rows[1:] else f"{text}+{new}"
        if len(records) == 1 and cell.top in records and _SUM_OF_ONE.fullmatch(text):
            return _SUM_OF_ONE.sub(r"\1\2:\2)", text)
        if text == found[0] and cell.top == records[-1] and self._is_running(cell):
            return re.sub(r"\d+", str(rows[-1]), text)
        return text

    def _is_running(self, cell: Area) -> bool:
        """Whether it is a balance, which builds on the cell above it or on every record so far."""
        texts = (run.at(cell.top) for run in self._runs if run.area.overlaps(cell) and is_per_record(run))
        areas = (area for text in texts for area in self._areas(text, self._table.sheet))
        above, first = replace(cell, top=cell.top - 1, bottom=cell.top - 1), self._end.records.start
        return any(area == above or area.top <= first < area.bottom == cell.top for area in areas)

    def _stops_short(self, sheet: str, run: Run) -> bool:
        """Whether it reads the records of a column, or from elsewhere the last of them, but not the new ones."""
        records, last = self._end.records, self._rows[-1]
        is_under, is_within = self._is_under(sheet, run.bottom), self._is_within(sheet, run, run.bottom)
        text = self._adjusted(sheet, run, run.bottom)
        areas = list(self._areas(text, sheet, only_named=is_within and is_per_record(run)))
        least = records.start if is_under else records.stop - 1
        short = (area for area in areas if least <= area.bottom < last and (area.height > 1 or not is_within))
        whole = [area for area in areas if area.top <= last <= area.bottom]
        return any(not any(each.left <= area.left <= each.right for each in whole) for area in short)

    def _fill_down(self) -> None:
        """From the last record, or else from the last row that was made ready."""
        sheet, rows, end = self._table.sheet, self._rows, self._end
        first, last = max(rows.start - 1, self._table.body.top), min(rows.stop, end.floor) - 1
        runs = [run for run in self._runs if run.top <= last and first <= run.bottom and self._table.spans(run.area)]
        for run in {run.column: run for run in runs if is_per_record(run)}.values():
            model = min(run.bottom, last)
            fill = filler(self._adjusted(sheet, run, model))
            formulas = ([Formula(fill(down))] for down in range(1, rows.stop - model))
            self._editor.edits[sheet].put(model + 1, run.column, formulas)
        if left := [str(run.area) for run in runs if would_slip(run)]:
            en, zh = (
                "Not filled down, since a range without $ would slip: {cells}.",
                "没有向下填充，因为不带 $ 的范围会错位：{cells}。",
            )
            self._editor.notes.append(warning("not_filled", en, zh, cells=listed(left)))

    def _is_under(self, sheet: str, row: int) -> bool:
        return sheet == self._table.sheet and row >= self._end.floor

    def _is_within(self, sheet: str, run: Run, row: int) -> bool:
        table = self._table
        return sheet == table.sheet and table.body.top <= row < self._end.floor and table.spans(run.area)

    def _areas(self, text: str, sheet: str, *, only_named: bool = False) -> Iterator[Area]:
        """Those in the table's columns that a formula reads once the rows have moved."""
        for token in tokens_of(text):
            if token.kind == "name" or (token.kind == "area" and not only_named):
                for meant in self._names.resolved(token.prefix + token.text, sheet, 1, 1):
                    if meant.kind == "area" and meant.sheet == self._table.sheet:
                        area = Area.parse(meant.text)
                        if self._table.spans(area):
                            yield self._of_a_name(meant.prefix + meant.text) if token.kind == "name" else area

    def _of_a_name(self, reference: str) -> Area:
        sheet = self._table.sheet
        return Area.parse(sheet_and_cells(self._lengthened(self._insertion.formula(reference, sheet), sheet))[1])
