"""From an Office file to its PDF, with warnings about whatever is not as its own program would print it."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import Popen

from bridge.calculation.engine import Engine
from bridge.conversion import errors
from bridge.conversion.office.fonts import Fonts, any_chinese_font
from bridge.conversion.office.messages import Reply, Request
from bridge.conversion.office.print_copy import PrintCopy, Selection
from bridge.conversion.office.text_check import notes_on_lost_text
from bridge.documents.reading import open_document_package
from bridge.job import Job
from bridge.language import Text, has_chinese
from bridge.notes import Note, Quote, listed, warning
from bridge.ooxml.editable import EditablePackage
from bridge.pdf.file import open_content
from bridge.stoppable import WorkerEnded, ask
from bridge.word.limits import Limit
from bridge.workers import start_worker
from bridge.workspace.kinds import TABLES

MOST_SECONDS = 120

_MEGABYTES = Limit(300, Text("MB in an unpacked document", "MB/解压后的文档"))
_LONGEST_REASON = 200
_CRASHED = Text("the converter stopped unexpectedly", "转换程序意外退出")
_TOO_SLOW = Text(f"it took over {MOST_SECONDS} seconds", f"用时超过 {MOST_SECONDS} 秒")


@dataclass(frozen=True)
class Pdf:
    content: bytes
    pages: int
    notes: list[Note]
    slides: int = 0
    """How many the deck has, printed or not."""


class Converter:
    """Its processes start when they are first needed, and serve every file until it is closed."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._engine = Engine(job)
        self._worker: Popen[bytes] | None = None

    def pdf_of(self, path: Path, selection: Selection) -> Pdf:
        fonts = Fonts()
        with self._print_copy(path, selection, fonts) as copy:
            request = Request(copy.content(), copy.kind, any_chinese_font())
        if not request.last_resort_font and has_chinese(*copy.texts):
            raise errors.NoChineseFont(name=path.name)
        reply = self._draw(request, path.name)
        content = self._finished(reply.pdf, request, copy, path.name) if copy.kind == "docx" else reply.pdf
        with open_content(path.name, content, self.job) as pdf:
            pages = [page.get_textpage().get_text_bounded() for page in pdf]  # Not what ran off the page.
        notes = [
            *notes_on_lost_text(copy.texts, "\n".join(pages)),
            *_notes_on(copy, reply),
            *copy.notes,
            *fonts.notes(),
        ]
        return Pdf(content, len(pages), notes, copy.slides)

    def pdf_of_document(self, content: bytes, name: str, suffix: str = ".docx") -> Pdf:
        """Of a Word document or a deck that is not saved anywhere."""
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, name).with_suffix(suffix)).write_bytes(content)
            return self.pdf_of(path, Selection())

    def close(self) -> None:
        self._engine.close()
        self._end_worker()

    def _print_copy(self, path: Path, selection: Selection, fonts: Fonts) -> AbstractContextManager[PrintCopy]:
        if path.suffix.lower() not in TABLES:
            return _copy_of_document(path, selection, fonts, self.job)
        from bridge.conversion.office.sheets.workbook import copy_of_workbook

        return copy_of_workbook(path, selection, fonts, self._engine, self.job)

    def _finished(self, pdf: bytes, request: Request, copy: PrintCopy, name: str) -> bytes:
        from bridge.conversion.office.word.finishing import finished

        even = self._draw(replace(request, content=copy.for_even_pages), name).pdf if copy.for_even_pages else None
        return finished(pdf, even, copy.first_page)

    def _draw(self, request: Request, name: str) -> Reply:
        self._worker = self._worker or start_worker("bridge.conversion.office.worker")
        deadline = time.monotonic() + MOST_SECONDS

        def check() -> None:
            self.job.check()
            if time.monotonic() > deadline:
                raise errors.NotDrawn(name=name, reason=_TOO_SLOW)

        try:
            reply: Reply = ask(self._worker, request, check)
        except (WorkerEnded, errors.NotDrawn) as error:
            self._end_worker()  # The next file gets a new one.
            raise errors.NotDrawn(name=name, reason=_CRASHED) if isinstance(error, WorkerEnded) else error from None
        if reply.failure:
            raise errors.NotDrawn(name=name, reason=Quote(reply.failure[:_LONGEST_REASON], "derived"))
        return reply

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.communicate()
            self._worker = None


@contextmanager
def _copy_of_document(path: Path, selection: Selection, fonts: Fonts, job: Job) -> Iterator[PrintCopy]:
    from bridge.conversion.office.slides import copy_of_slides
    from bridge.conversion.office.word.document import copy_of_word

    with open_document_package(path) as (source, main, kind):
        _MEGABYTES.check(sum(map(source.size, source.parts)) / 10**6)
        package = EditablePackage(source)
        for part in package.parts:
            if part.endswith(".xml") and b"http://purl.oclc.org/ooxml/" in source.read(part)[:2000]:
                package.put(part, source.xml(part))  # In the usual format's namespaces.
        if kind == "document":
            yield copy_of_word(package, main, fonts, job)
        else:
            yield copy_of_slides(package, main, fonts, selection.slide, path.name)


def _notes_on(copy: PrintCopy, reply: Reply) -> list[Note]:
    things = [*dict.fromkeys(copy.not_drawn), *(Quote(each[:_LONGEST_REASON], "derived") for each in reply.not_drawn)]
    en, zh = "Left out or simplified in the PDF: {things}.", "PDF 中省略或简化了以下内容：{things}。"
    return [warning("not_drawn", en, zh, things=listed(things, 8))] if things else []
