"""The one way to open a folder, so that the policy, the journal and the audit log come with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.audit import AuditLog
from bridge.settings.store import SettingsStore
from bridge.workspace.folder import Workspace, default_folder

if TYPE_CHECKING:
    from bridge.changes.history import History


class Workspaces:
    def __init__(self, settings: SettingsStore, data_folder: Path) -> None:
        self.audit = AuditLog(data_folder / "audit")
        self._settings, self._data_folder = settings, data_folder

    @property
    def assistant_home(self) -> Path | None:
        chosen = self._settings.current.assistant_workspace
        return Path(chosen).expanduser().resolve() if chosen else None

    def open(self, folder: Path) -> Workspace:
        workspace = Workspace(folder, self._data_folder, self.assistant_home)
        self._settings.policy.check_workspace(workspace.root)
        return workspace

    def default(self) -> Path:
        """The folder that a flag or a variable names, or else the current folder if it can be a workspace."""
        if "workspace" in self._settings.sources:
            return Path(self._settings.current.workspace)
        return default_folder(Path.cwd(), self._data_folder)

    def for_the_window(self) -> Path:
        """The folder to open with. A remembered one is not checked: if its drive is away, sending says so."""
        if "workspace" in self._settings.sources:
            return self.open(self.default()).root
        folder, policy = Path(self._settings.current.workspace or self.default()), self._settings.policy
        return folder if policy.allows_workspace(folder) else next(iter(policy.allowed_workspaces() or []), folder)

    @contextmanager
    def history(self, folder: Path, chat_id: str = "") -> Iterator["History"]:
        from bridge.changes.history import History
        from bridge.workspace.journal.journal import Journal

        with Journal(workspace := self.open(folder), self._settings.current.undo_megabytes * 10**6) as journal:
            yield History(journal, self.audit.about(workspace.root, chat_id))
