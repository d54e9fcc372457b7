"""The tables of a web page, one under another, as Excel opens them."""

import re
from contextlib import closing
from html.parser import HTMLParser

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.cells.values import Cell
from bridge.tables.errors import NotATable
from bridge.tables.formats.text_file import TextFile
from bridge.tables.sheet import Sheet, check_extent


def open_web_page(text: TextFile) -> Sheet:
    text.check_fits_in_memory()
    page = _Page(text.path.name)
    with closing(text.chunks()) as chunks:
        for chunk in chunks:
            page.feed(chunk)
    page.close()
    page.end_cell()
    if not page.rows:
        raise NotATable(name=text.path.name)
    return Sheet(lambda: (row for row in page.rows), encoding=text.encoding, merges=page.merges)


class _Page(HTMLParser):
    """Exports often leave out end tags, so a cell also ends where the next one starts."""

    def __init__(self, file_name: str) -> None:
        super().__init__()
        self.rows: list[list[Cell]] = []
        self.merges: list[Area] = []
        self._file_name = file_name
        self._covered_until: dict[int, int] = {}  # By column, the last row that a merge covers.
        self._pieces: list[str] | None = None
        self._in_code = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            self.end_cell()
            self.rows.append([])
        elif tag in ("td", "th"):
            self.end_cell()
            self._start_cell(dict(attrs))
        elif tag in ("br", "p", "div") and self._pieces is not None:
            self._pieces.append("\n")
        self._in_code = tag in ("script", "style")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        if tag in ("td", "th", "tr", "table"):
            self.end_cell()
        if tag == "table":
            self._covered_until.clear()

    def handle_data(self, data: str) -> None:
        if self._pieces is not None and not self._in_code:
            self._pieces.append(re.sub(r"[ \t\r\n]+", " ", data))

    def end_cell(self) -> None:
        if self._pieces is not None:
            self.rows[-1].append(re.sub(" +", " ", "".join(self._pieces)).strip())
            self._pieces = None

    def _start_cell(self, attributes: dict[str, str | None]) -> None:
        if not self.rows:
            self.rows.append([])
        row, top = self.rows[-1], len(self.rows)
        while self._covered_until.get(len(row) + 1, 0) >= top:
            row.append("")
        left = len(row) + 1
        bottom = top + _span(attributes.get("rowspan"), MAX_ROWS) - 1
        right = left + _span(attributes.get("colspan"), MAX_COLUMNS) - 1
        check_extent(self._file_name, top, left)
        if (bottom, right) != (top, left):
            self.merges.append(Area(top, left, bottom, right))
            self._covered_until |= dict.fromkeys(range(left, right + 1), bottom)
        self._pieces = []


def _span(attribute: str | None, most: int) -> int:
    digits = re.search("[1-9][0-9]{0,6}", attribute or "")
    return min(int(digits[0]), most) if digits else 1
