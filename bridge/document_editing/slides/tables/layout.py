"""Which rows of a table on a slide are its header, its records and its total."""

import re
from dataclasses import dataclass
from functools import cached_property

from bridge.document_editing.tables.figures import Figure, decimal_point
from bridge.document_editing.tables.headings import column_headed
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, is_on
from bridge.slides.text import body_text
from bridge.tables.layout.row_labels import OF_A_GROUP, label_of

_A_PERIOD = re.compile(r"(?:19|20)\d\d\s?[年AEF]?|\d\d?\s?(?:月份?|季度|周|日)")


def cells_of(row: Element) -> list[Element]:
    return find_all(row, "tc")


def texts_of(row: Element) -> list[str]:
    return ["" if is_merged_away(cell) else body_text(cell).strip() for cell in cells_of(row)]


def is_merged_away(cell: Element) -> bool:
    return is_on([cell], "hMerge") or is_on([cell], "vMerge")


def is_a_total(label: str) -> bool:
    """Or a subtotal."""
    return label_of(label) == "total" or (label_of(label) == "maybe total" and bool(OF_A_GROUP.search(label)))


def is_counted(label: str) -> bool:
    """In the total. Subtotals are not, and nor is a part of the row above, such as 其中：线上."""
    return not is_a_total(label) and label_of(label) != "part"


def look_of(row: Element) -> list[bytes]:
    """The fill and the type of its last cell."""
    cell = cells_of(row)[-1]
    bold = b"bold" if is_on(cell.iter("{*}rPr"), "b") else b""
    return [bold, *map(xml.canonical, find_all(cell, "tcPr", "solidFill"))]


@dataclass(frozen=True)
class Layout:
    """Of the table as it was. A flag in the file is only a hint: LibreOffice saves none, and people ignore them."""

    table: Element

    @cached_property
    def rows(self) -> list[Element]:
        return find_all(self.table, "tr")

    @cached_property
    def point(self) -> str:
        return decimal_point([text for row in self.rows for text in texts_of(row)])

    @cached_property
    def header(self) -> list[Element]:
        if not self._has_header():
            return []
        height = 1
        for at, row in enumerate(self.rows[:-1]):
            if at < height:
                is_over_others = any(int(cell.get("gridSpan", 1)) > 1 for cell in cells_of(row))
                goes_on = is_over_others and not self._has_figures(self.rows[at + 1])
                height = max(height, at + 1 + goes_on, *(at + int(cell.get("rowSpan", 1)) for cell in cells_of(row)))
        return self.rows[:height]

    @cached_property
    def footnotes(self) -> list[Element]:
        """Last rows that are one cell across the whole table, as for a source."""
        below = self.rows[len(self.header) + 1 :]
        count = next((at for at, row in enumerate(below[::-1]) if not _is_one_cell(row)), len(below))
        return below[len(below) - count :]

    @cached_property
    def total(self) -> Element | None:
        for row in self.rows[len(self.header) + 1 : len(self.rows) - len(self.footnotes)][-1:]:
            label = self.label_in(row)
            is_named = label_of(label) in ("total", "statistic", "maybe total")
            is_set_off = is_on(find_all(self.table, "tblPr"), "lastRow") or look_of(row) not in map(
                look_of, self.rows[1:-1]
            )
            if is_named or (is_set_off and (label_of(label) == "result" or self._adds_up(row))):
                return row
        return None

    @cached_property
    def body(self) -> list[Element]:
        return [row for row in self.rows[len(self.header) :] if row is not self.total and row not in self.footnotes]

    @cached_property
    def headings(self) -> list[str]:
        """The lowest over each column."""
        width = len(find_all(self.table, "tblGrid", "gridCol"))
        columns = zip(*map(texts_of, reversed(self.header)), strict=False)
        return [next(filter(None, texts), "") for texts in columns] or [""] * width

    def column_headed(self, name: str) -> int | None:
        return column_headed(name, self.headings)

    def figures_in(self, row: Element) -> list[Figure | None]:
        return [Figure.read(text, self.point) for text in texts_of(row)]

    def label_in(self, row: Element) -> str:
        """Its first words, which may follow a serial number."""
        return next((text for text in texts_of(row) if text and not text.isdecimal()), "")

    def _has_header(self) -> bool:
        first, *rest = self.rows
        if is_on(find_all(self.table, "tblPr"), "firstRow"):
            return True
        if not rest or self._has_figures(first):
            return False
        return any(map(self._has_figures, rest)) or look_of(first) not in map(look_of, rest[:2])

    def _has_figures(self, row: Element) -> bool:
        return any(Figure.read(text, self.point) and not _A_PERIOD.fullmatch(text) for text in texts_of(row)[1:])

    def _adds_up(self, last: Element) -> bool:
        above = self.rows[len(self.header) : self.rows.index(last)]
        columns = zip(self.figures_in(last), *map(self.figures_in, above), strict=False)
        return len(above) > 1 and any(
            total and total.number and total.number == sum(part.number for part in parts if part)
            for total, *parts in columns
        )


def _is_one_cell(row: Element) -> bool:
    cells = cells_of(row)
    return len(cells) > 1 and int(cells[0].get("gridSpan", 1)) == len(cells)
