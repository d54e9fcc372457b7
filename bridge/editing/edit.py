"""From a request to a changed workbook: its steps are run, and the result is saved and read back."""

from functools import partial
from pathlib import Path
from typing import BinaryIO

from bridge.editing import errors
from bridge.editing.context import EditContext
from bridge.editing.inputs import Inputs
from bridge.editing.pivots.refreshing import refresh_pivots
from bridge.editing.report import EditReport, report_on
from bridge.editing.request import Request
from bridge.editing.steps.pivots import AddPivot
from bridge.editing.xlsx_copy import copy_as_xlsx
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, listed, note
from bridge.ooxml.errors import Damaged
from bridge.passwords.unlocking import temporary_folder
from bridge.steps import StepLabel
from bridge.tables.formats.detect import open_sheet
from bridge.workbook.editor import Editor, open_editor
from bridge.workbook.workbook import is_xlsx_inside
from bridge.workspace.kinds import WORKBOOKS

_IN_PLACE = (".xlsx", ".xlsm")


def needs_a_copy(source: Path, copy: Path | None, job: Job) -> bool:
    """Raises unless the edit can go to `copy`, or without one, to the source itself."""
    suffix = source.suffix.lower()
    if suffix not in WORKBOOKS:
        raise errors.NotAWorkbook(name=source.name)
    if not source.stat().st_size:
        raise Damaged(name=source.name, reason=Text("it is empty", "文件是空的"))
    is_foreign = not is_xlsx_inside(source)
    if is_foreign:
        open_sheet(source, job)  # To say so if it is damaged or needs a password.
    if (is_foreign or suffix not in _IN_PLACE) and copy is None:
        example = f"{source.stem} (2).xlsx" if suffix == ".xlsx" else f"{source.stem}.xlsx"
        raise errors.NeedsACopy(name=source.name, copy=example)
    wanted = ".xlsm" if suffix == ".xlsm" and not is_foreign else ".xlsx"
    if copy and copy.suffix.lower() != wanted:
        raise errors.WrongKindOfCopy(name=source.name, suffix=wanted)
    return is_foreign


def edit(target: BinaryIO, source: Path, request: Request, inputs: Inputs, job: Job) -> EditReport:
    """Write the changed workbook to `target`, which must be readable too. The source is only read."""
    with open_editor(source, job) as editor:
        context = EditContext(editor, inputs)
        sheet_named = partial(context.choose_sheet, is_meant_as_new=request.new_sheet)
        # A step may make the call's sheet, as a copy or by renaming another.
        may_be_made = any(step.chooses_its_sheet for step in request.steps)
        named = request.sheet if may_be_made else None
        context.default_sheet, sheets = named or sheet_named(request.sheet, may_add=request.may_add_sheet), []
        for number, step in request.numbered():
            with context.running(StepLabel(number, step.action) if number else None):
                context.sheet = step.sheet or context.default_sheet
                if not step.chooses_its_sheet:
                    context.sheet = sheet_named(context.sheet, may_add=step.may_add_sheet or request.new_sheet)
                step.apply(context)
                sheets.append(context.sheet)
        with context.running(None):
            refresh_pivots(context, has_added_any=any(isinstance(step, AddPivot) for step in request.steps))
            context.save(target)
        default = context.default_sheet
        changed = [sheet for sheet in sheets if sheet in editor.changed_sheets] or sorted(editor.changed_sheets)
        main_sheet = changed[0] if changed and not request.sheet else default
        notes = [*context.notes, *_notes_on_default(editor, request, default)]
        return report_on(editor, main_sheet, notes, context.reasons_to_ask)


def edit_copy(target: BinaryIO, source: Path, request: Request, inputs: Inputs, job: Job) -> EditReport:
    """For a source whose own format can't be changed."""
    with temporary_folder() as folder:
        notes = copy_as_xlsx(source, copy := Path(folder, source.name), job)
        report = edit(target, copy, request, inputs, job)
    report.notes[:0] = notes
    return report


def _notes_on_default(editor: Editor, request: Request, default: str) -> list[Note]:
    worksheets = editor.original.worksheets
    is_assumed = request.sheet is None and any(
        not (step.sheet or step.chooses_its_sheet) for _, step in request.numbered()
    )
    if not (is_assumed and default in editor.changed_sheets and len(worksheets) > 1):
        return []
    en = "No sheet was named, so {sheet} was changed, of {sheets}."
    zh = "未指定工作表，因此修改了 {sheet}（共有 {sheets}）。"
    return [note("default_sheet", en, zh, sheet=default, sheets=listed(worksheets, 10))]
