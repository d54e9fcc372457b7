"""Which plugin code the user has approved. A plugin with no readable approval is off."""

from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from bridge.disk import replacing
from bridge.protocol.extensions import Manifest
from bridge.protocol.record import Record


class PluginApproval(Record):
    format: Literal[1] = 1
    digest: str
    source: str  # To show what has changed.
    manifest: Manifest
    is_on: bool = True
    asks: bool = True
    version: str = ""
    installed_sha256: str = ""  # Of the file that it came in.
    is_from_a_catalogue: bool = False


class PluginApprovals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return sorted(file.stem for file in self._folder.glob("*.json"))

    def get(self, name: str) -> PluginApproval | None:
        try:
            return PluginApproval.model_validate_json(self._path(name).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def set(self, name: str, approval: PluginApproval) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with replacing(self._path(name)) as file:
            file.write(approval.model_dump_json().encode())

    def forget(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.json"
