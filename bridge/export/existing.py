"""What is already in a file that a result is about to go to."""

from contextlib import closing, suppress
from dataclasses import dataclass, field
from zipfile import is_zipfile

from bridge.cells.address import OPEN, Area
from bridge.errors import DeskhandError
from bridge.export.destination import Destination, column_key
from bridge.export.write import is_csv
from bridge.job import Job
from bridge.ooxml.package import open_package
from bridge.passwords.unlocking import unlocked
from bridge.tables.find import find_table
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.sheet_names import choose_sheet_to_write, is_same_sheet
from bridge.workbook.workbook import open_workbook
from bridge.workspace.actions import InPlace, Replacement
from bridge.workspace.folder import Place

RESULT_SHEET = "Result"
_FIRST_ROWS = Area(1, 1, 200, OPEN)


def sheets_of(file: Place) -> list[str]:
    """Empty for what is not a workbook, which the writer refuses in its own words."""
    if is_csv(file.name) or not is_zipfile(unlocked(file.path)):
        return []
    with open_workbook(file.path) as workbook:
        return list(workbook.sheets)


def scope_of_table(file: Place, sheet: str | None, rows: int | None) -> Replacement | InPlace:
    """What writing a table there comes to."""
    if is_csv(file.name) or not (file.exists and file.path.stat().st_size):
        return Replacement(file, rows=rows)
    sheets = sheets_of(file)
    chosen, _ = choose_sheet_to_write(sheets, sheet)
    return Replacement(file, chosen, rows) if chosen in sheets else InPlace(added_sheet=chosen)


def is_earlier_result(file: Place, sheet: str | None, columns: list[str], job: Job) -> bool:
    """Deskhand made the workbook, or the table begins with these very headings."""
    if _is_made_by_deskhand(file):
        return True
    with closing(open_sheet(file.path, job, sheet).rows()) as rows:
        return list(next(rows, columns)) == columns


def _is_made_by_deskhand(file: Place) -> bool:
    if not sheets_of(file):
        return False
    with open_package(file.path, file.path.name) as package:
        properties = package.linked("", "core-properties")
        return any(package.xml(part).findtext("{*}creator") == "Deskhand" for part in properties)


@dataclass
class Outputs:
    """Keeps a pattern from matching what an earlier run wrote, and remembers the files that it kept out."""

    destination: Destination
    job: Job
    passed_over: set[Place] = field(default_factory=set)

    def is_file(self, file: Place) -> bool:
        if self.destination.names_sheets:
            is_output = file.name == self.destination.name and _is_made_by_deskhand(file)
        else:
            is_output = self._is_of_a_split(file) if self.destination.is_divided else self._is_the_file(file)
        if is_output:
            self.passed_over.add(file)
        return is_output

    def is_sheet(self, file: Place, sheet: str) -> bool:
        is_output = file.name == self.destination.name and is_same_sheet(sheet, self.destination.sheet or RESULT_SHEET)
        if is_output:
            self.passed_over.add(file)
        return is_output

    def is_left_from_a_split(self, file: Place, columns: list[str]) -> bool:
        """Never a workbook that has gained other sheets since."""
        with suppress(DeskhandError):  # What can't be read is no result of ours.
            is_alone = len(sheets_of(file)) <= 1
            return is_alone and is_earlier_result(file, None, columns, self.job) and self._is_of_a_split(file)
        return False

    def _is_the_file(self, file: Place) -> bool:
        """A workbook that only gains a sheet is still a source."""
        if file.name != self.destination.name:
            return False
        sheets, wanted = sheets_of(file), self.destination.sheet
        return not sheets or (is_same_sheet(sheets[0], wanted) if wanted else len(sheets) == 1)

    def _is_of_a_split(self, file: Place) -> bool:
        """The name is not enough: sales_{region}.xlsx would pass over sales_may.xlsx."""
        if not self.destination.could_name(file):
            return False
        table = find_table(open_sheet(file.path, self.job).within(_FIRST_ROWS))
        keys = [column_key(column.name) for column in table.columns]
        with closing(table.records(0, 1)) as records:
            return any(self.destination.names(file, dict(zip(keys, record, strict=True))) for record in records)
