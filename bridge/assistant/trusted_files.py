"""A command can write to the assistant's files without asking, so what it changed is shown before it is loaded."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from bridge.assistant.home import Home
from bridge.assistant.markdown_file import difference
from bridge.assistant.system_prompt import PromptFile, prompt_files
from bridge.disk import replacing
from bridge.errors import DeskhandError
from bridge.workspace.folder import Workspace


class TrustedFiles:
    """The pages as they were before a command ran. They are kept in the data folder, which a command can't reach."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = home.workspace.data_folder / "assistant" / f"{home.workspace.key}.json"

    def trusted(self) -> list[PromptFile] | None:
        """None if the present ones are. If the record is damaged, none is."""
        try:
            return [PromptFile(*page) for page in json.loads(self._path.read_bytes())["pages"]]
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, KeyError):
            return []

    def accept_changes(self) -> None:
        self._path.unlink(missing_ok=True)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Recorded beforehand, so that it holds if Deskhand dies meanwhile."""
        if self.trusted() is None:
            self._path.parent.mkdir(exist_ok=True)
            with replacing(self._path, private=True) as file:
                file.write(json.dumps({"format": 1, "pages": prompt_files(self._home)[0]}).encode())
        try:
            yield
        finally:
            if self.trusted() == prompt_files(self._home)[0]:
                self.accept_changes()


def watching_assistant_files(workspace: Workspace) -> AbstractContextManager[None]:
    """From any workspace: the home may lie inside it, and not every command is confined."""
    with suppress(DeskhandError):
        if workspace.assistant_home:
            return TrustedFiles(Home(Workspace(workspace.assistant_home, workspace.data_folder))).watching()
    return nullcontext()


def changes_between(before: Sequence[PromptFile], after: Sequence[PromptFile]) -> str:
    old, new = ({page.name: page.text for page in pages} for pages in (before, after))
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    return "\n".join(difference(name, old.get(name, ""), new.get(name, "")) for name in changed)
