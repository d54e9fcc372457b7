"""A PDF file while it is edited."""

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cached_property
from typing import BinaryIO, TypeVar

import pypdfium2 as pdfium
from pypdf.generic import DictionaryObject

from bridge.document_editing.edit import Edit, Task
from bridge.language import Language, has_chinese
from bridge.notes import note
from bridge.passages.page_ranges import pages_named
from bridge.pdf.file import open_content
from bridge.pdf.writing.objects import entry
from bridge.pdf.writing.source import Source

_PAGES_SAMPLED = 3
_Read = TypeVar("_Read")


class PdfEdit(Edit):
    """A step first calls `source.check_allows`, and then changes the objects under `document.root` and `.pages`."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.original = task.content
        self.source = Source(task.name, task.content, self.job)
        self.document = self.source.for_change()

    @cached_property
    def language(self) -> Language:
        with open_content(self.name, self.original, self.job) as pdf:
            for index in range(min(len(pdf), _PAGES_SAMPLED)):
                with closing(pdf[index].get_textpage()) as text:
                    if has_chinese(text.get_text_range()):
                        return "zh"
        return "zh" if has_chinese(self.name) else "en"

    def pages(self, named: str | None) -> dict[int, DictionaryObject]:
        """By their numbers, as the earlier steps have left them."""
        every = self.document.pages
        return {number: every[number - 1] for number in pages_named(named or "all", len(every))}

    def read_pages(self, numbers: Iterable[int], read: Callable[[int, pdfium.PdfTextPage], _Read]) -> dict[int, _Read]:
        """What `read` finds in the text of each of these pages, as they now are."""
        content, found = self.document.saved(self.job), {}
        with open_content(self.name, content, self.job) as pdf:
            for number in numbers:
                self.job.check()
                with closing(pdf[number - 1]) as page:
                    found[number] = read(number, page.get_textpage())
        return found

    def save(self, target: BinaryIO) -> None:
        self._drop_reader_rights()
        target.write(self.document.saved(self.job))

    def _drop_reader_rights(self) -> None:
        """They are Adobe's signature over the file. Left in, they make Reader say that the file is no longer valid."""
        if entry(self.document.root, "/Perms") is not None:
            del self.document.root["/Perms"]
            en = "The extra rights that this file gave to Adobe Reader end with any change, so they were removed."
            self.note(note("reader_rights", en, "此文件授予 Adobe Reader 的扩展权限在修改后即失效，因此已移除。"))
