"""Streaming a sheet's rows, and taking apart only those that change."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from bridge.cells.address import column_letters, column_number
from bridge.formulas.insertion import Insertion
from bridge.workbook.sheet_xml import attributes_of, last_row_in, rows_in

_ROW = re.compile(r'<row r="\d+"([^>]*?)(?:/>|>(.*)</row\s*>)', re.DOTALL)
_CELL = re.compile(r'<c r="([A-Z]+)\d+"([^>]*?)(?:/>|>(.*?)</c\s*>)', re.DOTALL)
_NUMBERED = re.compile(r'(<(?:row|c) r="[A-Z]*)(\d+)')
_END = re.compile(r"</sheetData|<sheetData[^>]*/>")
_FORMULA = re.compile(r"<f(?=[\s>/])([^>]*?)(?:/>|>[^<]*</f>)")
_ABOUT_THE_VALUE = ("t", "vm")


@dataclass(slots=True)
class StoredCell:
    attributes: dict[str, str] = field(default_factory=dict)
    content: str = ""

    @property
    def style(self) -> int:
        return int(self.attributes.get("s", 0))

    @property
    def formula(self) -> re.Match[str] | None:
        """Its element, and as the first group that one's attributes."""
        return _FORMULA.search(self.content)

    def restyle(self, style: int) -> None:
        if style != self.style:
            self.attributes = self.attributes | {"s": str(style)}

    def hold(self, content: str, kind: str = "") -> None:
        """What described the old value goes with it."""
        kept = {name: value for name, value in self.attributes.items() if name not in (*_ABOUT_THE_VALUE, "cm")}
        self.attributes, self.content = kept | ({"t": kind} if kind else {}), content

    def hold_result(self, value: str, kind: str = "") -> None:
        """A cell that an array formula fills has no formula of its own, so it gets Excel's mark for one."""
        metadata = {name: value for name, value in self.attributes.items() if name == "cm"}
        self.hold((found[0] if (found := self.formula) else '<f ca="1"/>') + value, kind)
        self.attributes |= metadata


@dataclass
class Row:
    number: int
    attributes: dict[str, str] = field(default_factory=dict)
    cells: dict[int, StoredCell] = field(default_factory=dict)

    @classmethod
    def parse(cls, number: int, xml: str) -> "Row":
        if not (found := _ROW.match(xml)):
            raise ValueError(f"row {number} never ends")
        cells = {
            column_number(letters): StoredCell(attributes_of(attributes), content)
            for letters, attributes, content in _CELL.findall(found[2] or "")
        }
        return cls(number, {name: value for name, value in attributes_of(found[1]).items() if name != "spans"}, cells)

    def __str__(self) -> str:
        cells = [
            _element("c", f"{column_letters(column)}{self.number}", cell.attributes, cell.content)
            for column, cell in sorted(self.cells.items())
        ]
        return _element("row", str(self.number), self.attributes, "".join(cells)) if cells or self.attributes else ""


def _element(tag: str, place: str, attributes: dict[str, str], content: str) -> str:
    start = f'<{tag} r="{place}"' + "".join([f' {name}="{value}"' for name, value in attributes.items()])
    return f"{start}>{content}</{tag}>" if content else f"{start}/>"


def only_rows(chunks: Iterable[str], insertion: Insertion | None = None) -> Iterator[str]:
    """Without what comes before and after them."""
    for chunk in chunks:
        end = _END.search(chunk) if "sheetData" in chunk else None
        rows = chunk[max(chunk.find('<row r="'), 0) : end.start() if end else None]
        if insertion and last_row_in(rows) >= insertion.row:
            yield _NUMBERED.sub(lambda found: f"{found[1]}{insertion.moved(int(found[2]))}", rows)
        elif last_row_in(rows):
            yield rows
        if end:
            return


def with_rows_changed(chunks: Iterable[str], numbers: Iterable[int], change: Callable[[Row], None]) -> Iterator[str]:
    """`change` gets each numbered row in order, as an empty one where the sheet has none."""

    def changed(row: Row) -> str:
        change(row)
        return str(row)

    waiting = iter(numbers)
    wanted, last = next(waiting, None), 0
    for chunk in chunks:
        pieces, copied = [], 0
        for number, start, end in rows_in(chunk) if wanted and wanted <= last_row_in(chunk) else ():
            if number <= last:
                raise ValueError(f"row {number} comes after row {last}")
            last = number
            while wanted is not None and wanted <= number:
                pieces += [
                    chunk[copied:start],
                    changed(Row.parse(number, chunk[start:end]) if wanted == number else Row(wanted)),
                ]
                copied, wanted = end if wanted == number else start, next(waiting, None)
        yield "".join([*pieces, chunk[copied:]])
    while wanted is not None:
        yield changed(Row(wanted))
        wanted = next(waiting, None)
