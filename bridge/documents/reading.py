"""Choosing a reader by what a file holds: a .doc or a .wps is often a .docx inside, and the other way round."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import is_zipfile

from bridge.documents.errors import NotTranscribed
from bridge.documents.pictures import holds_a_picture
from bridge.documents.scans.pages import EVERY_PAGE, Scans
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text, size
from bridge.old_formats.upgraded import Upgraded
from bridge.ooxml import errors as package_errors
from bridge.passages.document import Document, Location, Passage
from bridge.passages.errors import Damaged, OtherFormat, TooLarge
from bridge.passages.text import row_of
from bridge.passwords.unlocking import unlocked
from bridge.signatures import COMPOUND_FILE, ZIP
from bridge.workspace import kinds
from bridge.workspace.file_status import check_present
from bridge.workspace.folder import Place
from bridge.workspace.text import every_line

if TYPE_CHECKING:
    from bridge.ooxml.document_package import DocumentPackage

MAX_FILE_BYTES = 2 * 10**9
MAX_TEXT_BYTES = 100 * 10**6
_NOT_WORD_INSIDE = (b"{\\rtf", b"<", b"MIME-Version")  # Web systems export these under Word's extensions.


def read_document(file: Place, job: Job, recognizing: Container[int] = EVERY_PAGE) -> Document:
    """Of a document, a picture, a workbook or a text file. Scanned pages outside `recognizing` may stay unread."""
    path = file.path
    check_present(path)
    scans = Scans(file, job, recognizing)
    if holds_a_picture(path):
        return scans.of_picture()
    if kinds.is_recording(path.name):
        raise NotTranscribed(name=file)
    if kinds.is_mail(path.name):
        from bridge.documents.mail import read_mail_text

        return read_mail_text(file, job)
    if not (kinds.is_document(path.name) or kinds.is_picture(path.name)):
        return _read_workbook(file, job) if path.suffix.lower() in kinds.WORKBOOKS else _read_text(file, job)
    start = _start_of(path := unlocked(path), file)
    if b"%PDF-" in start and not start.startswith((ZIP, COMPOUND_FILE)):
        return scans.of_pdf()
    return _read_office_file(path, scans, job)


@contextmanager
def open_document_package(path: Path, upgraded: Upgraded | None = None) -> Iterator[tuple["DocumentPackage", str, str]]:
    """A Word or PowerPoint file, with its main part and its kind: document or presentation.

    A file of an old format is opened as what it was `upgraded` to.
    """
    from bridge.ooxml.document_package import DocumentPackage
    from bridge.ooxml.package import CONTENT_TYPES, open_package

    if not upgraded and not (start := _start_of(unlocked(path), path.name)).startswith(ZIP):
        raise _why_unreadable(path, path.name, start)
    try:
        with open_package(BytesIO(upgraded.content) if upgraded else path, path.name) as source:
            package = DocumentPackage(source, path.name)
            main = package.main_part
            if not main and CONTENT_TYPES in package:
                raise LookupError("its main part is missing")
            if not main or (kind := package.kind_of(main)) not in ("document", "presentation"):
                raise _other_format(path)
            yield package, main, kind
    # In their own words these would send the user to Excel.
    except (package_errors.Damaged, RecursionError) as error:
        raise Damaged(name=path.name, reason=error.__cause__ or error) from error


def _start_of(path: Path, file: Place | str) -> bytes:
    if (length := path.stat().st_size) > MAX_FILE_BYTES:
        raise TooLarge(name=file, amount=size(length), limit=size(MAX_FILE_BYTES))
    with path.open("rb") as stream:
        return stream.read(1024)


def _why_unreadable(path: Path, file: Place | str, start: bytes) -> DeskhandError:
    if start.startswith(COMPOUND_FILE):
        return _other_format(path)
    if path.suffix.lower() != ".pdf" and start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(_NOT_WORD_INSIDE):
        return _other_format(path)
    reason = (
        Text("it does not begin as such a file does", "文件开头不符合该格式")
        if start
        else Text("it is empty", "文件为空")
    )
    return Damaged(name=file, reason=reason)


def _read_text(file: Place, job: Job) -> Document:
    lines = every_line(file, job)
    if (length := file.path.stat().st_size) > MAX_TEXT_BYTES:
        raise TooLarge(name=file, amount=size(length), limit=size(MAX_TEXT_BYTES))
    return Document([Passage(text, Location(line=at)) for at, line in enumerate(lines, 1) if (text := line.strip())])


def _read_workbook(file: Place, job: Job) -> Document:
    from bridge.tables.read import every_row

    document, numbers, length = Document(), dict[str | None, int](), 0
    for sheet, cells in every_row(file.path, job):
        numbers[sheet] = numbers.get(sheet, 0) + 1
        while cells and cells[-1] is None:
            cells.pop()
        if text := row_of("" if cell is None else str(cell) for cell in cells):
            document.passages.append(Passage(text, Location(sheet=sheet or "", row=numbers[sheet])))
        if (length := length + len(text)) > MAX_TEXT_BYTES:
            raise TooLarge(name=file, amount=f"> {size(MAX_TEXT_BYTES)}", limit=size(MAX_TEXT_BYTES))
    return document


def _read_office_file(path: Path, scans: Scans, job: Job) -> Document:
    from bridge.ofd.file import is_ofd

    if is_zipfile(path) and is_ofd(path):
        return scans.of_ofd()

    from bridge.old_formats.upgrading import upgrade
    from bridge.slides.reading import read_slides
    from bridge.word.file import WordFile
    from bridge.word.reading import read_word

    upgraded = upgrade(path, job)
    with open_document_package(path, upgraded) as (package, main, kind):
        document = read_word(WordFile(package, main), job) if kind == "document" else read_slides(package, main, job)
        document = scans.of_office_file(document, package, main, kind)
    if upgraded:
        upgraded.amend(document)
    return document


def _other_format(path: Path) -> OtherFormat:
    suffix = path.suffix.lower()
    if suffix in (".ofd", ".pdf"):
        return OtherFormat(name=path.name, program="WPS", format="PDF")
    if suffix in kinds.PRESENTATIONS:
        return OtherFormat(name=path.name, program=Text("PowerPoint or WPS", "PowerPoint 或 WPS"), format=".pptx")
    return OtherFormat(name=path.name, program=Text("Word or WPS", "Word 或 WPS"), format=".docx")
