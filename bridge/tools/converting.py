"""Saving a file in another format, and looking at a page as it will print."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

from bridge.agent.tool import Plan, Result, tool
from bridge.documents.pictures import keep_picture
from bridge.job import Job
from bridge.language import Text, count, some
from bridge.notes import joined, warning
from bridge.protocol.views import TextView
from bridge.tools.results.files import notes_on_files, written_files
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Derive, Read, Write, WriteAll
from bridge.workspace.folder import Workspace
from bridge.workspace.kinds import is_table, reads_as_document

if TYPE_CHECKING:
    from bridge.conversion.batch import Conversions

_MOST_FAILURES_LISTED = 20

_CONVERTED = {"files_saved": Fact.PLAIN, "saved": Fact.SAVED, "pages": Fact.PLAIN, "files_failed": Fact.PLAIN}


@tool(Text("Convert a file", "转换文件"), returns=_CONVERTED, drop_rank=2)
def convert_file(
    workspace: Workspace,
    job: Job,
    source: Annotated[str, Holds.INPUT],
    destination: Annotated[str, Holds.OUTPUT],
    sheet: Annotated[str | None, Holds.SHEET] = None,
) -> Plan[list[None]]:
    """Office files or pictures to .pdf, a scan to a searchable .pdf or .docx, pages to .png, a document's tables to
    .xlsx. Many: a/* to b/*.pdf."""
    from bridge.conversion.batch import convert

    if not sheet:
        source, sheet = _with_sheet(source, workspace)
    done = convert(source, destination, sheet, workspace, job)
    shown = TextView(text="\n".join(map(str, done.files)))
    writes = [Write(file, partial(_write, content), shown) for file, content in done.files.items()]
    return Plan(Derive(done.sources, WriteAll(writes)), lambda _: _report(done))


@tool(
    Text("Look at a page", "查看页面"), purpose="look", returns={"page": Fact.PLAIN, "pages": Fact.PLAIN}, drop_rank=1
)
def view_page(
    workspace: Workspace,
    job: Job,
    path: Annotated[str, Holds.INPUT],
    page: int = 1,
    range: Annotated[str | None, Holds.RANGE] = None,
) -> Plan[Path]:
    """See a page, slide or range as it will print."""
    path, named_sheet = _with_sheet(path, workspace)
    file = workspace.file(path)

    def report(_: object) -> Result:
        from bridge.conversion.office.print_copy import Selection
        from bridge.conversion.views import view_of

        sheet, cells = _sheet_and_cells(range or "")
        view = view_of(file.path, page, Selection(sheet or named_sheet, cells), job)
        place = (
            Text(range, range)
            if cells and range
            else Text(f"page {page} of {view.pages}", f"第 {page}/{view.pages} 页")
        )
        summary = Text(f"Looked at {file} · {place.en}", f"已查看 {file} · {place.zh}")
        facts = {"page": page, "pages": view.pages}
        return Result(summary, facts, pictures=[keep_picture(file, page, view.picture)], notes=view.notes)

    return Plan(Read(file), report)


def _with_sheet(name: str, workspace: Workspace) -> tuple[str, str | None]:
    """From a.xlsx#Sheet, as a query names one."""
    file, _, sheet = name.rpartition("#")
    is_a_sheet = (is_table(file) or reads_as_document(file)) and ("*" in file or not workspace.place(name).exists)
    return (file, sheet) if is_a_sheet else (name, None)


def _sheet_and_cells(given: str) -> tuple[str | None, str | None]:
    """From Sheet!A1:H9, A1:H9 or a sheet's name alone."""
    sheet, mark, cells = given.rpartition("!")
    if not mark and not re.fullmatch(r"(?i)\$?[a-z]{1,3}\$?\d+|[a-z$\d]+[:：][a-z$\d]+", cells):
        sheet, cells = cells, ""
    return (sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet) or None, cells or None


def _write(content: bytes, file: BinaryIO) -> None:
    file.write(content)


def _report(done: "Conversions") -> Result:
    facts, notes = written_files(list(done.files)), notes_on_files(done.notes)
    names = some(map(str, done.files), 1)
    summary = Text(f"Saved {names.en}", f"已保存 {names.zh}")
    if done.pages:
        facts["pages"] = done.pages
        summary = Text(f"{summary.en} · {count(done.pages, 'page')}", f"{summary.zh} · {done.pages:,} 页")
    if failed := len(done.failures):
        facts["files_failed"] = failed
        en, zh = "{files:file} could not be converted. {reasons}", "有 {files:,} 个文件未能转换。{reasons}"
        notes.insert(0, warning("skipped", en, zh, files=failed, reasons=joined(done.failures[:_MOST_FAILURES_LISTED])))
    return Result(summary, facts, notes=notes)
