"""A printout's paper, scale and page breaks."""

from bisect import bisect_right
from collections.abc import Iterator

from bridge.conversion.office.sheets.printout import CELLS_AT_A_TIME, Printout
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.workbook.features.printing import PAPER_SIZES, fit_to_pages, set_scale
from bridge.workbook.worksheet import Worksheet

_A4 = PAPER_SIZES["a4"]
_PAPER_POINTS = {
    1: (612, 792),
    3: (792, 1224),
    5: (612, 1008),
    8: (842, 1191),
    11: (420, 595),
    12: (709, 1001),
    13: (516, 729),
}
_A4_POINTS = (595, 842)
_USUAL_MARGINS = {"left": 0.7, "right": 0.7, "top": 0.75, "bottom": 0.75, "header": 0.3, "footer": 0.3}
_FULL_PAGE, _MEASURING_ERROR = 0.98, 1.12
_SMALLEST_SCALE, _SMALLEST_UPRIGHT_SCALE = 0.5, 0.8
_LEAST_PERCENT = 10  # As in Excel.


class PageSetup:
    """Starts from that of `source`. The page breaks are given to the printout, and all else is in `settings`."""

    def __init__(self, source: Worksheet, printout: Printout) -> None:
        self.settings = target = Worksheet.blank(source.name, "")
        self._printout, self._own_width = printout, printout.width
        for name in ("printOptions", "pageMargins", "pageSetup", "headerFooter"):
            for each in source.find(name):
                target.insert(xml.copy(each))
        self._setup, self._margins = target.section("pageSetup"), target.section("pageMargins")
        self._was_set_up = printout.is_bounded or "scale" in self._setup.attrib
        self._fits = xml.is_on(source.find("sheetPr", "pageSetUpPr"), "fitToPage")
        self._setup.attrib.pop(LINK_ID, "")
        self._setup.set("paperSize", self._setup.get("paperSize") or str(_A4))
        for side, inches in _USUAL_MARGINS.items():
            self._margins.set(side, self._margins.get(side, str(inches)))
        if self._fits:
            fit_to_pages(target, int(self._setup.get("fitToWidth", 1)), int(self._setup.get("fitToHeight", 1)))
        if (printout.rows[-1], printout.columns[-1]) != (len(printout.rows), len(printout.columns)):
            target.section("printOptions").set("headings", "0")  # They would give the copy's numbers.
        breaks = (bisect_right(printout.rows, int(each.get("id", 0))) + 1 for each in source.find("rowBreaks", "brk"))
        printout.row_breaks = sorted({at for at in breaks if 1 < at <= len(printout.rows)})

    @property
    def width(self) -> float:
        """What a page has room for, in the sheet's points."""
        return self._room[0]

    @property
    def _room(self) -> tuple[float, float]:
        paper = _PAPER_POINTS.get(int(self._setup.get("paperSize", _A4)), _A4_POINTS)
        width, height = reversed(paper) if self._setup.get("orientation") == "landscape" else paper
        left, right, top, bottom = (
            72 * float(self._margins.get(side, 0)) for side in ("left", "right", "top", "bottom")
        )
        scale = 1 if self._fits else int(self._setup.get("scale") or 100) / 100 or 1
        return (width - left - right) / scale, (height - top - bottom) / scale

    def keep_one_page_wide(self) -> bool:
        """If Excel would, or if nobody has set the sheet up for printing. Says whether it had to be scaled down."""
        needed = self._printout.width
        if self._fits or needed <= self.width:
            return False
        if self._own_width > self.width * _MEASURING_ERROR:
            if self._was_set_up:
                return False
            if self.width < needed * _SMALLEST_UPRIGHT_SCALE:
                self._setup.set("orientation", "landscape")
        if not needed * _SMALLEST_SCALE <= self.width < needed:
            return False
        fit_to_pages(self.settings, 1, 0)
        self._fits = True
        return True

    def break_into_pages(self, usual_height: float) -> None:
        """The converter lets a sheet that is scaled run off the foot of its first page. A long one needs breaks too,
        since it is drawn a few pages at a time."""
        printout, (width, height) = self._printout, self._room
        heights = {row: printout.heights.get(row, usual_height) for row in range(1, len(printout.rows) + 1)}
        wide, tall = (int(self._setup.get(name, 0)) if self._fits else 0 for name in ("fitToWidth", "fitToHeight"))
        scale, total = min(wide * width / printout.width, 1) if wide else 1, sum(heights.values())
        is_one_page_wide = printout.width * scale <= width + 1
        is_long, is_scaled = printout.size > CELLS_AT_A_TIME, self._fits or self._setup.get("scale", "100") != "100"
        if (
            is_one_page_wide
            and not printout.row_breaks
            and height * _FULL_PAGE < total * scale < height * _MEASURING_ERROR
        ):
            # A last row or two would be alone on a second page, as they probably are not in Excel.
            fit_to_pages(self.settings, 1, 1)
        elif is_long or (is_scaled and tall != 1):
            scale = min(scale, tall * height / total) if tall else scale
            if is_long and tall:  # Or each piece would be fitted to that many pages.
                set_scale(self.settings, percent := max(int(scale * _FULL_PAGE * 100), _LEAST_PERCENT))
                scale = percent / 100
            printout.row_breaks = list(self._first_rows(heights, height * _FULL_PAGE / scale))

    def _first_rows(self, heights: dict[int, float], room: float) -> Iterator[int]:
        """Of each later page. Rows that share a merged cell stay together, if they fit on one."""
        chosen, title_rows = set(self._printout.row_breaks), self._printout.title_rows
        joined = {row for each in self._printout.merges.values() for row in range(each.top + 1, each.bottom + 1)}
        repeated, first, used = sum(heights[row] for row in title_rows), 1, 0.0
        for row, height in heights.items():
            if row in chosen or (used + height > room and row > first):
                whole = (each for each in range(row, first, -1) if each not in joined)
                first = row if row in chosen else next(whole, row)
                used = sum(heights[each] for each in range(first, row)) + (repeated if first >= title_rows.stop else 0)
                yield first
            used += height

    def make_one_picture(self) -> None:
        """For a look at some cells: all on one page, with no header, and no grid lines that would pass for borders."""
        is_wide = self._printout.width > 15 * len(self._printout.rows)
        xml.set_attributes(self._setup, paperSize=_A4, orientation="landscape" if is_wide else "portrait")
        xml.set_attributes(self._margins, **dict.fromkeys(_USUAL_MARGINS, 0.2))
        xml.remove([*self.settings.find("headerFooter"), *self.settings.find("printOptions")])
        self._printout.row_breaks = []
        fit_to_pages(self.settings, 1, 1)
        self._fits = True
