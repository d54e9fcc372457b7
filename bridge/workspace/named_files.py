"""The files that a call names, for work on many at once."""

from collections.abc import Callable, Sequence

from bridge.language import some
from bridge.workspace.errors import NoFiles, SecretInput, TooManyFiles
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_secret
from bridge.workspace.listing import visible_files
from bridge.workspace.organizing.sources import select
from bridge.workspace.organizing.tree import Tree

MOST_FILES = 2000
SYSTEM_FILES = ("thumbs.db", "desktop.ini")


def names_many(name: str, workspace: Workspace) -> bool:
    return "*" in name or "?" in name or workspace.place(name).path.is_dir()


def files_named(names: Sequence[str], workspace: Workspace, is_wanted: Callable[[Place], bool]) -> list[Place]:
    """Each name is a file, a folder with all that is under it, or a pattern."""
    tree, files = Tree(workspace), []
    for name in names:
        is_there = "*" not in name and "?" not in name and workspace.place(name).exists
        for place in map(workspace.existing, [name] if is_there else _matching(name, tree)):
            paths = visible_files(workspace, place.path) if place.path.is_dir() else [place.path]
            files += [Place(workspace, path) for path in paths if path.name.lower() not in SYSTEM_FILES]
    files = list(filter(is_wanted, dict.fromkeys(files)))
    if not files:
        raise NoFiles(names=some(names))
    if len(files) > MOST_FILES:
        raise TooManyFiles(files=len(files), limit=MOST_FILES)
    return files


def _matching(pattern: str, tree: Tree) -> list[str]:
    """A mail that can't be opened stands for its attachments, so that it is reported and not passed over."""
    selection = select(tree, pattern)
    return [node.path for node in (*selection.nodes, *selection.unopened)]


def readable(file: Place) -> Place:
    """For a file whose contents go into another. Under that one's name a secret would no longer be guarded."""
    if is_secret(str(file)):
        raise SecretInput(name=file)
    check_present(file.path)
    return file
