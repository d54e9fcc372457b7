"""Which inputs and period each output was made from, so that a run on others asks before replacing it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from bridge.disk import replacing
from bridge.language import Text, some
from bridge.recipes.filling import Filled
from bridge.workspace.actions import Action, Outcome
from bridge.workspace.folder import Place

_RECORD = TypeAdapter(dict[str, list[str]])
_MOST_KEPT = 20_000


class Outputs:
    def __init__(self, record: Path, saved: Filled, now: Filled) -> None:
        """An output that is not in the record is taken for the one that the saved job made."""
        self._record, self._saved, self._now = record, _made_from(saved), _made_from(now)
        self._makers: dict[str, list[str]] = {}
        with suppress(OSError, ValidationError):
            self._makers = _RECORD.validate_json(record.read_bytes())
        self._before: dict[Path, list[str]] = {}

    def warnings_on(self, action: Action[Outcome]) -> list[Text]:
        for path in action.displaced:
            self._before.setdefault(path, self._makers.get(_version(path), self._saved))
        others = [
            f"{each.file}#{each.sheet}" if each.sheet else str(each.file)
            for each in action.replacements
            if self._before.get(each.file.path, self._saved) != self._now
        ]
        names, now = some(others), some(self._now)
        warning = Text(
            f"What is in {names.en} now was made from other data. This run, on {now.en}, would replace it.",
            f"{names.zh} 现有的内容来自其他数据。本次运行（{now.zh}）将替换它。",
        )
        return [warning] if others else []

    def note(self, files: Iterable[Place]) -> None:
        """That this run has written them. One that it made may be written again by a later step."""
        for file in (file for file in files if file.path.is_file()):
            self._before.setdefault(file.path, self._now)
            self._makers[_version(file.path)] = self._now

    def save(self) -> None:
        with suppress(OSError):  # The run is done. Without the record, the next one asks more than it need.
            self._record.parent.mkdir(exist_ok=True)
            with replacing(self._record, private=True) as file:
                file.write(_RECORD.dump_json(dict(list(self._makers.items())[-_MOST_KEPT:])))


def _made_from(run: Filled) -> list[str]:
    return [*run.inputs.values(), *([str(run.told.period)] if run.told else [])]


def _version(path: Path) -> str:
    """The same again after an undo, or once the workspace has been moved."""
    status = path.stat()
    return ascii((path.name, status.st_size, status.st_mtime_ns))
