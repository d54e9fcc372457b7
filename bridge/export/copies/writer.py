"""Copies on their way into files: their formulas are calculated, and each is put on a sheet."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO

from bridge.calculation.recalculation import calculate_missing
from bridge.cells.address import EVERY_CELL, prefix_for
from bridge.cells.notes import added_sheet
from bridge.cells.region import Region
from bridge.export import errors
from bridge.export.copies.attachments import Attachments
from bridge.export.copies.copy import Copy
from bridge.export.copies.original import Original
from bridge.export.copies.surroundings import Surroundings
from bridge.export.export import Portion
from bridge.export.xlsx_file import empty_sheet, save_replacing
from bridge.notes import Note, listed, note, warning
from bridge.ooxml import xml
from bridge.ooxml.editable import UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.workbook.cell_pictures import picture_names
from bridge.workbook.features.defined_names import FILTER, PRINT_AREA, PRINT_TITLES, define, definition, undefine
from bridge.workbook.finish import Page, has_own_page_setup
from bridge.workbook.results import with_results
from bridge.workbook.rows import Row, with_rows_changed
from bridge.workbook.sheet_names import check_sheet_name, choose_sheet_to_write, legal_sheet_name
from bridge.workbook.sheets.copied_parts import PartCopier
from bridge.workbook.sheets.copier import SheetCopier
from bridge.workbook.sheets.foreign_cells import ForeignCells
from bridge.workbook.sheets.left_behind import keep_only_value
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter, open_writer

_SHEETS_CALCULATED_AT_ONCE = 200  # Starting the engine takes longer than calculating a small sheet.
_OF_THE_OLD_SHEET = ("table", "drawing", "comments", "threadedComment", "vmlDrawing")


class CopyWriter:
    def __init__(
        self,
        original: Original,
        copies: Iterable[Copy],
        *,
        only_looks: bool = False,
        needs: Sequence[str] = (),
        may_bring_them: bool = False,
    ) -> None:
        """`copies` has one for each portion, in order. `needs` are the other sheets that their formulas read."""
        self._original, self._needs, self._may_bring_them = original, needs, may_bring_them
        self._copies = self._calculated(iter(copies))
        self._surroundings = Surroundings(original, only_looks=only_looks)
        self._attachments = None if only_looks else Attachments(original)
        self._not_calculated, self._has_dropped_formulas = 0, False

    def write(self, target: BinaryIO, portions: Sequence[Portion]) -> list[Note]:
        original, first = self._original, portions[0]
        copies = list(islice(self._copies, len(portions)))
        for portion in portions:
            check_sheet_name(portion.sheet or original.name)
        with original.opened() as source, original.blank_workbook(first.file.path.name) as blank:
            if first.existing:
                return self._write_into(target, portions, copies, source, blank)
            names = [portion.sheet or original.name for portion in portions]
            are_free = {name.lower() for name in self._needs}.isdisjoint(map(str.lower, names))
            brought = self._needs if self._may_bring_them and are_free else ()
            parts = PartCopier(blank, source, lambda _: None)
            for name, copy in zip(names, copies, strict=True):
                self._put(blank, blank.add_sheet(name), copy, parts, None, has_other_sheets=bool(brought))
            blank.recalculate_on_load(results_hold=not self._original.has_doubtful_results)
            copier = SheetCopier(blank, source) if brought else None
            notes = [each for name in brought if copier for each in copier.copy(name, name).notes()]
            blank.save(target)
            return notes

    def notes(self) -> list[Note]:
        """Complete once every file has been written."""
        notes, attached = [], self._original.left_out | self._attachments.left_out if self._attachments else set()
        if left_out := self._surroundings.left_out | attached:
            things = listed(sorted(left_out, key=lambda each: each.en), 10)
            notes.append(warning("not_copied", "Not copied: {things}.", "以下内容未复制：{things}。", things=things))
        if self._has_dropped_formulas:
            en = "Formulas that read {sheets} gave way to their results, since those sheets were not copied."
            zh = "引用 {sheets} 的公式已替换为计算结果，因为没有复制这些工作表。"
            notes.append(warning("as_values", en, zh, sheets=listed(self._needs)))
        if self._not_calculated:
            en = "Not yet calculated: {left:formula}. Excel or WPS calculates them when it opens the file."
            zh = "有 {left:,} 个公式尚未计算，用 Excel 或 WPS 打开时会重新计算。"
            notes.append(note("not_calculated", en, zh, left=self._not_calculated))
        return notes

    def _write_into(
        self, target: BinaryIO, portions: Sequence[Portion], copies: list[Copy], source: Workbook, blank: WorkbookWriter
    ) -> list[Note]:
        """A workbook that is there keeps its other sheets, and has styles of its own."""
        existing, notes, replaced = portions[0].existing, list[Note](), Region()
        with open_writer(existing, portions[0].file.path.name, "", source.job) as writer:
            foreign = ForeignCells(writer, Workbook(blank.package, source.path, source.job))
            parts = PartCopier(writer, source, foreign.restyle)
            names = [choose_sheet_to_write(list(writer.source.sheets), portion.sheet)[0] for portion in portions]
            _detach(writer, [name for name in names if name in writer.source.sheets])
            for name, copy in zip(names, copies, strict=True):
                if name in writer.source.sheets:
                    notes += empty_sheet(writer, name)
                    replaced.add_area(name, EVERY_CELL)
                else:
                    writer.add_sheet(name)
                    notes += [] if portions[1:] else [added_sheet(name)]
                self._put(
                    writer, writer.worksheet(name), copy, parts, foreign, has_other_sheets=existing == source.path
                )
            return [each for each in notes if each.kind != "removed"] + save_replacing(writer, target, replaced)

    def _put(
        self,
        writer: WorkbookWriter,
        sheet: Worksheet,
        copy: Copy,
        parts: PartCopier,
        foreign: ForeignCells | None,
        *,
        has_other_sheets: bool,
    ) -> None:
        self._original.job.check()
        restyle = foreign.restyle if foreign else lambda _: None
        self._surroundings.apply(writer, sheet, copy)
        restyle(sheet.root)
        if self._attachments:
            self._attachments.apply(writer, sheet, copy, parts, restyle)
        parts.copy_cell_pictures({name for rows in copy.rows for name in picture_names(rows)})
        rows: Iterable[str] = copy.rows
        if copy.reading_other_sheets and not has_other_sheets:
            rows = self._as_values(copy)
        sheet.rows = foreign.rows(rows) if foreign else rows
        if copy.finish:
            copy.finish(sheet)
        elif not has_own_page_setup(sheet):
            Page.of(sheet, copy.placements[0].columns.stop - 1).fit(sheet)
        if copy.header and not definition(writer, PRINT_TITLES, sheet.name):
            define(writer, PRINT_TITLES, sheet.name, f"{prefix_for(sheet.name)}${copy.header[0]}:${copy.header[1]}")

    def _as_values(self, copy: Copy) -> Iterator[str]:
        cells, self._has_dropped_formulas = copy.reading_other_sheets, True
        if not cells.isdisjoint(copy.to_calculate):
            raise errors.LookupNotCalculated(sheets=listed(self._needs))

        def change(row: Row) -> None:
            for column, cell in row.cells.items():
                if (row.number, column) in cells:
                    keep_only_value(cell)

        return with_rows_changed(copy.rows, sorted({row for row, _ in cells}), change)

    def _calculated(self, copies: Iterator[Copy]) -> Iterator[Copy]:
        while batch := list(islice(copies, _SHEETS_CALCULATED_AT_ONCE)):
            for copy in batch:
                copy.rows = ["".join(copy.rows)]
            if waiting := [copy for copy in batch if copy.to_calculate]:
                self._calculate(waiting)
            yield from batch

    def _calculate(self, copies: list[Copy]) -> None:
        """As the sheets of one workbook, which is then thrown away."""
        with tempfile.TemporaryFile() as file:
            with self._scratch_workbook() as writer:
                names = [legal_sheet_name(f"copy {at}", self._original.names.sheets, "") for at in range(len(copies))]
                for name, copy in zip(names, copies, strict=True):
                    writer.add_sheet(name).rows = copy.rows
                writer.save(file, UNCOMPRESSED)
            with open_package(file, self._original.path.name) as package:
                found = calculate_missing(Workbook(package, self._original.path, self._original.job.quietly()))
        for name, copy in zip(names, copies, strict=True):
            copy.rows = list(with_results(iter(copy.rows), name, found))
            copy.to_calculate = {cell for cell in copy.to_calculate if (name, *cell) not in found.results}
            self._not_calculated += len(copy.to_calculate)

    @contextmanager
    def _scratch_workbook(self) -> Iterator[WorkbookWriter]:
        if self._needs:
            with self._original.opened() as source:
                writer = WorkbookWriter(source)
                xml.remove(xml.find_all(writer.root, "workbookProtection"))
                yield writer
        else:
            with self._original.blank_workbook(self._original.path.name) as writer:
                yield writer


def _detach(writer: WorkbookWriter, sheets: Sequence[str]) -> None:
    """What belonged to the sheets that copies replace whole."""
    package, used = writer.package, writer.package.reachable()
    for sheet in sheets:
        part = writer.part_of(sheet)
        package.unlink(part, {link.id for link in package.links(part) if link.kind in _OF_THE_OLD_SHEET})
        for name in (FILTER, PRINT_AREA, PRINT_TITLES):
            undefine(writer, name, sheet)
    for part in used - package.reachable():
        package.drop(part)
