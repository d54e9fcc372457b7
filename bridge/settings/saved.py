"""settings.json: what the user chose in the drawer."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bridge.disk import replacing, timestamp
from bridge.language import Text
from bridge.settings.values import Settings

FORMAT = 1
_NEWER = Text(
    "Your settings were saved by a newer Deskhand. Those that this one does not know are kept, but do not apply.",
    "设置由更新版本的 Deskhand 保存。本版本不认识的设置会保留，但不会生效。",
)


class SavedSettings:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "settings.json"
        self._backup = folder / "settings.spare.json"
        self.warnings: list[Text] = []
        stored = self._load()
        self.values = _usable(stored)
        if stored.get("format", FORMAT) != FORMAT:
            self.warnings.append(_NEWER)
        elif faulty := ", ".join(sorted(stored.keys() - self.values.keys())):
            self.warnings.append(
                Text(
                    f"{self._path} has a value that can't be used for {faulty}, so the default applies.",
                    f"{self._path} 中 {faulty} 的值无法使用，已改用默认值。",
                )
            )

    def update(self, changes: Mapping[str, object]) -> None:
        # Names that only a newer version knows are written back as they were.
        values = {"format": FORMAT, **self._load(), **changes}
        self._write(values)
        self.values = _usable(values)

    def _load(self) -> dict[str, Any]:
        if not self._path.exists():
            return {}
        values = _read(self._path)
        return self._recover() if values is None else values

    def _recover(self) -> dict[str, Any]:
        aside = self._path.rename(self._path.with_name(f"settings.unreadable-{timestamp()}.json"))
        backup = _read(self._backup) if self._backup.exists() else None
        if backup is None:
            outcome = Text("Please check your settings.", "请检查各项设置。")
        else:
            self._write(backup)
            outcome = Text("Your last saved settings were restored.", "已恢复上次保存的设置。")
        self.warnings.append(
            Text(
                f"The settings file was damaged, and is kept as {aside}. {outcome.en}",
                f"设置文件已损坏，已保留为 {aside}。{outcome.zh}",
            )
        )
        return backup or {}

    def _write(self, values: Mapping[str, object]) -> None:
        for path in (self._path, self._backup):
            with replacing(path, private=True) as file:  # A proxy's address may hold a password.
                file.write(json.dumps(values, indent=2, ensure_ascii=False).encode())


def _read(path: Path) -> dict[str, Any] | None:
    try:
        values = json.loads(path.read_bytes())
    except ValueError:
        return None
    return values if isinstance(values, dict) else None


def _usable(values: Mapping[str, Any]) -> dict[str, Any]:
    try:
        Settings.model_validate(values)
    except ValidationError as error:
        faulty = {fault["loc"][0] for fault in error.errors()}
        return {name: value for name, value in values.items() if name not in faulty}
    return dict(values)
