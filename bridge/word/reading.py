"""A Word document as passages: paragraphs and rows, each followed by the text boxes and notes that hang on it."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from bridge.job import Job
from bridge.language import Text
from bridge.ooxml.document_parts import Parts, children, is_on, value_of
from bridge.ooxml.drawing_text import embedded_lines
from bridge.passages.document import Document, Location, Part, Passage, unread_pictures
from bridge.passages.text import continued, one_line, row_of, without_page_number
from bridge.word.numbering import Numbering
from bridge.word.paragraphs import DELETED, SAVED_BREAK, TYPED_BREAK, Runs, is_placeholder
from bridge.word.styles import Styles

Aside = tuple[Part, str]

_BREAK = re.compile(f"([{SAVED_BREAK}{TYPED_BREAK}])")
_TYPED_HEADING = re.compile(
    r"第[一二三四五六七八九十百零〇\d]+[章节節编篇][^。；]{0,30}|[一二三四五六七八九十]+、[^。；，]{1,20}"
)
_LONGEST_HEADING = 80
_MARGINS: tuple[Part, Part] = ("header", "footer")


def read_word(parts: Parts, root: Element, job: Job) -> Document:
    reader = _Reader(parts, root, job)
    headers, footers = (list(reader.margins(part)) for part in _MARGINS)
    passages = [*headers, *reader.body(), *footers]
    return Document([passage for passage in passages if passage.text], list(reader.notes()))


class _Pages:
    """Word marks where each page began when it last saved. Typed breaks alone would tell only of some pages."""

    def __init__(self, root: Element) -> None:
        self.current = 0 if root.find(".//lastRenderedPageBreak") is None else 1
        self._is_fresh = False  # Whether a typed break has just begun this page.

    def split(self, text: str) -> list[tuple[int, str]]:
        """The text by page."""
        pieces: dict[int, str] = {}
        for piece in _BREAK.split(text):
            if piece in (SAVED_BREAK, TYPED_BREAK):
                self.current += bool(self.current) and not (self._is_fresh and piece == SAVED_BREAK)
                self._is_fresh = piece == TYPED_BREAK
            elif piece.strip():
                pieces[self.current], self._is_fresh = f"{pieces.get(self.current, '')} {piece}", False
        return list(pieces.items())

    def of_row(self, cells: list[str]) -> int:
        """Word repeats a break in each cell that it cuts, so the cell with the most counts."""
        before, telling = self.current, max(cells, key=lambda cell: cell.count(SAVED_BREAK), default="")
        pieces = self.split(f"{telling}|")
        return pieces[0][0] if telling.lstrip(" ").startswith(SAVED_BREAK) else before


class _Reader:
    def __init__(self, parts: Parts, root: Element, job: Job) -> None:
        self._parts, self._root, self._job, self._targets = parts, root, job, parts.targets(parts.main)
        self._styles = Styles(parts.linked(parts.main, "styles"))
        self._numbering = Numbering(parts.linked(parts.main, "numbering"), self._styles)
        self._runs, self._pages = Runs(self._styles), _Pages(root)
        self._remarks = {
            (remark.tag, remark.get("id", "")): remark
            for kind in ("footnotes", "endnotes", "comments")
            for listed in parts.linked(parts.main, kind)
            for remark in listed
        }

    def body(self) -> Iterator[Passage]:
        heading, paragraphs, tables = "", 0, 0
        for block in _blocks(self._root):
            asides: list[Aside] = []
            if block.tag == "tbl":
                tables += 1
                for number, cells in enumerate(self._rows(block, asides), 1):
                    location = Location(self._pages.of_row(cells), heading=heading, table=tables, row=number)
                    yield Passage(row_of(cells), location)
                    yield from _placed(asides, location)
                continue
            pieces = self._pages.split(text := self._paragraph(block, asides))
            level = self._heading_level(block, text := one_line(text))
            paragraphs += bool(text or asides)
            heading = text if level and 0 < len(text) <= _LONGEST_HEADING else heading
            location = Location(self._pages.current, heading=heading, paragraph=paragraphs)
            yield from (Passage(one_line(piece), location._replace(page=page), level) for page, piece in pieces)
            yield from _placed(asides, location)

    def margins(self, part: Part) -> Iterator[Passage]:
        lines = (line for root in self._parts.linked(self._parts.main, part) for line in self._whole(root))
        # The page number that is saved there is that of any one page.
        texts = dict.fromkeys(without_page_number(one_line(line)) for line in lines)
        return (Passage(text, Location(part=part)) for text in texts)

    def notes(self) -> Iterator[Text]:
        tags = {element.tag for element in self._root.iter()}
        if self._pages.current:
            yield Text("Pages are as Word last saved them.", "页码以 Word 上次保存时为准。")
        else:
            yield Text(
                "This file does not record its pages. Cite a heading, a clause or a paragraph (¶), never a page.",
                "此文件没有记录页码。",
            )
        if tags & {"ins", "moveTo", *DELETED}:
            yield Text(
                "It has tracked changes, and is read as if all were accepted.", "其中有修订，已按全部接受来读取。"
            )
        if self._runs.has_hidden_text:
            yield Text("Hidden text is left out.", "未读取隐藏文字。")
        if pictures := len(self._root.findall(".//pic")):
            yield unread_pictures(pictures)
        if tags & {"altChunk", "OLEObject"}:
            yield Text("Not read: files that are embedded in it.", "未读取其中嵌入的文件。")

    def _heading_level(self, paragraph: Element, text: str) -> int:
        return self._styles.heading_level(paragraph) or int(bool(_TYPED_HEADING.fullmatch(text)))

    def _paragraph(self, paragraph: Element, asides: list[Aside]) -> str:
        self._job.check()
        text, anchored = self._runs.read(paragraph)
        is_gone = not text.strip() and is_on(value_of(paragraph, "pPr/rPr/vanish"))
        label = "" if is_gone else self._numbering.next_label(paragraph)
        asides += [aside for element in anchored for aside in self._asides(element)]
        words = text.lstrip(SAVED_BREAK + TYPED_BREAK)
        return f"{text.removesuffix(words)}{label} {words}" if label and words.strip() else text

    def _asides(self, element: Element) -> list[Aside]:
        if element.tag == "txbxContent":
            return [("text box", line) for line in self._whole(element)]
        if element.tag in ("chart", "relIds"):
            return [("", line) for line in embedded_lines(element, self._parts, self._targets)]
        key = element.tag.removesuffix("Reference"), element.get("id", "")
        if (remark := self._remarks.pop(key, None)) is None:
            return []
        text = " ".join(self._whole(remark))
        return [
            ("comment", text) if remark.tag == "comment" else ("footnote", f"[^{self._runs.footnotes[key]}] {text}")
        ]

    def _whole(self, container: Element) -> list[str]:
        asides: list[Aside] = []
        return [*self._lines(container, asides), *(text for _, text in asides)]

    def _lines(self, container: Element, asides: list[Aside]) -> Iterator[str]:
        for block in _blocks(container):
            if block.tag == "p":
                yield self._paragraph(block, asides)
            elif container.tag == "tc":
                yield "; ".join(" / ".join(cells) for cells in self._rows(block, asides))
            else:
                yield from map(row_of, self._rows(block, asides))

    def _rows(self, table: Element, asides: list[Aside]) -> Iterator[list[str]]:
        """A cell keeps its column, whatever is merged to its left."""
        above: dict[int, str] = {}
        for row in _find(table, ("tr",)):
            if row.find("trPr/del") is not None:
                continue
            cells = [""] * _columns(row, "trPr/gridBefore", 0)
            for cell in _find(row, ("tc",)):
                text = " ".join(self._lines(cell, asides))
                if value_of(cell, "tcPr/vMerge") in (None, "restart"):
                    above[len(cells)] = text
                else:
                    text += continued(one_line(above.get(len(cells), "")))
                cells += [text, *[""] * (_columns(cell, "tcPr/gridSpan", 1) - 1)]
            yield cells


def _columns(element: Element, path: str, usual: int) -> int:
    return min(int(value_of(element, path) or usual), 64)  # Word's widest table has 63.


def _placed(asides: list[Aside], location: Location) -> Iterator[Passage]:
    while asides:
        part, text = asides.pop(0)
        yield Passage(one_line(text), location._replace(part=part))


def _blocks(container: Element) -> Iterator[Element]:
    """Paragraphs and tables. A paragraph whose end was deleted runs on into the next."""
    carried = Element("p")
    for block in _find(container, ("p", "tbl")):
        if any(block.find(f"pPr/rPr/{deletion}") is not None for deletion in DELETED):
            carried.extend(child for child in block if child.tag != "pPr")
            continue
        if len(carried):
            if block.tag == "p":
                block[:0] = carried
            else:
                yield carried
            carried = Element("p")
        yield block
    if len(carried):
        yield carried


def _find(container: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Through content controls and whatever else wraps them. An empty control's cell still takes its column."""
    for child in children(container):
        if child.tag in tags:
            yield child
        elif is_placeholder(child):
            yield from (Element("tc") for _ in child.iterfind("sdtContent/tc"))
        elif child.tag not in DELETED:
            yield from _find(child, tags)
