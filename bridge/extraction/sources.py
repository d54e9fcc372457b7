"""What a model is shown of each file."""

from dataclasses import dataclass, replace

from bridge.documents import pictures
from bridge.documents.cache import DocumentCache
from bridge.documents.errors import NoText, SecretFile
from bridge.documents.excerpts import excerpt_of
from bridge.job import Job
from bridge.workspace import kinds
from bridge.workspace.folder import Place

MOST_PICTURES = 10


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
