"""Which inputs and period each output was made from, so that a run on others asks before replacing it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from bridge.cells.address import Area
from bridge.disk import replacing
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text, some
from bridge.recipes.filling import FilledRecipe
from bridge.recipes.inputs.edit_steps import builds_on_itself
from bridge.recipes.inputs.files import has_moved_from, last_touched
from bridge.recipes.inputs.tables import TableReader, appends
from bridge.recipes.periods import period_in
from bridge.recipes.recipe import Months, Step
from bridge.recipes.running.overwritten_cells import WrittenCells, blocks_of, is_appended_already, rows_in
from bridge.traits import Arguments, Holds
from bridge.workspace.actions import Action, Outcome
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.named_files import names_many

_MOST_KEPT = 20_000


class Origin(BaseModel):
    """What a file, some cells or some appended rows were made from."""

    sources: list[str]
    """The run's inputs and its period."""
    months: dict[str, Months] = {}
    area: Area | None = None
    digest: str = ""
    """Of the area as the run left it. An undo changes that."""
    rows: int = 0
    """That the sheet had once the run had appended to it."""


_RECORD = TypeAdapter(dict[str, Origin])


class Outputs:
    def __init__(self, record: Path, saved: FilledRecipe, now: FilledRecipe, workspace: Workspace, job: Job) -> None:
        """An output that is not in the record is taken for the one that the saved job made."""
        self._record, self._saved, self._now, self._workspace, self._job = record, saved, now, workspace, job
        self._tables = TableReader(now.steps, workspace, job)
        self._origins: dict[str, Origin] = {}
        with suppress(OSError, ValidationError):
            self._origins = _RECORD.validate_json(record.read_bytes())
        self._left_by_runs = set(self._origins)
        self._before: dict[Path, Origin] = {}
        self._rewritten: set[tuple[Path, str | None]] = set()  # Files and sheets that are all this run's work.
        self._blocks: dict[str, WrittenCells] = {}
        self._appended: dict[str, tuple[Place, str | None]] = {}

    def warnings_on(self, index: int, step: Step, action: Action[Outcome]) -> list[Text]:
        for path in action.displaced:
            self._before.setdefault(path, self._origins.get(_version(path)) or _origin_of(self._saved))
        others = [
            f"{each.file}#{each.sheet}" if each.sheet else str(each.file)
            for each in action.replacements
            if not self._is_ours(self._before.get(each.file.path) or _origin_of(self._saved))
        ]
        self._rewritten.update((each.file.path, each.sheet) for each in action.replacements)
        now, warnings = some(_origin_of(self._now).sources), list[Text]()
        edited = step.given.get(Holds.EDITED)
        if edited and action.displaced and not action.replacements:
            if names_many(edited, self._workspace):
                files = [Place(self._workspace, path) for path in action.displaced]
            else:
                files = [file := self._workspace.file(edited)]
                others += self._cells_of_others(step, self._saved.steps[index], file)
                # A list, so that every append is noted for the next run.
                repeats = [self._was_appended(index, group, file) for group in step.given.groups() if appends(group)]
                if any(repeats):
                    en = f"{file} already has the rows from {now.en}. This run would add them again."
                    warnings.append(Text(en, f"{file} 中已有来自 {now.zh} 的行。本次运行将再添加一遍。"))
            if builds_on_itself(step) and (done := [each for each in files if self._is_edited_already(each, edited)]):
                names = some(map(str, done))
                en = f"These steps have been made in {names.en} already. This run would make them a second time."
                warnings.append(Text(en, f"{names.zh} 已经执行过这些步骤。本次运行将再执行一遍。"))
        if others:
            names = some(others)
            en = f"What is in {names.en} now was made from other data. This run, on {now.en}, would replace it."
            warnings.append(Text(en, f"{names.zh} 现有的内容来自其他数据。本次运行（{now.zh}）将替换它。"))
        return warnings

    def note(self, files: Iterable[Place]) -> None:
        """Record that this run has written these files, so that a later step may write them again unasked."""
        for file in (file for file in files if file.path.is_file()):
            if file.path not in self._before:
                self._before[file.path] = _origin_of(self._now)
                self._rewritten.add((file.path, None))
            self._origins[_version(file.path)] = _origin_of(self._now)

    def save(self) -> None:
        origin = _origin_of(self._now)
        for key, block in self._blocks.items():
            with suppress(DeskhandError, OSError):  # A later step has moved the workbook.
                self._origins[key] = origin.model_copy(update={"area": block.area, "digest": block.digest(self._job)})
        for key, (file, sheet) in self._appended.items():
            with suppress(DeskhandError, OSError):
                self._origins[key] = origin.model_copy(update={"rows": rows_in(file, sheet, self._job)})
        with suppress(OSError):  # The run is done. Without the record, the next one asks more than it need.
            self._record.parent.mkdir(exist_ok=True)
            with replacing(self._record, private=True) as written:
                kept = dict(list(self._origins.items())[-_MOST_KEPT:])
                written.write(_RECORD.dump_json(kept, exclude_defaults=True))

    def _is_ours(self, origin: Origin) -> bool:
        dates = self._now.dates
        has_moved = any(has_moved_from(old, dates[name]) for name, old in origin.months.items() if name in dates)
        return origin.sources == _origin_of(self._now).sources and not has_moved

    def _is_edited_already(self, file: Place, named_as: str) -> bool:
        """It is as the saved job or an earlier run left it, which had these same inputs."""
        is_untouched = named_as in self._saved.inputs.values() and last_touched(file.path) <= self._now.saved_at
        is_as_left = is_untouched or _version(file.path) in self._left_by_runs
        return is_as_left and self._is_ours(self._before[file.path])

    def _cells_of_others(self, step: Step, saved: Step, file: Place) -> Iterator[str]:
        for place, block in blocks_of(step, saved, file, self._tables):
            key = ascii((file.name, block.sheet, block.area.top, block.area.left))
            self._blocks[key] = block
            if {(file.path, None), (file.path, block.sheet)} & self._rewritten:
                continue
            with suppress(DeskhandError):  # The step adds the sheet.
                if not self._may_overwrite(block, self._origins.get(key), self._is_placed(step, saved, place)):
                    sheet = f"{block.sheet}!" if block.sheet else ""
                    yield from (f"{file} {sheet}{cell}" for cell in block.overwritten(self._job))

    def _may_overwrite(self, block: WrittenCells, last: Origin | None, is_placed: bool) -> bool:
        if last and last.area and replace(block, area=last.area).digest(self._job) == last.digest:
            return self._is_ours(last)
        return is_placed or (self._is_ours(_origin_of(self._saved)) and (not last or self._is_ours(last)))

    def _is_placed(self, step: Step, saved: Step, place: str) -> bool:
        """A heading, or the name of the sheet or the file, has led this run to other cells than the saved job's."""
        given, old = step.given, saved.given
        places = old.texts(Holds.QUERY_TARGET, Holds.CLEARED_RANGE)
        places += [at for cells in old.all(Holds.CELLS) for at in cells]
        if place not in places or given.all(Holds.SHEET) != old.all(Holds.SHEET):
            return True
        path = given.get(Holds.EDITED)
        named, run_period = period_in(path), self._now.run_period
        is_named_for_it = bool(
            named and run_period and named.grain == run_period.period.grain and named.overlaps(run_period.period)
        )
        is_its_own_data = not self._now.digests
        follows = is_named_for_it or is_its_own_data or path not in self._now.chosen
        return path != old.get(Holds.EDITED) and follows

    def _was_appended(self, index: int, group: Arguments, file: Place) -> bool:
        """Corrected figures for the same period count, and so do rows that differ only by the time of the run."""
        now, sheet = self._now, group.inherited(Holds.SHEET)
        data = _origin_of(now).sources if now.run_period else [*now.digests, str(date.today())]
        key = ascii((file.name, index, data, sheet) if group.outer else (file.name, index, data))
        self._appended[key] = file, sheet
        with suppress(DeskhandError):  # The step adds the sheet.
            if is_appended_already(group, file, self._tables, self._job):
                return True
            if (file.path, None) in self._rewritten:
                return False
            if key in self._origins:
                return rows_in(file, sheet, self._job) >= self._origins[key].rows
        return bool(now.run_period and now.changed) and self._is_ours(_origin_of(self._saved))


def _origin_of(run: FilledRecipe) -> Origin:
    return Origin(
        sources=[*run.inputs.values(), *([str(run.run_period.period)] if run.run_period else [])], months=run.months
    )


def _version(path: Path) -> str:
    """The same again after an undo, or once the workspace has been moved."""
    status = path.stat()
    return ascii((path.name, status.st_size, status.st_mtime_ns))
