"""Changing a workbook's cells, rows and columns. The original is only read.

Changes to cells are gathered, and written in one pass when the workbook is saved. If something must be read or moved
before then, they are written to a temporary draft, and the editor goes on from that.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from pathlib import Path
from typing import IO

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import OPEN, Area
from bridge.cells.region import Position, Region
from bridge.formulas.shift import Shift
from bridge.job import Job
from bridge.ooxml.editable import COMPRESSED, UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.workbook.changes import SheetChanges
from bridge.workbook.guards import check_shift
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.patch import SheetPatch
from bridge.workbook.read_back import check_read_back
from bridge.workbook.references import move_references
from bridge.workbook.results import save_with_results
from bridge.workbook.workbook import Workbook, open_workbook
from bridge.workbook.writer import WorkbookWriter


class Editor:
    def __init__(self, original: Workbook, open_files: ExitStack) -> None:
        self.original, self._open_files = original, open_files
        self.added_sheets: list[str] = []
        self.shifts: list[Shift] = []
        # These four say what has been written so far, with each cell at its latest address.
        self.changed = Region()
        self.changed_sheets: set[str] = set()
        self.kept_as_text: list[str] = []
        self.recalculation = Recalculation()
        self._moved, self._has_stale_results = Region(), False
        self._continue_from(original)

    def add_sheet(self, name: str) -> None:
        self.writer.add_sheet(name)
        self.names.add_sheet(name)
        self.added_sheets.append(name)
        self.changes[name] = SheetChanges(fits_columns=True)

    @property
    def is_up_to_date(self) -> bool:
        """Whether `workbook` has every change so far, and the results that follow from them."""
        return not (self.changes or self._has_stale_results)

    def write_draft(self) -> None:
        """Bring `workbook` up to date."""
        if not self.is_up_to_date:
            self._write(*self._new_draft(), UNCOMPRESSED)
            self._continue_from(self.workbook)

    def save(self, target: IO[bytes]) -> None:
        """`target` must be readable too. From then on, `workbook` reads what was saved."""
        self._write(target, self.original.path, COMPRESSED)

    def shift(self, shift: Shift) -> None:
        """Insert or delete rows or columns. `workbook` then has the cells in their new places, but with old results."""
        if self.changes:
            self.write_draft()
        check_shift(self.workbook, self.writer.worksheet(shift.sheet), shift)
        rewritten = move_references(self.writer, shift)
        file, path = self._new_draft()
        self.writer.save(file, UNCOMPRESSED)
        saved = self._open(file, path)
        check_read_back(saved, self.writer, {}, Recalculation())
        self.shifts.append(shift)
        self.changed = shift.region(self.changed | rewritten)
        self.changed_sheets |= {shift.sheet, *rewritten.sheets}
        self._moved = shift.region(self._moved) | Region.of_area(shift.sheet, self._area_moved_by(shift))
        self._has_stale_results = True
        self._continue_from(saved)

    def origin_of(self, position: Position) -> Position | None:
        """Where a cell stood in the original, unless it is new."""
        sheet, cell = position[0], position[1:]
        for shift in reversed(self.shifts):
            if shift.sheet == sheet:
                if not (earlier := shift.inverse.cell(*cell)):
                    return None
                cell = earlier
        return None if sheet in self.added_sheets else (sheet, *cell)

    def _continue_from(self, workbook: Workbook) -> None:
        self.workbook = workbook
        """As it was last written, without the changes that wait."""
        self.writer, self.names = WorkbookWriter(workbook), deepcopy(workbook.names)
        self.changes: dict[str, SheetChanges] = defaultdict(SheetChanges)

    def _write(self, file: IO[bytes], path: Path, level: int) -> None:
        patches = {sheet: SheetPatch(self.writer, sheet, changes) for sheet, changes in self.changes.items()}
        for patch in patches.values():
            patch.apply()
        written = {sheet: patch.written for sheet, patch in patches.items()}

        def changed() -> Region:
            return self.changed | Region((sheet, *cell) for sheet in written for cell in written[sheet])

        self.recalculation = save_with_results(
            self.writer,
            file,
            self.original,
            lambda: changed() | self._moved,
            OldTexts(self.workbook, lambda: self._has_lost_text(patches)),
            adds_formulas=any(changes.adds_formulas for changes in self.changes.values()),
            level=level,
        )
        self.changed, self._has_stale_results = changed(), False
        self.changed_sheets |= patches.keys()
        self.kept_as_text += [place for patch in patches.values() for place in patch.kept_as_text]
        self.workbook = self._open(file, path)
        check_read_back(self.workbook, self.writer, written, self.recalculation)

    def _has_lost_text(self, patches: dict[str, SheetPatch]) -> bool:
        return any(patch.has_lost_text for patch in patches.values()) or any(each.count < 0 for each in self.shifts)

    def _area_moved_by(self, shift: Shift) -> Area:
        """A formula such as ROW() changes by moving alone, and one such as COUNTBLANK by what is inserted."""
        last_row = self.workbook.formulas[shift.sheet].last_row
        if shift.axis == "rows":
            return Area(shift.start, 1, last_row + max(shift.count, 0), OPEN)
        return Area(1, shift.start, last_row, OPEN)

    def _new_draft(self) -> tuple[IO[bytes], Path]:
        """It has the original's name, which errors and progress reports give."""
        path = Path(self._open_files.enter_context(tempfile.TemporaryDirectory()), self.original.path.name)
        return self._open_files.enter_context(path.open("w+b")), path

    def _open(self, file: IO[bytes], path: Path) -> Workbook:
        file.flush()
        return Workbook(self._open_files.enter_context(open_package(file, path.name)), path, self.original.job)


@contextmanager
def open_editor(path: Path, job: Job) -> Iterator[Editor]:
    with open_workbook(path, job) as original, ExitStack() as open_files:
        yield Editor(original, open_files)
