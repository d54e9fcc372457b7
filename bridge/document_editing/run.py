"""From a file and its steps to the changed file."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import PurePath
from typing import TypeVar

from bridge.document_editing import errors
from bridge.document_editing.edit import Edit, Report, Task
from bridge.document_editing.steps.base import DocumentStep
from bridge.errors import DeskhandError
from bridge.steps import StepLabel, name_step
from bridge.workspace.kinds import SLIDE_FILES, WORD_FILES

_Kind = TypeVar("_Kind", bound=Edit)


def edited(task: Task, steps: Sequence[DocumentStep]) -> tuple[bytes, Report]:
    """Each kind's libraries load only when a file of that kind is changed."""
    ending = PurePath(task.name).suffix.lower()
    if ending in WORD_FILES:
        from bridge.document_editing.word.edit import WordEdit

        edit = WordEdit(task, {step.action for step in steps})
        return _run(edit, [(step.action, step.in_word) for step in steps])
    if task.track_changes:
        raise errors.CannotTrack(name=task.name)
    if ending in SLIDE_FILES:
        from bridge.document_editing.slides.edit import SlidesEdit

        return _run(SlidesEdit(task), [(step.action, step.in_slides) for step in steps])
    from bridge.document_editing.pdf.edit import PdfEdit
    from bridge.pdf.writing.source import reporting_damage

    with reporting_damage(task.name):
        return _run(PdfEdit(task), [(step.action, step.in_pdf) for step in steps])


def _run(edit: _Kind, steps: Sequence[tuple[str, Callable[[_Kind], None]]]) -> tuple[bytes, Report]:
    for number, (action, apply) in enumerate(steps, 1):
        edit.job.check()
        try:
            apply(edit)
        except DeskhandError as error:
            name_step(error, StepLabel(number, action))
            raise
    edit.save(saved := BytesIO())
    return saved.getvalue(), edit.report
