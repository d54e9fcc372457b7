"""Opening a table by its file, whether that is a spreadsheet or a document."""

from typing import TYPE_CHECKING

from bridge.job import Job
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.workspace.folder import Place
from bridge.workspace.kinds import reads_as_document

if TYPE_CHECKING:
    from bridge.documents.tables.sheets import DocumentTables


def open_table(file: Place, job: Job, sheet: str | None = None, encoding: str | None = None) -> Sheet:
    document = document_tables(file, job)
    return document.sheet(sheet) if document else open_sheet(file.path, job, sheet, encoding)


def document_tables(file: Place, job: Job) -> "DocumentTables | None":
    """None of a spreadsheet."""
    file.check_not_a_zip()
    if not reads_as_document(file.path.name):
        return None
    from bridge.documents.tables.sheets import DocumentTables

    return DocumentTables.read(file, job)
