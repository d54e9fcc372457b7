"""What the converter is given in place of the user's file."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO

from bridge.conversion.office.messages import Kind
from bridge.notes import Note, Phrase
from bridge.ooxml import xml
from bridge.ooxml.editable import UNCOMPRESSED, EditablePackage
from bridge.ooxml.xml import Element

_CHANGE_OF_SCRIPT = re.compile(r"(?<=[\u3400-\u9fff])(?=[!-~])|(?<=[!-~])(?=[\u3400-\u9fff])")


@dataclass(frozen=True)
class Selection:
    """A part of a file. With nothing given, it is all that the file's own program would print."""

    sheet: str | None = None
    cells: str | None = None
    slide: int | None = None
    """Counting hidden ones, as read_file does."""


@dataclass
class PrintCopy:
    kind: Kind
    package: EditablePackage
    texts: list[str] = field(default_factory=list)
    """Each paragraph or cell that the PDF must hold."""
    notes: list[Note] = field(default_factory=list)
    not_drawn: list[Phrase] = field(default_factory=list)
    """What the converter is known to leave out or simplify."""
    for_even_pages: bytes | None = None
    """The same document with the headers and footers of its even pages."""
    first_page: int = 1
    slides: int = 0
    """How many the deck has, printed or not."""

    def content(self) -> bytes:
        self.package.save(file := BytesIO(), UNCOMPRESSED)
        return file.getvalue()


def hidden_shapes(root: Element) -> Iterator[Element]:
    """On a slide or a sheet, those that were switched off in the selection pane."""
    for properties in root.iter("{*}cNvPr"):
        if xml.is_on([properties], "hidden"):
            yield from list(properties.iterancestors())[1:2]


def keep_searchable(texts: Iterable[Element]) -> None:
    """Of one paragraph or cell. The converter would set digits off from Chinese by spaces, and a search for 2025年
    would fail. A space without width prevents that, and is not in the PDF."""
    before = ""
    for element in texts:
        if text := element.text:
            element.text = _CHANGE_OF_SCRIPT.sub("\N{ZERO WIDTH SPACE}", before + text)[len(before) :]
            before = text[-1]
