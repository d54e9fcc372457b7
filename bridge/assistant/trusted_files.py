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
    """A copy of the assistant's files from before a command ran, kept in the data folder, out of its reach."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._path = home.workspace.data_folder / "assistant" / f"{home.workspace.key}.json"

    def trusted(self) -> list[PromptFile] | None:
        """The files as last trusted, or None if the current ones are trusted. A damaged record trusts nothing."""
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
        """Keep the copy if the block changes the files. It is saved first, in case Deskhand dies meanwhile."""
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
    """Applies in every workspace, since the assistant's folder may lie inside it and not every command is confined."""
    with suppress(DeskhandError):
        if workspace.assistant_home:
            return TrustedFiles(Home(Workspace(workspace.assistant_home, workspace.data_folder))).watching()
    return nullcontext()


def changes_between(before: Sequence[PromptFile], after: Sequence[PromptFile]) -> str:
    old, new = ({page.name: page.text for page in pages} for pages in (before, after))
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    return "\n".join(difference(name, old.get(name, ""), new.get(name, "")) for name in changed)
