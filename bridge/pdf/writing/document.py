"""A PDF that is being changed or put together. Its objects are changed where they are, and copied once, on saving."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from pypdf import PdfReader
from pypdf.generic import DictionaryObject, PdfObject

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.passages.errors import Damaged
from bridge.passwords.errors import UnknownEncryption
from bridge.pdf.file import open_content
from bridge.pdf.writing.fonts import Font
from bridge.pdf.writing.navigation import Bookmark, outline_of, page_of, relabel
from bridge.pdf.writing.objects import Reference, dictionaries, dictionary, entry, put
from bridge.pdf.writing.saving import Output
from bridge.pdf.writing.shapes import Face

_FRAMEWORK = ("/Catalog", "/Pages", "/Page")


class NotReadBack(DeskhandError):
    en = "The new PDF did not read back right, so nothing was saved. Print the original to a new PDF, and use that."
    zh = "新的 PDF 回读检查未通过，因此没有保存。请先把原文件打印为新的 PDF，再重试。"


class Document:
    def __init__(self, original: PdfReader | None = None, pages: Sequence[DictionaryObject] = ()) -> None:
        self._original = original
        self.root = original.root_object if original else dictionary(Type="/Catalog")
        self.pages = list(pages)
        """Change their order with `arrange`."""
        self.bookmarks: list[Bookmark] | None = None if original else []
        """None leaves the original's as they are."""
        self.header = max("%PDF-1.7", original.pdf_header if original else "")
        self.is_partial = False
        """Whether pages of its sources are missing, so that nothing of theirs may be saved."""
        self.of_pages: dict[int, PdfObject] = {}
        """By their ids, the objects of its sources that are saved only if their page is. See `belongings`."""
        self._fonts: dict[Face, Font] = {}

    def font(self, face: Face = "sans") -> Font:
        """Each is embedded once, on saving."""
        return self._fonts.setdefault(face, Font(face))

    def arrange(self, pages: Sequence[DictionaryObject]) -> None:
        relabel(self.root, self.pages, pages)
        self.pages = list(pages)

    def saved(self, job: Job) -> bytes:
        """The file, once another library has read it back."""
        for font in self._fonts.values():
            font.embed()
        tree = dictionary(Type="/Pages", Kids=list(map(Reference, self.pages)), Count=len(self.pages))
        put(self.root, Pages=Reference(tree))
        for page in self.pages:
            put(page, Parent=Reference(tree))
        if self.bookmarks is not None:
            self.root.pop("/Outlines", None)
        if self.bookmarks:
            put(self.root, Outlines=Reference(outline_of(self.bookmarks)))
        kept = {id(self.root), id(tree), *map(id, self.pages)}
        kept |= {id(each) for page in self.pages for each in belongings(page) if not _leads_elsewhere(each, kept)}

        def is_left_out(value: PdfObject) -> bool:
            is_of_a_page = entry(value, "/Type") in _FRAMEWORK or id(value) in self.of_pages
            return is_of_a_page and id(value) not in kept

        Output(is_left_out, self.is_partial, job).write(self.root, self._original, self.header, file := BytesIO())
        self._read_back(content := file.getvalue(), job)
        return content

    def _read_back(self, content: bytes, job: Job) -> None:
        try:
            with open_content("", content, job) as pdf:
                sizes = [pdf.get_page_size(index) for index in range(len(pdf))]
        except (Damaged, UnknownEncryption) as error:
            raise NotReadBack from error
        if len(sizes) != len(self.pages):
            raise NotReadBack


def _leads_elsewhere(annotation: DictionaryObject, pages: set[int]) -> bool:
    page = page_of(annotation) if entry(annotation, "/Subtype") == "/Link" else None
    return page is not None and id(page) not in pages


def belongings(page: DictionaryObject) -> Iterator[DictionaryObject]:
    """Its annotations, and the fields that its widgets show."""
    for annotation in dictionaries(page, "/Annots"):
        yield from fields_of(annotation) if entry(annotation, "/Subtype") == "/Widget" else [annotation]


def fields_of(widget: DictionaryObject) -> list[DictionaryObject]:
    """The widget, and the fields above it up to the form's own."""
    chain = [widget]
    while isinstance(parent := entry(chain[-1], "/Parent"), DictionaryObject) and all(
        parent is not each for each in chain
    ):
        chain.append(parent)
    return chain
