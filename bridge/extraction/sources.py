"""What a model is shown of each file."""

from contextlib import suppress
from dataclasses import dataclass, replace

from bridge.documents import pictures
from bridge.documents.cache import DocumentCache
from bridge.documents.errors import NoText, SecretFile
from bridge.documents.excerpts import excerpt_of, scans_needed
from bridge.job import Job
from bridge.ocr.errors import RecognitionFailed, TooManyPixels
from bridge.workspace import kinds
from bridge.workspace.folder import Place

MOST_PICTURES = 10
_MOST_RECOGNIZED = 30  # Pages of one file.
_STAMP_CHARACTERS = 12


@dataclass(frozen=True)
class Source:
    file: Place
    text: str
    pictures: list[str]
    is_cut: bool
    is_scanned: bool
    """Whether any of its text was, or must be, read from a picture."""
    has_words: bool
    """More than what a scanner stamps on each page."""
    needs_pictures: bool
    """Whether some page gave little or no text."""

    @classmethod
    def of(cls, file: Place, cache: DocumentCache, room: int, job: Job) -> "Source":
        """`room` is in characters."""
        if kinds.is_secret(str(file)):
            raise SecretFile(name=file)
        document = cache.read(file, job, recognizing=())
        if needed := scans_needed(document, 0, room, _MOST_RECOGNIZED, room):
            with suppress(RecognitionFailed, TooManyPixels):  # A model that takes pictures can still see them.
                document = cache.read(file, job, needed)
        excerpt = excerpt_of(document, 0, room, MOST_PICTURES, room)
        if not excerpt.lines:
            raise NoText(name=file)
        covered = {document.scan_at(line.location) for line in excerpt.lines}
        scans = sorted(covered & {*document.scans, *document.recognized})
        names = [] if document.has_pasted_scans else [pictures.page_name(file, page) for page in scans[:MOST_PICTURES]]
        is_cut = excerpt.truncated or not set(scans[len(names) :]) <= set(document.recognized)
        lengths = document.lengths_by_scan()
        has_words = any(lengths[page] > _STAMP_CHARACTERS or page not in scans for page in lengths)
        needs_pictures = any(lengths[page] <= _STAMP_CHARACTERS for page in scans)
        return cls(file, excerpt.text if lengths else "", names, is_cut, bool(scans), has_words, needs_pictures)

    def without_pictures(self) -> "Source":
        return replace(self, pictures=[], is_cut=self.is_cut or self.needs_pictures)
