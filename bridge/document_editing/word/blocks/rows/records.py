"""What the rows of a table are: headings, records, totals, or the tax and the remarks that follow a total."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Literal

from bridge.cells.values import heading_key
from bridge.document_editing.tables.figures import Figure, decimal_point
from bridge.document_editing.word.blocks.choosing import Chooser
from bridge.ooxml.xml import Element
from bridge.tables.layout.row_labels import OF_A_GROUP, label_of
from bridge.word.blocks import tables
from bridge.word.blocks.tables import TableRow

Kind = Literal["record", "part", "total", "after total"]
"""A part, such as 其中：线上, is counted in the record above it."""

_TOTAL_PRICE = re.compile(r".{0,4}(?:总报?价|总费用|总金额)(?:[(:].*)?|(?:人民币|金额)?\(?大写.*")
_CHARGE = re.compile(
    r"(?i)\b(?:vat|gst|hst|tax|discount|shipping|delivery|freight|deposit|paid|less)\b"
    r"|税[额金费率]|增值税|折扣|优惠|运费|[定订]金|[已预]付|管理费|服务费|[a-z\u4e00-\u9fff]\W*[\d.]+\s*[%％]\W*$"
)
_SUBTOTAL = re.compile(r"(?i)小\s*[计計]|sub")
_SERIAL_HEADING = re.compile(r"序[号號]?|项次|#|s/?n|(?:(?:s|sl|sr|item|line)\.?)?no\.?|nr\.?|item|line|pos\.?|")
_SERIAL = re.compile(r"\d+(?=[.、]?$)")


class RecordTable:
    """As it was when the chooser was made."""

    def __init__(self, chooser: Chooser, element: Element) -> None:
        self.element, self.rows = element, tables.rows_of(element)
        self.start = tables.header_length(self.rows)
        self.body = self.rows[self.start :]
        self.width = max((cell.column + cell.span for row in self.rows for cell in row.cells), default=0)
        self.texts = {row: [""] * self.width for row in self.rows}
        """By column. One that a merged cell covers is empty."""
        for row in self.rows:
            for cell in row.cells:
                self.texts[row][cell.column] = chooser.cell_text(cell.element)
        self.point = decimal_point([text for row in self.body for text in self.texts[row]])
        self.figures = {row: [Figure.read(text, self.point) for text in self.texts[row]] for row in self.body}
        self.kinds = self._kinds()
        self.records = tables.usual_rows([row for row in self.body if self.kinds[row] in ("record", "part")])

    def place_of(self, row: Element) -> int:
        return [each.element for each in self.rows].index(row)

    def label_of(self, row: TableRow) -> str:
        """Its first words, unless later ones say that it is a total, as in 销售部 | 小计."""
        words = self._words_in(row)
        return next((text for text in words[:3] if label_of(text) == "total"), words[0] if words else "")

    def heading_of(self, column: int) -> str:
        """The lowest one over it."""
        return next(filter(None, (self.texts[row][column] for row in self.rows[: self.start][::-1])), "")

    def end_of_records(self) -> int:
        """Before the totals, and the empty rows that a form leaves for more."""
        filled = next((row for row in reversed(self.records) if any(self.texts[row][self.is_numbered :])), None)
        if filled:
            return self.rows.index(filled) + 1
        return self.rows.index(self.records[0]) if self.records else self.start

    @cached_property
    def is_numbered(self) -> bool:
        """Whether its first column counts the records. Under another heading, 1, 2, 3 may be ids or months."""
        numbers = [number for row in self.records if (number := self.serial_of(row)) is not None]
        counts_on = numbers[:1] == [1] and all(now in (1, last + 1) for last, now in pairwise(numbers))
        is_ones = len(numbers) > 1 and max(numbers) == 1
        return counts_on and not is_ones and bool(_SERIAL_HEADING.fullmatch(heading_key(self.heading_of(0))))

    def counted(self, rows: Iterable[TableRow]) -> list[TableRow]:
        """The records among them, of whatever shape, less the empty ones."""
        return [row for row in rows if self.kinds[row] == "record" and any(self.texts[row][self.is_numbered :])]

    def amounts_in(self, column: int) -> list[Figure]:
        """Those of all its records."""
        return self._amounts[column]

    @cached_property
    def _amounts(self) -> list[list[Figure]]:
        rows = [self.figures[row] for row in self.counted(self.body)]
        return [[figure for row in rows if (figure := row[column])] for column in range(self.width)]

    @cached_property
    def digit_columns(self) -> list[int]:
        """Those under 千 百 十 元 角 分, where each cell has one digit of an amount."""
        headings = list(map(self.heading_of, range(self.width)))
        return [at for at, heading in enumerate(headings) if len(heading) == 1] if "角" in headings else []

    def serial_of(self, row: TableRow) -> int | None:
        found = _SERIAL.match(self.texts[row][0])
        return int(found[0]) if found else None

    def _kinds(self) -> dict[TableRow, Kind]:
        kinds: dict[TableRow, Kind] = {}
        totals, since = list[str](), list[TableRow]()  # Their labels, and the rows after the last.
        for row in self.body:
            label = self.label_of(row)
            named = None if self._names_a_firm(row) else label_of(label)
            is_total = named in ("total", "maybe total", "statistic") or _TOTAL_PRICE.fullmatch(heading_key(label))
            if is_total or (named == "result" and totals and all(map(self._is_a_charge, since))):
                follows_only_subtotal = len(totals) == 1 and _SUBTOTAL.search(totals[0])
                are_charges = follows_only_subtotal or (totals and all(map(self._is_a_charge, since)))
                if are_charges and not _SUBTOTAL.search(label):
                    kinds |= dict.fromkeys(since, "after total")
                kinds[row], since = "total", []
                totals.append(label)
            else:
                kinds[row] = "part" if named == "part" else "record"
                since.append(row)
        # A total may also stand over its records, and a last group may have no subtotal.
        has_records_above = "record" in list(kinds.values())[: len(kinds) - len(since)]
        if has_records_above and (not OF_A_GROUP.search(totals[-1]) or all(map(self._is_a_charge, since))):
            kinds |= dict.fromkeys(since, "after total")
        return kinds

    def _names_a_firm(self, row: TableRow) -> bool:
        """Such as Total Energies, which has other words beside it and other rows under it."""
        label, words = self.label_of(row), self._words_in(row)
        return (
            label.isascii()
            and label_of(label) == "maybe total"
            and len(words) > 1
            and words[1][0].isalpha()
            and row is not self.body[-1]
        )

    def _words_in(self, row: TableRow) -> list[str]:
        """VAT 20% could be read as a figure in a currency."""
        cells = zip(self.texts[row], self.figures[row], strict=True)
        return [text for text, figure in cells if text and (not figure or _CHARGE.search(text))]

    def _is_a_charge(self, row: TableRow) -> bool:
        return not any(self.texts[row]) or bool(_CHARGE.search(self.label_of(row)))
