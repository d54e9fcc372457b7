"""A native table, which continues under its header, and with its first column where it is too wide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil

from pptx.oxml import parse_xml
from pptx.util import Emu

from bridge.cells.alignment import holds_figures
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.render.structure import Spans, Table, plain_text
from bridge.slides.measuring.fitting import height_of
from bridge.slides.measuring.fonts import is_full_width
from bridge.slides.measuring.inheritance import POINT, TextStyle
from bridge.slides.measuring.lines import Paragraph, Spacing
from bridge.slides.writing.colours import Colours, fill
from bridge.slides.writing.geometry import Strip
from bridge.slides.writing.markup import NO_TABLE_STYLE, A, linker, paragraph
from bridge.slides.writing.parts import Canvas, Part, Split

_SIZES = (16, 14, 12, 11)  # In points. The last is only for a table that is otherwise too wide.
_FEW_ROWS = 7
_MARGIN = 7 * POINT
_WIDEST_UNBROKEN = 12  # In ems. A figure or an id fits, and a web address may break.
_SHORT = 5.5  # In ems. A name of this width is not worth wrapping.
_CHINESE_LINE = Spacing(lines=1.2)  # In a cell, LibreOffice spaces lines as the font asks, and Chinese fonts ask more.
_ALIGNMENTS = {"left": "l", "center": "ctr", "right": "r"}
_TOTAL = re.compile(r"(?i)[合总] *计|(?:grand )?totals?")


@dataclass(frozen=True)
class _Column:
    """Widths are those of its text at one point, in EMU."""

    cells: Sequence[Spans]
    measured: Sequence[Paragraph]
    alignment: str

    @cached_property
    def wanted(self) -> float:
        return max(1, *(cell.width() for cell in self.measured)) * POINT

    @cached_property
    def least(self) -> float:
        word = min(max(cell.widest_word() for cell in self.measured), _WIDEST_UNBROKEN) * POINT
        return max(word, min(self.wanted, _SHORT * POINT), self.wanted**0.5 * POINT**0.5)


@dataclass(frozen=True)
class TablePart(Part):
    claim_to_slot = 1

    columns: Sequence[_Column]
    rows: range
    """Those under the header, which is row 0."""
    strip: Strip
    style_id: str | None
    """Of the template's own table style."""
    _heights: dict[tuple[int, int], int] = field(default_factory=dict)
    _widths_by_size: dict[int, list[int]] = field(default_factory=dict)

    def height(self, squeeze: float) -> int:
        return sum(self._row_height(row, squeeze) for row in self._with_header)

    def split(self, height: int, squeeze: float) -> Split:
        for at, row in enumerate(self._with_header, -self._has_header):
            height -= self._row_height(row, squeeze)
            if height < 0:
                return (
                    (replace(self, rows=self.rows[:at]), replace(self, rows=self.rows[at:])) if at > 0 else (None, self)
                )
        return self, None

    def draw(self, canvas: Canvas, top: int, height: int) -> None:
        size, rows = self._size(canvas.squeeze), self._with_header
        air = min((height - self.height(canvas.squeeze)) // len(rows), size * POINT * 3 // 4)
        heights = [self._row_height(row, canvas.squeeze) + air for row in rows]
        widths = self._widths(size)
        frame = canvas.slide.shapes.add_table(1, 1, *map(Emu, (self.strip.left, top, sum(widths), sum(heights))))
        flags = {"firstRow": self._has_header, "lastRow": self._is_total(rows[-1]), "bandRow": bool(self.style_id)}
        table = A(
            "tbl",
            A(
                "tblPr",
                A("tableStyleId", self.style_id or NO_TABLE_STYLE),
                **{name: 1 for name in flags if flags[name]},
            ),
            A("tblGrid", *(A("gridCol", w=width) for width in widths)),
            *(A("tr", *self._cells(row, size, canvas), h=each) for row, each in zip(rows, heights, strict=True)),
        )
        xml.find_all(frame.element, "graphic", "graphicData")[0][:] = [parse_xml(xml.serialize(table))]
        canvas.slot.adopt(frame, "tbl")

    @property
    def _has_header(self) -> bool:
        return not self.rows or any(column.cells[0] for column in self.columns)

    @property
    def _with_header(self) -> list[int]:
        return [0, *self.rows] if self._has_header else list(self.rows)

    def _is_total(self, row: int) -> bool:
        labels = self.columns[0].cells
        return 0 < row == len(labels) - 1 and bool(_TOTAL.fullmatch(plain_text(labels[row]).strip()))

    def _size(self, squeeze: float) -> int:
        """Smaller type is better than wrapping, but not the smallest."""
        is_short = not squeeze and len(self.columns[0].cells) <= _FEW_ROWS
        sizes = (18, *_SIZES) if is_short else _SIZES[min(int(squeeze * 2.5), 2) :]
        wanted, least = [each.wanted for each in self.columns], [each.least for each in self.columns]
        unwrapped = (size for size in sizes if size >= 14 and _width(wanted, size) <= self.strip.width)
        fitting = (size for size in sizes if size <= 14 and _width(least, size) <= self.strip.width)
        return next(unwrapped, None) or next(fitting, _SIZES[-1])

    def _widths(self, size: int) -> list[int]:
        """Where room is short, the wordiest columns wrap, so that figures and names need not."""
        if size not in self._widths_by_size:
            widths = [column.least * size + 2 * _MARGIN + 2 for column in self.columns]
            needs = [(column.wanted - column.least) * size for column in self.columns]
            for done, at in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
                widths[at] += max(min(needs[at], (self.strip.width - sum(widths)) / (len(needs) - done)), 0)
            spare = max(self.strip.width - sum(widths), 0)
            widths = [width + spare / len(widths) for width in widths]
            self._widths_by_size[size] = [int(width * self.strip.width / sum(widths)) for width in widths]
        return self._widths_by_size[size]

    def _row_height(self, row: int, squeeze: float) -> int:
        size = self._size(squeeze)
        if (row, size) not in self._heights:
            cells = zip(self.columns, self._widths(size), strict=True)
            heights = (height_of([column.measured[row]], width - 2 * _MARGIN, size) for column, width in cells)
            self._heights[row, size] = max(heights) + 2 * _padding(size)
        return self._heights[row, size]

    def _cells(self, row: int, size: int, canvas: Canvas) -> Iterator[Element]:
        colours, is_total = canvas.colours, self._is_total(row)
        colour = None if self.style_id else colours.text if row else colours.on_accent
        look = {"sz": size * 100} | ({"b": 1} if is_total or not row else {})
        margins = {"marL": _MARGIN, "marR": _MARGIN, "marT": _padding(size), "marB": _padding(size)}
        follows_figures = [False, *(column.alignment == "r" for column in self.columns)]
        for column, width, is_close in zip(self.columns, self._widths(size), follows_figures, strict=False):
            # Words that follow figures would touch them, so they move along as far as they have room to spare.
            spare = int(width - _width([column.wanted], size)) if is_close and column.alignment == "l" else 0
            margins["marL"] = _MARGIN + min(max(spare, 0), 4 * _MARGIN)
            text = paragraph(column.cells[row], A("pPr", algn=column.alignment), linker(canvas.slide), colour, **look)
            painted = [] if self.style_id else _paint(colours, is_header=not row, is_total=is_total)
            yield A("tc", A("txBody", A("bodyPr"), A("lstStyle"), text), A("tcPr", *painted, anchor="ctr", **margins))


def table_parts(table: Table, style: TextStyle, strip: Strip, style_id: str | None) -> list[TablePart]:
    """One, unless its columns can't stand side by side."""
    first, *others = _columns(table, style)
    groups = [[first]]
    for column in others:
        if len(groups[-1]) > 1 and _width([each.least for each in (*groups[-1], column)], _SIZES[-1]) > strip.width:
            groups.append([first])
        groups[-1].append(column)
    return [TablePart(group, range(1, len(table.rows)), strip, style_id) for group in groups]


def comfortable_width(table: Table, style: TextStyle) -> float:
    """At which nothing wraps."""
    return _width([column.wanted for column in _columns(table, style)], 14)


def _columns(table: Table, style: TextStyle) -> Iterator[_Column]:
    for at, cells in enumerate(zip(*table.rows, strict=True)):
        bold = (0, len(cells) - 1)
        measured = [style.paragraph(paragraph(cell, sz=100), is_bold=row in bold) for row, cell in enumerate(cells)]
        measured = [
            replace(each, line_spacing=_CHINESE_LINE) if any(map(is_full_width, each.text)) else each
            for each in measured
        ]
        are_figures = holds_figures(list(map(plain_text, cells[1:])), is_first=not at)
        yield _Column(cells, measured, _ALIGNMENTS.get(table.alignments[at]) or ("r" if are_figures else "l"))


def _width(texts: Sequence[float], size: int) -> float:
    return sum(text * size + 2 * _MARGIN + 2 for text in texts)


def _padding(size: int) -> int:
    return ceil(size * POINT * (0.35 if size > 12 else 0.25))


def _paint(colours: Colours, *, is_header: bool, is_total: bool) -> list[Element]:
    """A coloured header, and a hairline under each row."""
    lines = [A(side, A("noFill"), w=0) for side in ("lnL", "lnR")]
    lines.append(A("lnB", fill(colours.accent if is_header or is_total else colours.hairline), w=9525))
    return [*lines, fill(colours.accent) if is_header else fill(colours.accent, 0.12) if is_total else A("noFill")]
