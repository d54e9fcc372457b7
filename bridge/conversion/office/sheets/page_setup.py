"""A printout's paper, scale, page breaks, header and footer."""

import re
from bisect import bisect_right
from datetime import datetime

from bridge.conversion.office.sheets.printout import Printout
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.features.printing import PAPER_SIZES, fit_to_pages, set_breaks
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
_MEASURING_ERROR = 1.12
_SMALLEST_SCALE, _SMALLEST_UPRIGHT_SCALE = 0.5, 0.8
_NOTHING = "\N{ZERO WIDTH SPACE}"


class PageSetup:
    """Copies the settings of `source` to `target`."""

    def __init__(self, source: Worksheet, target: Worksheet, printout: Printout) -> None:
        self._target, self._printout, self._own_width = target, printout, printout.width
        for name in ("printOptions", "pageMargins", "pageSetup", "headerFooter"):
            for each in source.find(name):
                target.insert(xml.copy(each))
        self._setup, self._margins = target.section("pageSetup"), target.section("pageMargins")
        self._was_set_up = printout.is_bounded or "scale" in self._setup.attrib or bool(source.find("colBreaks", "brk"))
        self._fits = xml.is_on(source.find("sheetPr", "pageSetUpPr"), "fitToPage")
        self._setup.attrib.pop(LINK_ID, "")
        self._setup.set("paperSize", self._setup.get("paperSize") or str(_A4))
        xml.set_attributes(self._margins, **(_USUAL_MARGINS | dict(self._margins.attrib)))
        if self._fits:
            fit_to_pages(target, int(self._setup.get("fitToWidth", 1)), int(self._setup.get("fitToHeight", 1)))
        if (printout.rows[-1], printout.columns[-1]) != (len(printout.rows), len(printout.columns)):
            target.section("printOptions").set("headings", "0")  # They would give the copy's numbers.
        rows, columns = (
            [bisect_right(lines, int(each.get("id", 0))) + 1 for each in source.find(name, "brk")]
            for name, lines in (("rowBreaks", printout.rows), ("colBreaks", printout.columns))
        )
        self._column_breaks = [at for at in columns if 1 < at <= len(printout.columns)]
        set_breaks(target, [at for at in rows if at <= len(printout.rows)], self._column_breaks)
        self._has_breaks = bool(target.find("rowBreaks") or self._column_breaks)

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
        if self._fits or self._column_breaks or needed <= self.width:
            return False
        if self._own_width > self.width * _MEASURING_ERROR:
            if self._was_set_up:
                return False
            if self.width < needed * _SMALLEST_UPRIGHT_SCALE:
                self._setup.set("orientation", "landscape")
        if not needed * _SMALLEST_SCALE <= self.width < needed:
            return False
        fit_to_pages(self._target, 1, 0)
        self._fits = True
        return True

    def keep_one_page_tall(self, usual_height: float) -> None:
        """Where a last row or two would be alone on a second page, as they probably are not in Excel."""
        printout, (width, height) = self._printout, self._room
        is_one_page_wide = self._setup.get("fitToWidth") == "1" if self._fits else printout.width <= width
        needed = sum(printout.heights.get(row, usual_height) for row in range(1, len(printout.rows) + 1))
        needed *= min(width / printout.width, 1)
        if is_one_page_wide and not self._has_breaks and height * 0.97 < needed < height * _MEASURING_ERROR:
            fit_to_pages(self._target, 1, 1)

    def make_one_picture(self) -> None:
        """For a look at some cells: all on one page, with grid lines as on the screen, and no header."""
        is_wide = self._printout.width > 15 * len(self._printout.rows)
        xml.set_attributes(self._setup, paperSize=_A4, orientation="landscape" if is_wide else "portrait")
        xml.set_attributes(self._margins, **dict.fromkeys(_USUAL_MARGINS, 0.2))
        xml.remove([*self._target.find("headerFooter"), *self._target.find("printOptions")])
        self._target.section("printOptions").set("gridLines", "1")
        set_breaks(self._target, (), ())
        fit_to_pages(self._target, 1, 1)
        self._fits = True


def spell_out_headers(section: Element, file_name: str, sheet_name: str) -> None:
    """The converter knows no date or file name, and a sheet without a header would get the last one's."""
    now = datetime.now()
    values = {"&F": file_name, "&A": sheet_name, "&D": f"{now:%Y-%m-%d}", "&T": f"{now:%H:%M}", "&Z": "", "&&": "&"}
    for each in section:
        each.text = re.sub("&[&FADTZ]", lambda code: values[code[0]].replace("&", "&&"), each.text or "")
    for name in ("oddHeader", "oddFooter"):
        text = xml.find_or_insert(section, name, ("oddHeader", "oddFooter"))
        text.text = text.text or f"&C{_NOTHING}"
