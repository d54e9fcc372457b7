"""What a model is shown of each file."""

from dataclasses import dataclass, replace

from bridge.documents import pictures
from bridge.documents.cache import DocumentCache
from bridge.documents.errors import NoText, SecretFile
from bridge.documents.excerpts import excerpt_of
from bridge.documents.extraction.errors import NoFiles, TooManyFiles
from bridge.job import Job
from bridge.language import some
from bridge.workspace import kinds
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.listing import visible_files

MOST_FILES = 2000
MOST_PICTURES = 10
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Source:
    file: Place
    text: str
    pictures: list[str]
    is_cut: bool

    @classmethod
    def of(cls, file: Place, cache: DocumentCache, room: int, job: Job) -> "Source":
        """`room` is in characters."""
        if kinds.is_secret(str(file)):
            raise SecretFile(name=file)
        if kinds.is_picture(file.path.name):
            pages = range(1, pictures.pages_in(file) + 1)
            names = [pictures.page_name(file, page) for page in pages[:MOST_PICTURES]]
            return cls(file, "", names, is_cut=len(pages) > MOST_PICTURES)
        excerpt = excerpt_of(cache.read(file, job), 0, room, MOST_PICTURES, room)
        if not excerpt.lines:
            raise NoText(name=file)
        return cls(file, excerpt.text, [pictures.page_name(file, page) for page in excerpt.scans], excerpt.truncated)

    @property
    def has_words(self) -> bool:
        """More than the marks of its scanned pages, and what a scanner stamps on them."""
        return self.text.count("\n") > 3 * len(self.pictures)

    def without_pictures(self) -> "Source":
        return replace(self, pictures=[], is_cut=True)


def files_named(names: list[str], workspace: Workspace, output: Place) -> list[Place]:
    """Each name is a file, a folder with all that is under it, or a pattern."""
    from bridge.workspace.organizing.sources import select
    from bridge.workspace.organizing.tree import Tree

    tree, files = Tree(workspace), []
    for name in names:
        is_there = "*" not in name and "?" not in name and workspace.place(name).exists
        for place in map(workspace.existing, [name] if is_there else [node.path for node in select(tree, name).nodes]):
            paths = visible_files(workspace, place.path) if place.path.is_dir() else [place.path]
            files += [Place(workspace, path) for path in paths if path.name.lower() not in _SYSTEM_FILES]
    files = [file for file in dict.fromkeys(files) if file != output]
    if not files:
        raise NoFiles(names=some(names))
    if len(files) > MOST_FILES:
        raise TooManyFiles(files=len(files), limit=MOST_FILES)
    return files
