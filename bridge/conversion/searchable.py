"""Scans and pictures as PDFs whose words can be searched and copied.

An unsure figure keeps its mark in the text, so that whoever copies it is warned too.
"""

from collections.abc import Iterator, Sequence

from bridge.conversion.office.converter import Pdf
from bridge.documents.scans.cache import keep_for_new_file
from bridge.documents.scans.notes import warnings_on_unsure
from bridge.documents.scans.pages import Scans
from bridge.job import Job
from bridge.notes import Note, note, warning
from bridge.ocr.errors import RecognitionFailed, TooManyPixels
from bridge.ocr.result import Recognition
from bridge.passages.page_ranges import as_ranges
from bridge.pdf.reading import read_pdf
from bridge.pdf.writing.document import Document
from bridge.pdf.writing.pictures import area_on_its_page, picture_pages, pictures_in
from bridge.pdf.writing.source import Source, check_size, reporting_damage
from bridge.pdf.writing.text_layer import add_text_layer
from bridge.workspace.folder import Place

_MOST_PICTURES = 10  # That are recognized unasked. A folder of photos would take many minutes.


def searchable_pdf(file: Place, job: Job) -> Pdf:
    """The pages stay as they are. One that a scanner has already given a text layer gets no second."""
    check_size(name := file.path.name, file.path.stat().st_size)
    plain, content = read_pdf(file.path, job), file.path.read_bytes()
    source = Source(name, content, job)
    if not (numbers := set(plain.scans).difference(plain.recognized)):
        en, zh = (
            "Every page can be searched already, so this is a plain copy.",
            "各页本来就可以搜索，因此只是复制了一份。",
        )
        return Pdf(content, len(source.pages), [note("copy", en, zh)])
    document = source.for_change()
    source.check_allows("draw")
    (scans := Scans(file, job, numbers)).of_pdf()
    pages = {number: scans.recognized.by_number[number] for number in sorted(numbers)}
    with reporting_damage(name):
        for number, recognition in pages.items():
            if recognition.lines:
                add_text_layer(document.pages[number - 1], recognition.lines, document.font("blocks"))
        content = document.saved(job)
    keep_for_new_file(content, pages, [file])
    return Pdf(content, len(source.pages), list(_notes(pages)))


def searchable_pdf_of_pictures(files: Sequence[Place], job: Job) -> Pdf:
    pictures = [picture for file in files for picture in pictures_in(file.path, job)]
    document = Document(pages=picture_pages(pictures))
    if len(pictures) > _MOST_PICTURES:
        en = "Its words can't be searched yet. To have them recognized, convert this PDF to another .pdf."
        return Pdf(
            document.saved(job),
            len(pictures),
            [note("not_searchable", en, "其中的文字还不能搜索。再转换一次即可识别。")],
        )
    try:
        pages = dict(enumerate((page for file in files for page in _recognized(file, job)), 1))
    except (RecognitionFailed, TooManyPixels) as error:
        en, zh = "Its words can't be searched. {why}", "其中的文字不能搜索。{why}"
        return Pdf(document.saved(job), len(pictures), [warning("not_searchable", en, zh, why=error.wording)])
    for page, picture, recognition in zip(document.pages, pictures, pages.values(), strict=True):
        if recognition.lines:
            add_text_layer(page, recognition.lines, document.font("blocks"), area_on_its_page(picture))
    keep_for_new_file(content := document.saved(job), pages, files)
    return Pdf(content, len(pictures), list(_notes(pages)))


def _recognized(picture: Place, job: Job) -> list[Recognition]:
    scans = Scans(picture, job)
    return [scans.recognized.by_number[number] for number in scans.of_picture().recognized]


def _notes(pages: dict[int, Recognition]) -> Iterator[Note]:
    if numbers := [number for number, recognition in pages.items() if recognition.lines]:
        en = "Made searchable by OCR, which may misread a character: {pages}."
        yield note("searchable", en, "{pages}已通过 OCR 加上可搜索的文字，可能有错字。", pages=as_ranges(numbers))
    yield from warnings_on_unsure("".join(line.text for each in pages.values() for line in each.lines))
