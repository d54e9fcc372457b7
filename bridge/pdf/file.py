"""The one way into PDFium, which is not thread-safe, even for different files."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import pypdfium2 as pdfium

from bridge.job import Job
from bridge.language import Text
from bridge.passages.errors import Damaged
from bridge.passwords.errors import RightsManaged, UnknownEncryption
from bridge.passwords.pdf import as_text
from bridge.passwords.unlocking import pdf_keys, unlocked

if TYPE_CHECKING:
    from PIL.Image import Image

_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def open_pdf(path: Path, job: Job) -> Iterator[pdfium.PdfDocument]:
    with unlocked(path).open("rb") as file, open_content(path.name, file, job) as pdf:
        yield pdf


@contextmanager
def open_content(name: str, content: bytes | BinaryIO, job: Job) -> Iterator[pdfium.PdfDocument]:
    """Closing it closes its pages too, so that no finaliser calls PDFium from another thread."""
    while not _ONE_AT_A_TIME.acquire(timeout=0.1):
        job.check()
    try:
        with closing(_loaded(name, content)) as pdf:
            pdf.init_forms()
            yield pdf
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
            raise RightsManaged(name=name) from None
        raise Damaged(name=name, reason=Text("its pages can't be found", "找不到其中的页面")) from error
    finally:
        _ONE_AT_A_TIME.release()


def _loaded(name: str, content: bytes | BinaryIO) -> pdfium.PdfDocument:
    for password in (None, *map(as_text, pdf_keys())):
        try:
            return pdfium.PdfDocument(content, password)
        except pdfium.PdfiumError as error:
            if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
                raise
    raise UnknownEncryption(name=name)


def picture_of(page: pdfium.PdfPage, longest_side: float) -> "Image":
    """In pixels. The page is closed afterwards."""
    with closing(page), closing(page.render(scale=(longest_side - 0.5) / max(page.get_size()))) as bitmap:
        image: Image = bitmap.to_pil().convert("RGB")
        return image
