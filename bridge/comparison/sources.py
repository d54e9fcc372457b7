"""Opening the two sides of a comparison."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import TypeVar

from bridge.comparison import errors
from bridge.job import Job
from bridge.language import Text
from bridge.queries.reference import Reference, resolve
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.tables.survey import Survey, survey
from bridge.workspace import kinds
from bridge.workspace.folder import Workspace

MAX_CELLS = 16_000_000
_ITEMS_A_REPORT = 1000

Item = TypeVar("Item")


def locate(name: str, workspace: Workspace, job: Job) -> Reference:
    """A table is named as in a query: a.xlsx, a.xlsx#Q2 or a.csv?header_row=3."""
    if "*" in name:
        raise errors.NotOneTable(name=name)
    [reference] = resolve(name, workspace, job).references
    if not kinds.is_table(reference.file.name):
        raise errors.NotComparable(name=reference.file)
    return reference


@dataclass
class Source:
    """A file whose cells are to be held, up to the limit."""

    reference: Reference
    job: Job
    cells: int = 0

    def open(self, name: str | None) -> Sheet:
        return open_sheet(self.reference.file.path, self.job, name, self.reference.encoding)

    def table(self, sheet: Sheet) -> Survey:
        table = survey(self.reference.table_in(sheet), self.reference.header_row)
        self.hold(table.total_rows * len(table.columns))
        return table

    def hold(self, cells: int) -> None:
        self.cells += cells
        if self.cells > MAX_CELLS:
            raise errors.TooLargeToCompare(name=self.reference.file, limit=MAX_CELLS)


def with_progress(items: Iterable[Item], whole: Sized, job: Job) -> Iterator[Item]:
    for done, item in enumerate(items):
        if not done % _ITEMS_A_REPORT:
            job.progress_as_share(Text("Comparing", "正在比较"), done / len(whole))
        yield item
