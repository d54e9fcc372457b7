"""What makes a table that Deskhand writes fit to print: its rules, its header, and a page that suits its width."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from bridge.cells.address import OPEN, Area
from bridge.notes import Note, note
from bridge.ooxml import xml
from bridge.workbook.changes import SheetChanges
from bridge.workbook.features.printing import PAPER_SIZES, fit_to_pages, set_titles
from bridge.workbook.features.views import freeze
from bridge.workbook.geometry import PIXELS_PER_CHARACTER
from bridge.workbook.looks import Look
from bridge.workbook.styles import Border, Format
from bridge.workbook.worksheet import MAIN, Worksheet, columns_of
from bridge.workbook.writer import WorkbookWriter

RULE = Border("thin", "FFA6AEB8")
BODY = Format(vertical_align="center").ruled(RULE)
HEADER = replace(BODY, bold=True, fill="FFE8EDF3", wrap=True)
TOTAL = replace(BODY, bold=True, fill="FFF4F6F9", top=Border("thin", "FF404850"))
TITLE = Format(bold=True, size=16, align="center", vertical_align="center", wrap=True)
PAGE_NUMBERS = "&C&P / &N"
A4 = PAPER_SIZES["a4"]
ROW_HEIGHT = 19.5

_PIXELS_PER_INCH = 96
_MARGINS = {"left": 0.5, "right": 0.5, "top": 0.75, "bottom": 0.75, "header": 0.3, "footer": 0.3}
_A4_INCHES = {"portrait": 8.27, "landscape": 11.69}
_LEAST_UPRIGHT_SCALE, _LEAST_READABLE_SCALE = 0.85, 0.55
_LOWEST_FROZEN_ROW = 6


@dataclass(frozen=True)
class Page:
    """A4, with these columns fitted to its width."""

    widths: Sequence[float]

    @classmethod
    def of(cls, sheet: Worksheet, columns: int) -> Self:
        """For its first so many."""
        return cls(widths_of(sheet, columns))

    @property
    def orientation(self) -> str:
        return "portrait" if self._scale("portrait") >= _LEAST_UPRIGHT_SCALE else "landscape"

    def set_up(self, sheet: Worksheet) -> None:
        """In place of any setup that the sheet has."""
        xml.remove(each for name in ("printOptions", "pageMargins", "headerFooter") for each in sheet.find(name))
        sheet.insert(MAIN("printOptions", horizontalCentered=1))
        sheet.insert(MAIN("pageMargins", **_MARGINS))
        sheet.insert(MAIN("headerFooter", MAIN("oddFooter", PAGE_NUMBERS)))
        self.fit(sheet)

    def fit(self, sheet: Worksheet) -> None:
        fit_to_pages(sheet, 1, 0)
        xml.set_attributes(sheet.section("pageSetup"), orientation=self.orientation, paperSize=A4)

    def notes(self) -> list[Note]:
        if (scale := self._scale(self.orientation)) >= _LEAST_READABLE_SCALE:
            return []
        en = "One page wide, it prints at about {percent}%, which is hard to read. For print, use fewer columns."
        zh = "为了排在一页宽内，打印时会缩小到约 {percent}%，字很小。如需打印，请减少列数。"
        return [note("small_print", en, zh, percent=max(round(scale * 100), 10))]

    def _scale(self, orientation: str) -> float:
        inches = _A4_INCHES[orientation] - _MARGINS["left"] - _MARGINS["right"]
        return inches * _PIXELS_PER_INCH / (max(sum(self.widths), 1) * PIXELS_PER_CHARACTER)


def widths_of(sheet: Worksheet, columns: int) -> list[float]:
    """Of its first so many. A hidden one has none."""
    hidden = [columns_of(each) for each in sheet.find("cols", "col") if xml.is_on([each], "hidden")]
    return [0 if any(column in each for each in hidden) else sheet.width_of(column) for column in range(1, columns + 1)]


def has_own_page_setup(sheet: Worksheet) -> bool:
    """Whether somebody other than Deskhand has said how it prints."""
    footers = [each.text for each in sheet.find("headerFooter", "*") if each.text]
    is_fitted = xml.is_on(sheet.find("sheetPr", "pageSetUpPr"), "fitToPage")
    return footers != [PAGE_NUMBERS] and bool(
        footers or is_fitted or any(each.attrib for each in sheet.find("pageSetup"))
    )


def space_rows(sheet: Worksheet, looks: Sequence[Look]) -> None:
    """Text would touch the rules at the usual height. A set height would keep wrapped text from growing its row."""
    if not (sheet.find("sheetFormatPr") or any(look.wraps for look in looks)):
        sheet.insert(MAIN("sheetFormatPr", defaultRowHeight=ROW_HEIGHT, customHeight=1))


def keep_header_in_view(writer: WorkbookWriter, sheet: Worksheet, row: int) -> None:
    """On the screen and on every page."""
    freeze(writer, sheet, row, 0)
    set_titles(writer, sheet.name, "rows", Area(row, 1, row, OPEN))


def finish_table(
    writer: WorkbookWriter, name: str, changes: SheetChanges, cells: Area, looks: Sequence[Look], *, has_header: bool
) -> list[Note]:
    """For a table that an edit puts on a new sheet. Only the first one there decides how the sheet prints."""
    sheet = writer.worksheet(name)
    for column, look in enumerate(looks, cells.left):
        body = Area(cells.top + has_header, column, cells.bottom, column)
        code = look.number_format if look.needs_a_format else None
        changes.formats.append(
            (body, replace(BODY, number_format=code, align=look.body_align, wrap=look.wraps or None))
        )
        if has_header:
            changes.formats.append((Area(cells.top, column, cells.top, column), replace(HEADER, align=look.align)))
        changes.widths[column] = max(changes.widths.get(column, 0), look.width)
    if sheet.find("pageSetup"):
        return []
    if has_header and cells.top <= _LOWEST_FROZEN_ROW and not sheet.find("sheetViews", "sheetView", "pane"):
        keep_header_in_view(writer, sheet, cells.top)
    page = Page([look.width for look in looks])
    page.set_up(sheet)
    return page.notes()
