"""The part of a table that stands on one page."""

import re
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from statistics import median
from typing import NamedTuple

from bridge.layout.geometry import Box, bounding_box
from bridge.layout.tables.cells import AMOUNTS, Kind, kind_of, usual_kind

LABELLED = re.compile(r"(?<!\d)[:：]")
CAPTION = re.compile(r"(?i:table|exhibit|schedule|appendix|附?表|附件) ?[\d一二三四五六七八九十A-Z]{1,3}(?![a-z])")
_PAGE_HEADING = re.compile(r"(?i)pages?|页 ?[码次数]?")
_YEAR, _VALUE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)"), re.compile(r"\d\D?\d\D?\d")
_LONGEST_NAME = 28  # A Chinese character counts twice.
_MOST_LABELS = 8  # Rows of labels and values.


class Column(NamedTuple):
    left: float
    right: float
    kind: Kind = ""
    """Of its cells. A column without any is only as wide as its heading."""


class Row(NamedTuple):
    cells: list[str]
    box: Box


@dataclass(eq=False)
class Grid:
    columns: list[Column]
    header: list[Row]
    body: list[Row]
    is_ruled: bool = False
    earlier: "Grid | None" = None
    """One before it whose columns it has, and which it may therefore continue."""
    headings: list[str] = field(init=False)
    """The last row of its own header, or else of the one that it stands under."""

    def __post_init__(self) -> None:
        self.headings = self.header[-1].cells if self.header else self.body[0].cells if self.is_lone_header else []

    def follow(self, earlier: "Grid") -> None:
        self.earlier, self.headings = earlier, earlier.headings

    @property
    def rows(self) -> list[Row]:
        return self.header + self.body

    @cached_property
    def box(self) -> Box:
        return bounding_box(row.box for row in self.rows)

    @property
    def is_lone_header(self) -> bool:
        """The page may end between a header and its first row."""
        cells = self.rows[0].cells
        is_words = all(
            kind_of(cell) == "text" and not LABELLED.search(cell) and not _VALUE.search(cell) for cell in cells
        )
        return len(self.rows) == 1 and len(cells) > 2 and is_words

    @cached_property
    def is_table(self) -> bool:
        """Letterheads, contents, signatures and labelled values are lined up too."""
        rows, width = [row.cells for row in self.rows], len(self.columns)
        if len(rows) < 2 or width < 2 or self._is_contents(rows) or self._is_labels_and_values(rows):
            return False
        has_figures = any(column.kind in (*AMOUNTS, "date") for column in self.columns)
        has_amounts = any(column.kind in AMOUNTS for column in self.columns)
        if self.is_ruled or (self.header and (has_amounts or (has_figures and self.body[1:]))):
            return True
        if not has_figures and median(len(row[0].encode("gbk", "replace")) for row in rows) > _LONGEST_NAME:
            return False  # Columns of prose.
        full = [sum(map(bool, row)) >= min(width, 3) for row in rows]
        fewest = _MOST_LABELS + 1 if width == 2 else 3 if has_amounts else 4
        return (full[0] or all(rows[0][1:])) and sum(full) >= max(fewest, len(rows) * 0.6)

    def _is_contents(self, rows: list[list[str]]) -> bool:
        pages = [int(row[-1]) for row in rows if row[-1].isdecimal() and len(row[-1]) < 4]
        is_headed = self.header and not _PAGE_HEADING.fullmatch(self.header[-1].cells[-1])
        return (
            len(self.columns) <= 4
            and not is_headed
            and len(pages) > len(rows) / 2
            and pages == sorted(pages) != pages[::-1]
        )

    def _is_labels_and_values(self, rows: list[list[str]]) -> bool:
        labelled = [any(LABELLED.search(cell) for cell in [each for each in row if each][:2]) for row in rows]
        if sum(labelled) >= len(rows) / 2 and (labelled[0] or not self.header):
            return True
        labels, values = ([cell for row in rows for cell in row[first::2] if cell] for first in (0, 1))
        if len(self.columns) % 2 or len(rows) > _MOST_LABELS or any(re.search(r"\d", label) for label in labels):
            return False
        if usual_kind(values) == "money" and (self.is_ruled or len(values) > len(rows)):
            return False
        starts_with_a_value = any(_VALUE.search(_YEAR.sub("", cell)) for cell in rows[0])
        return starts_with_a_value or any(_is_mixed([row[at] for row in rows]) for at in range(1, len(rows[0]), 2))


def _is_mixed(column: list[str]) -> bool:
    """Whether names and figures follow one another below its first cell."""
    words = [cell for cell in column[1:] if len(cell) > 1 and not re.search(r"\d", cell)]
    figures = [cell for cell in column[1:] if kind_of(cell) not in ("text", "") or re.search(r"\d{5}", cell)]
    return bool(figures) and len(words) > len(figures) / 3


def read_alike(one: list[str], other: list[str], is_recognized: bool) -> bool:
    """Whether two headers are the same. In a scan, a character that is no digit may have been misread."""
    first, second = ("".join("".join(texts).split()) for texts in (one, other))
    if first == second or not is_recognized or re.findall(r"\d", first) != re.findall(r"\d", second):
        return first == second
    return SequenceMatcher(None, first, second, autojunk=False).ratio() > 0.9
