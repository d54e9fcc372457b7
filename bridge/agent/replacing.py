"""What would go if a file or a sheet were replaced whole, in the user's terms."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from zipfile import is_zipfile

from bridge.cells.address import OPEN
from bridge.documents.reading import read_document
from bridge.errors import DeskhandError
from bridge.export.xlsx_file import check_replaceable
from bridge.job import Job
from bridge.language import size
from bridge.notes import Phrase, joined, listed, phrase
from bridge.ooxml.package import open_package
from bridge.tables.find import find_table
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.workspace import kinds
from bridge.workspace.actions import Replacement
from bridge.workspace.file_status import check_writable, is_in_the_cloud, is_link
from bridge.workspace.folder import Place
from bridge.workspace.text import every_line

_MOST_DESCRIBED = 5
# A larger file is described by its size, so that the card does not keep the user waiting.
_MOST_BYTES_READ = 30 * 10**6


def losses(replacements: Sequence[Replacement], job: Job) -> list[Phrase]:
    """A sentence on each file or sheet that would lose anything. Raises if one can't be replaced anyway."""
    sentences: list[Phrase] = []
    for done, replacement in enumerate(replacements):
        if len(sentences) == _MOST_DESCRIBED:
            en, zh = "Also replaced whole: {files}.", "同样会被整个替换的还有：{files}。"
            return [*sentences, phrase(en, zh, files=listed(each.file for each in replacements[done:]))]
        check_writable(replacement.file.path)
        if sentence := _loss(replacement, job.quietly()):
            sentences.append(sentence)
    return sentences


def _loss(replacement: Replacement, job: Job) -> Phrase | None:
    file, sheet = replacement.file, replacement.sheet
    if sheet:
        check_replaceable(file.path, sheet)
    if not (contents := _contents(file, sheet, job)):
        return None
    what = phrase("Sheet {sheet} of {file}", "{file} 的工作表 {sheet}", sheet=sheet, file=file) if sheet else file
    loss = phrase(
        "{what} would be replaced whole. What it holds now would go: {contents}.",
        "{what} 将被整个替换，现有内容不会保留：{contents}。",
        what=what,
        contents=joined(contents, ", ", "、"),
    )
    if replacement.rows is None:
        return loss
    return joined([loss, phrase("It would have {rows:row} instead.", "替换后为 {rows:,} 行。", rows=replacement.rows)])


def _contents(file: Place, sheet: str | None, job: Job) -> list[Phrase]:
    """Empty where there is nothing to lose."""
    if not (length := file.path.lstat().st_size):
        return []
    is_readable = not (is_link(file.path) or is_in_the_cloud(file.path) or kinds.is_secret(str(file)))
    if is_readable and file.path.is_file() and length <= _MOST_BYTES_READ:
        with suppress(DeskhandError, OSError):
            if sheet:
                return list(_of_sheets(open_sheet(file.path, job, sheet)))
            if contents := list(_of_file(file, job)):
                return contents
    return [phrase("all its cells", "全部单元格") if sheet else phrase(size(length), size(length))]


def _of_file(file: Place, job: Job) -> Iterator[Phrase]:
    if kinds.is_table(file.name):
        first = open_sheet(file.path, job)
        if len(first.siblings) > 1:
            en, zh = "{total:sheet} ({names})", "{total:,} 个工作表（{names}）"
            yield phrase(en, zh, total=len(first.siblings), names=listed(first.siblings))
        yield from _of_sheets(
            first, *(open_sheet(file.path, job, name) for name in first.siblings if name != first.name)
        )
    elif kinds.is_document(file.name):
        yield from _of_document(file, job)
    elif kinds.may_hold_text(file.name):
        yield from _counted(sum(1 for _ in every_line(file, job)), "line", "行")


def _of_sheets(*sheets: Sheet) -> Iterator[Phrase]:
    filled = [sheet for sheet in sheets if _has_cells(sheet)]
    rows = sum(find_table(sheet).total_rows for sheet in filled)
    runs = [run for sheet in sheets if sheet.scan_formulas for run in sheet.scan_formulas(OPEN).runs]
    if filled and not rows:
        yield phrase("headings", "标题")
    yield from _counted(rows, "row", "行")
    yield from _counted(sum(run.bottom - run.top + 1 for run in runs), "formula", "个公式")


def _has_cells(sheet: Sheet) -> bool:
    with closing(sheet.rows()) as rows:
        return any(cell != "" for row in rows for cell in row)


def _of_document(file: Place, job: Job) -> Iterator[Phrase]:
    if file.path.suffix.lower() == ".pdf":
        from bridge.pdf.file import open_pdf

        with open_pdf(file.path, job) as pdf:
            pages = len(pdf)
        yield from _counted(pages, "page", "页")
        return
    locations = [
        passage.location for passage in read_document(file, job, recognizing=()).passages if not passage.location.part
    ]
    if slides := max((location.slide for location in locations), default=0):
        yield from _counted(slides, "slide", "张幻灯片")
        return
    yield from _counted(_stated_pages(file), "page", "页")
    yield from _counted(sum(not location.table for location in locations), "paragraph", "段")
    yield from _counted(len({location.table for location in locations if location.table}), "table", "个表格")


def _stated_pages(file: Place) -> int:
    """As Word or WPS last counted them. Programs that lay out no pages state 1, so that counts as unknown."""
    if not is_zipfile(file.path):
        return 0
    with open_package(file.path, file.path.name) as package:
        stated = [package.xml(part).findtext("{*}Pages", "") for part in package.linked("", "extended-properties")]
    return next((int(pages) for pages in stated if re.fullmatch("[0-9]{1,6}", pages) and int(pages) > 1), 0)


def _counted(number: int, noun: str, unit: str) -> Iterator[Phrase]:
    if number:
        yield phrase(f"{{number:{noun}}}", f"{{number:,}} {unit}", number=number)
