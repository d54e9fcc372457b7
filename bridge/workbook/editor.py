"""Changing a workbook's cells, rows and columns. The original is only read.

Changes to cells are gathered, and written in one pass when the workbook is saved. If something must be read or moved
before then, they are written to a temporary draft, and the editor goes on from that.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import IO

from bridge.calculation.recalculation import Moves, Recalculation
from bridge.cells.region import Position, Region
from bridge.formulas.cell_move import CellMove
from bridge.formulas.names import Names
from bridge.formulas.relocation import Relocation, Relocations
from bridge.job import Job
from bridge.ooxml.editable import COMPRESSED, UNCOMPRESSED
from bridge.ooxml.package import open_package
from bridge.passwords.unlocking import temporary_folder
from bridge.workbook.changes import SheetChanges
from bridge.workbook.obstacles import check_move
from bridge.workbook.old_texts import OldTexts
from bridge.workbook.patch import SheetPatch
from bridge.workbook.read_back import check_read_back
from bridge.workbook.references.cell_formulas import altered_formulas
from bridge.workbook.references.holders import move_references
from bridge.workbook.references.rewrite import Broken
from bridge.workbook.results import save_with_results
from bridge.workbook.workbook import Workbook, open_workbook
from bridge.workbook.writer import WorkbookWriter


class Editor:
    def __init__(self, original: Workbook, open_files: ExitStack) -> None:
        self.original, self._open_files = original, open_files
        self.added_sheets: list[str] = []
        self.relocations: list[Relocation] = []
        self.changes: dict[str, SheetChanges] = defaultdict(SheetChanges)
        # These five say what has been written so far, with each cell at its latest address.
        self.changed = Region()
        self.emptied = Region()
        self.changed_sheets: set[str] = set()
        self.kept_as_text: list[str] = []
        self.recalculation = Recalculation()
        self._altered, self._has_stale_results = Region(), False
        self._continue_from(original)

    @property
    def workbook(self) -> Workbook:
        """With every cell at its latest address, but without the changes that wait."""
        self._write_relocation()
        return self._workbook

    @property
    def writer(self) -> WorkbookWriter:
        self._write_relocation()
        return self._writer

    @property
    def names(self) -> Names:
        self._write_relocation()
        return self._names

    def add_sheet(self, name: str) -> None:
        self.writer.add_sheet(name)
        self.names.add_sheet(name)
        self.added_sheets.append(name)
        self.changes[name] = SheetChanges(fits_columns=True)

    @property
    def has_changes(self) -> bool:
        return bool(self.changes or self.changed_sheets or self.relocations)

    @property
    def is_up_to_date(self) -> bool:
        """Whether `workbook` has every change so far, and the results that follow from them."""
        return not (self.changes or self._has_stale_results)

    def write_draft(self) -> None:
        """Bring `workbook` up to date."""
        if not self.is_up_to_date:
            self._write(*self._new_draft(), UNCOMPRESSED)

    def save(self, target: IO[bytes]) -> None:
        """`target` must be readable too. From then on, `workbook` reads what was saved."""
        self._write(target, self.original.path, COMPRESSED)

    def shift(self, move: CellMove) -> Broken:
        """Insert, delete or move rows, columns or cells."""
        if self.changes:
            self.write_draft()
        move = replace(move, tables=tuple(self.names.tables_on(move.sheet)))
        check_move(self.workbook, self.writer.worksheet(move.sheet), move)
        self.changed_sheets.add(move.sheet)
        return self.relocate(move)

    def relocate(self, relocation: Relocation, finish: Callable[[WorkbookWriter], None] | None = None) -> Broken:
        """Make every reference follow. `workbook` then has the cells at their new addresses, but with old results.

        `finish` does the rest, such as renaming the sheet itself. Its writer still knows sheets by their old names."""
        if self.changes:
            self.write_draft()
        writer, altered = self.writer, altered_formulas(self.workbook, relocation)
        broken = move_references(writer, relocation)
        if finish:
            finish(writer)
        self.relocations.append(relocation)
        self.changed, self._altered = relocation.region(self.changed), relocation.region(self._altered | altered)
        self.emptied = relocation.region(self.emptied)
        self.changed_sheets = set(filter(None, map(relocation.sheet_name, self.changed_sheets)))
        self.added_sheets = list(filter(None, map(relocation.sheet_name, self.added_sheets)))
        self._has_stale_results = self._holds_a_relocation = True
        return broken

    def recalculate(self, formulas: Region) -> None:
        """For those whose results may change though no cell does, as a SUBTOTAL's does when rows are hidden."""
        self._altered |= formulas
        self._has_stale_results |= bool(formulas)

    def calculate_missing(self) -> None:
        """The next draft gets results for the formulas that were saved without any."""
        self._has_stale_results |= self._workbook is self.original and bool(self.original.without_results)

    def origin_of(self, position: Position) -> Position | None:
        """Where a cell stood in the original, unless it is new."""
        return None if position[0] in self.added_sheets else Relocations(self.relocations).inverse.position(position)

    def _continue_from(self, workbook: Workbook) -> None:
        self._workbook, self._writer, self._names = workbook, WorkbookWriter(workbook), deepcopy(workbook.names)
        self._holds_a_relocation = False

    def _write_relocation(self) -> None:
        """It waits in the writer until it is needed, so that a last step takes no pass of its own."""
        if self._holds_a_relocation:
            file, path = self._new_draft()
            self._writer.save(file, UNCOMPRESSED, OldTexts(self._workbook, self._deletes_cells))
            check_read_back(saved := self._open(file, path), self._writer, {}, Recalculation())
            self._continue_from(saved)

    def _write(self, file: IO[bytes], path: Path, level: int) -> None:
        patches = {sheet: SheetPatch(self.writer, sheet, changes) for sheet, changes in self.changes.items()}
        for patch in patches.values():
            patch.apply()
        written = {sheet: patch.written for sheet, patch in patches.items()}

        @cache  # The patches know their cells only once they have been written.
        def patched() -> Region:
            return Region((sheet, *cell) for sheet in written for cell in written[sheet])

        def has_lost_text() -> bool:
            return self._deletes_cells() or any(patch.has_lost_text for patch in patches.values())

        self.recalculation = save_with_results(
            self._writer,
            file,
            self.original,
            lambda: self.changed | patched(),
            OldTexts(self._workbook, has_lost_text),
            moves=Moves(Relocations(self.relocations), self._altered),
            adds_formulas=any(changes.adds_formulas for changes in self.changes.values()),
            level=level,
        )
        emptied = Region((sheet, *cell) for sheet in written for cell, held in written[sheet].items() if held == "")
        self.changed, self.emptied = self.changed | patched(), (self.emptied - patched()) | emptied
        self._has_stale_results = False
        self.changed_sheets |= patches.keys()
        self.kept_as_text += [place for patch in patches.values() for place in patch.kept_as_text]
        check_read_back(saved := self._open(file, path), self._writer, written, self.recalculation)
        self.changes = defaultdict(SheetChanges)
        self._continue_from(saved)

    def _deletes_cells(self) -> bool:
        if not self._holds_a_relocation:
            return False
        last = self.relocations[-1]
        return (
            last.deletes_cells if isinstance(last, CellMove) else not all(map(last.sheet_name, self._workbook.sheets))
        )

    def _new_draft(self) -> tuple[IO[bytes], Path]:
        """It has the original's name, which errors and progress reports give."""
        path = Path(self._open_files.enter_context(temporary_folder()), self.original.path.name)
        return self._open_files.enter_context(path.open("w+b")), path

    def _open(self, file: IO[bytes], path: Path) -> Workbook:
        file.flush()
        return Workbook(self._open_files.enter_context(open_package(file, path.name)), path, self.original.job)


@contextmanager
def open_editor(path: Path, job: Job) -> Iterator[Editor]:
    with open_workbook(path, job) as original, ExitStack() as open_files:
        yield Editor(original, open_files)
