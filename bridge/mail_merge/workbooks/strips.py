"""Strips with no template: each record under its own copy of the header, as payslips are handed out."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from bridge.export.copies.copy import Copy
from bridge.export.copies.merged_labels import MergedLabels
from bridge.export.copies.original import Original
from bridge.export.copies.placement import Lines, Placement
from bridge.export.export import Export
from bridge.export.split.whole_rows import is_of_a_sheet, is_too_large, sheet_rows
from bridge.export.write import write_grid
from bridge.mail_merge.records import Records
from bridge.passwords.unlocking import temporary_folder
from bridge.queries.figures import measure_result
from bridge.tables.blocks import every_line
from bridge.tables.find import FoundTable
from bridge.workbook.finish import RULE
from bridge.workbook.grid import Grid
from bridge.workbook.rows import Row, StoredCell
from bridge.workbook.sheet_names import DEFAULT_SHEET
from bridge.workbook.styles import Format
from bridge.workspace.folder import Place


class Strips:
    """They look as the rows do in their sheet, or else as a saved result does. They hold values, and no formulas."""

    files: Sequence[Place] = ()
    placeholders: Sequence[str] = ()
    other_sheets: Sequence[str] = ()
    has_own_page = False
    title = ""
    """The sheet's own, which usually tells the month."""

    def __init__(self, export: Export, records: Records) -> None:
        source = (
            sheet_rows(export) if is_of_a_sheet(export, may_pick_columns=True) and not is_too_large(export) else None
        )
        if source and source.table.header.lines and not source.table.sheet.choices.fill_down:
            self.original, header = source.original, source.table.header
            self._header, self._numbers = list(range(header.lines[0].number, header.body_start)), source.numbers
            self.title = _title_of(source.table)
            columns = [each.index + 1 for each in source.table.columns if each.index + 1 not in source.left_out_columns]
        else:
            self.original = _as_a_sheet(export, records)
            self._header, self._numbers = [1], list(range(2, len(records.rows) + 2))
            columns = list(range(1, len(records.columns) + 1))
        self.columns, self.height = Lines(columns), len(self._header) + 2
        self._labels = MergedLabels(self.original)
        first = self.original.row(self._numbers[0]).row.cells.values() if self._numbers else ()
        self._is_ruled = any(self.original.styles.ruled_sides(cell.style) for cell in first)

    def check_can_be_stacked(self) -> None:
        """They always can."""

    def fill(self, copy: Copy, at: int, top: int | None) -> tuple[Placement, list[Row]]:
        placement = Placement(Lines([*self._header, self._numbers[at]], start=top or 1), self.columns)
        copy.placements.append(placement)
        rows, labels = (
            [self.original.row(number).row for number in placement.rows.kept],
            self._labels.moved_by(placement),
        )
        for row in rows:
            row.cells |= labels.get(row.number, {})
            row.attributes = {name: row.attributes[name] for name in ("ht", "customHeight") if name in row.attributes}
            if not self._is_ruled:
                self._rule(row)
        return placement, rows

    def _rule(self, row: Row) -> None:
        """A sheet with no borders shows its grid on the screen, but a strip of paper would have none."""
        for column in self.columns.kept:
            cell = row.cells.setdefault(column, StoredCell())
            cell.restyle(self.original.styles.changed(cell.style, Format().ruled(RULE)))


def _title_of(table: FoundTable) -> str:
    """The first row above the header, if it is one text alone."""
    with closing(every_line(table.sheet.rows())) as lines:
        first = next(lines)
    cells = list(first.filled.values()) if first.number < table.header.lines[0].number else []
    return cells[0].strip() if len(cells) == 1 and isinstance(cells[0], str) else ""


def _as_a_sheet(export: Export, records: Records) -> Original:
    grid = Grid(records.columns, records.rows, looks=measure_result(export.answer, records.rows))
    with temporary_folder() as folder:
        with (path := Path(folder, "strips.xlsx")).open("w+b") as file:
            write_grid(file, grid, name=path.name, sheet=DEFAULT_SHEET, existing=None)
        return Original(path, DEFAULT_SHEET, export.job)
