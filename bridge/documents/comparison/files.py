"""Opening the two sides of a comparison, and saying what of them could not be compared."""

from collections.abc import Iterator

from bridge.documents.cache import DocumentCache
from bridge.documents.comparison.revisions import Revision, revisions
from bridge.documents.errors import NoTextLayer, SecretFile
from bridge.job import Job
from bridge.language import Text
from bridge.notes import Note, about, listed, note
from bridge.passages.document import Document
from bridge.passages.errors import TooLarge
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_secret

MAX_CHARACTERS = 10_000_000


def compare_documents(old: Place, new: Place, job: Job) -> tuple[list[Revision], list[Note]]:
    with DocumentCache(old.workspace) as cache:
        before, after = (_opened(file, cache, job) for file in (old, new))
    return revisions(before, after, job), [*_notes(old, before), *_notes(new, after)]


def _opened(file: Place, cache: DocumentCache, job: Job) -> Document:
    if is_secret(str(file)):
        raise SecretFile(name=file)
    document = cache.read(file, job)
    if document.scans and len(document.passages) <= 2 * len(document.scans):  # A scanner may stamp each page.
        raise NoTextLayer(name=file)
    if (length := sum(len(passage.text) for passage in document.passages)) > MAX_CHARACTERS:
        amount = Text(f"{length:,} characters", f"{length:,} 个字符")
        raise TooLarge(name=file, amount=amount, limit=f"{MAX_CHARACTERS:,}")
    return document


def _notes(file: Place, document: Document) -> Iterator[Note]:
    yield from (about(file, each) for each in document.as_notes())
    if document.scans:
        en, zh = "Not compared, having no text layer: page {pages}.", "第 {pages} 页没有文字层，未比较。"
        yield about(file, note("scans", en, zh, pages=listed(document.scans, 30)))
