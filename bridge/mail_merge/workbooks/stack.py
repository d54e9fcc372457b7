"""Forms under one another on a sheet, with page breaks only between them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from bridge.cells.address import OPEN, Area
from bridge.export.copies.copy import Copy
from bridge.export.copies.original import Original
from bridge.export.copies.placement import Lines, Placement
from bridge.mail_merge import errors
from bridge.notes import Note
from bridge.ooxml import xml
from bridge.workbook.features.printing import MOST_BREAKS, fit_to_pages, set_scale
from bridge.workbook.finish import A4, TITLE, Page, widths_of
from bridge.workbook.rows import Row, StoredCell, value_xml
from bridge.workbook.shared_strings import text_of
from bridge.workbook.sizes import height_needed
from bridge.workbook.worksheet import MAIN, Worksheet

Fill = Callable[[int], tuple[Placement, list[Row]]]
"""Gives one form's rows, as the original numbers them, for a place that starts in the given row."""

_GAP, _TITLE_HEIGHT, _PADDING, _TALLEST_ROW = 20.0, 24.0, 4, 409
_PAPER_INCHES = {
    1: (8.5, 11),
    5: (8.5, 14),
    8: (11.69, 16.54),
    9: (8.27, 11.69),
    11: (5.83, 8.27),
    12: (9.84, 13.9),
    13: (6.93, 9.84),
}
_POINTS_AN_INCH = 72
_WIDTH_OF_A_DIGIT = 0.47  # Of the size of the font. Some fonts are wider, which only makes the print smaller.
_SAFETY = 0.96  # Programs and printers differ a little in how much goes on a page.


class _Form(NamedTuple):
    last_row: int
    height: float
    breaks: list[int]
    """The template's own, within it."""


class Stack:
    def __init__(self, original: Original, columns: Lines, *, as_strips: bool, has_own_page: bool) -> None:
        self._original, self._columns, self._as_strips, self._has_own_page = original, columns, as_strips, has_own_page
        self._forms: list[_Form] = []  # Those on the current sheet.
        self._widths = widths_of(original.sheet, original.last_column)
        self._merges = {(area.top, area.left): area for area in original.sheet.merges()}
        self._own_breaks = [int(each.get("id") or 0) for each in original.sheet.find("rowBreaks", "brk")]
        self._small_print: list[Note] = []
        self.pages = 0

    def add(self, copy: Copy, title: str, fill: Fill) -> None:
        top, height = self._forms[-1].last_row + 1 if self._forms else 1, 0.0
        if self._as_strips and self._forms:
            copy.rows.append(Row(top, _fixed(_GAP)).xml())
            top += 1
        if title:
            self._add_title(copy, top, title)
            top, height = top + 1, _TITLE_HEIGHT
        placement, rows = fill(top)
        for row in rows:
            if row.attributes.get("hidden") not in ("1", "true"):
                row.attributes |= _fixed(points := self._height_of(row))
                height += points
            copy.add(row, placement)
        last_row, breaks = placement.rows.stop - 1, filter(None, map(placement.rows.line, self._own_breaks))
        self._forms.append(_Form(last_row, height, [row for row in breaks if row < last_row]))

    def finisher(self) -> Callable[[Worksheet], None]:
        """For the sheet of the forms that were added since the last call."""
        forms, self._forms = self._forms, []
        return partial(self._set_pages, forms)

    def notes(self) -> list[Note]:
        return self._small_print

    def _add_title(self, copy: Copy, row: int, title: str) -> None:
        cell = StoredCell()
        cell.restyle(self._original.styles.changed(0, replace(TITLE, size=12, wrap=None, shrink=True)))
        cell.hold(*value_xml(title))
        copy.rows.append(Row(row, _fixed(_TITLE_HEIGHT), {1: cell}).xml())
        copy.merges += [Area(row, 1, row, self._columns.stop - 1)] if self._columns.stop > 2 else []

    def _height_of(self, row: Row) -> float:
        """Every row gets a fixed one, or what fits on a page could not be known."""
        stated = float(row.attributes.get("ht", 0))
        if row.attributes.get("customHeight") in ("1", "true") and stated:
            return stated
        heights, styles = [stated, self._original.sheet.usual_height], self._original.styles
        for column, cell in row.cells.items():
            if cell.content and self._columns.line(column):
                area = self._merges.get((row.number, column)) or Area(row.number, column, row.number, column)
                is_wrapped = styles.text_layout(cell.style).wraps and cell.content.startswith("<is")
                text = text_of(xml.parse(cell.content)) if is_wrapped else ""
                width = sum(self._widths[area.left - 1 : area.right])
                heights.append((height_needed(text, cell.style, styles, width) + _PADDING) / area.height)
        return min(max(heights), _TALLEST_ROW)

    def _set_pages(self, forms: Sequence[_Form], sheet: Worksheet) -> None:
        page = Page.of(sheet, self._printed_columns())
        if not self._has_own_page:
            page.set_up(sheet)
            self._small_print = page.notes()
        width, room = _printable(sheet)
        to_fit = width / (sum(page.widths) * self._original.styles.text_layout(0).size * _WIDTH_OF_A_DIGIT)
        setup = sheet.section("pageSetup")
        is_fitted = xml.is_on(sheet.find("sheetPr", "pageSetUpPr"), "fitToPage")
        scale = min(
            1 if is_fitted else int(setup.get("scale") or 100) / 100, to_fit if is_fitted or self._as_strips else 4
        )
        tallest = max(form.height for form in forms)
        fits_one_page = self._as_strips or (is_fitted and setup.get("fitToHeight", "1") == "1")
        if fits_one_page and tallest * scale > room:
            scale = min(room / tallest, to_fit * _SAFETY)
            set_scale(sheet, max(int(scale * 100), 10))
        elif is_fitted or (self._as_strips and scale >= to_fit * _SAFETY):
            scale = min(1, to_fit)
            fit_to_pages(sheet, 1, 0)
        breaks = self._breaks(forms, room / scale)
        if len(breaks) > MOST_BREAKS:
            raise errors.TooManyPages(limit=MOST_BREAKS)
        self.pages += len(breaks) + 1
        if breaks:
            entries = (MAIN("brk", id=row, max=16383, man=1) for row in breaks)
            sheet.insert(MAIN("rowBreaks", *entries, count=len(breaks), manualBreakCount=len(breaks)))

    def _printed_columns(self) -> int:
        """How many, counted from the first."""
        right = min(max((area.right for area in self._original.print_areas), default=OPEN), self._columns.kept[-1])
        return self._columns.nearest(right + 1) - 1

    def _breaks(self, forms: Sequence[_Form], room: float) -> list[int]:
        """The last row of each page but the last. The gap after a strip goes to the top of the next page."""
        if not self._as_strips:
            return [row for form in forms for row in (*form.breaks, form.last_row)][:-1]
        breaks, used = [], forms[0].height
        for above, form in pairwise(forms):
            used += _GAP + form.height
            if used > room:
                breaks.append(above.last_row)
                used = _GAP + form.height
        return breaks


def _fixed(points: float) -> dict[str, str]:
    return {"ht": f"{round(points, 2):g}", "customHeight": "1"}


def _printable(sheet: Worksheet) -> tuple[float, float]:
    """The width within its margins, and the height that is sure to fit, in points. An unknown paper is taken as A5."""
    setup, margins = sheet.section("pageSetup"), [*sheet.find("pageMargins"), MAIN("pageMargins")][0]
    if "paperSize" not in setup.attrib:
        setup.set("paperSize", str(A4))
    paper = _PAPER_INCHES.get(int(setup.get("paperSize") or A4), _PAPER_INCHES[11])
    width, height = reversed(paper) if setup.get("orientation") == "landscape" else paper
    left, right, top, bottom = (float(margins.get(side, 0.75)) for side in ("left", "right", "top", "bottom"))
    return (width - left - right) * _POINTS_AN_INCH, (height - top - bottom) * _POINTS_AN_INCH * _SAFETY
