"""What a result says of text that OCR has read, or has yet to read."""

from collections.abc import Iterable, Iterator

from bridge.notes import Note, Phrase, listed, note, phrase, warning
from bridge.passages.document import Document
from bridge.passages.page_ranges import as_ranges
from bridge.passages.text import UNSURE

_SECONDS_A_PAGE = 4  # On an office PC.


def named(document: Document, numbers: Iterable[int]) -> Phrase:
    """As in “pages 1-3”, or “picture 2”."""
    if document.has_pasted_scans:
        return phrase("picture {numbers}", "第 {numbers} 张图片", numbers=listed(numbers, 10))
    return as_ranges(numbers)


def notes_on_recognition(document: Document, numbers: Iterable[int], text: str) -> Iterator[Note]:
    """For the `text` that was taken from the pages with these `numbers`."""
    if recognized := sorted(set(document.recognized).intersection(numbers)):
        en = "Read by OCR: {pages}. It may misread a character, and miss handwriting and seals, which view_page shows."
        yield note(
            "recognized",
            en,
            "{pages}的文字由 OCR 识别，可能有错字，也可能漏掉手写内容和印章。",
            pages=named(document, recognized),
        )
        yield from warnings_on_unsure(text)


def warnings_on_unsure(text: str) -> Iterator[Note]:
    if figures := text.count(UNSURE):
        en = "OCR is unsure of {figures:figure}, marked [?]. Check each against the original before it is used."
        yield warning(
            "unsure_figures", en, "有 {figures:,} 个数字 OCR 没有把握，已标上 [?]。使用前请核对原件。", figures=figures
        )


def time_to_recognize(pages: int) -> Phrase:
    if (seconds := pages * _SECONDS_A_PAGE) < 90:
        return phrase("about {seconds:second}", "约 {seconds} 秒", seconds=seconds)
    if seconds < 2 * 3600:
        return phrase("about {minutes:minute}", "约 {minutes} 分钟", minutes=round(seconds / 60))
    return phrase("about {hours:hour}", "约 {hours} 小时", hours=round(seconds / 3600))
