"""A sheet's page setup."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.formulas.tokens import tokens_of
from bridge.ooxml import xml
from bridge.workbook.features.defined_names import PRINT_TITLES, define, definition, undefine
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.writer import WorkbookWriter

PAPER_SIZES = {"letter": 1, "tabloid": 3, "legal": 5, "a3": 8, "a4": 9, "a5": 11, "b4": 12, "b5": 13}
MOST_BREAKS = 1026
LONGEST_HEADER = 255

_CM_PER_INCH = 2.54
_FIELDS = {"page": "P", "pages": "N", "date": "D", "time": "T", "sheet": "A", "file": "F", "页码": "P", "总页数": "N"}
_NAME = f"(?i:{'|'.join(_FIELDS)})"
# {page}, or &[Page] as Excel shows it, or its code &P, unless that is part of a word such as S&P. Or else a plain &.
_FIELD = re.compile(rf"\{{({_NAME})\}}|&\[({_NAME})\]|(?<![A-Za-z])(&[PNDTAF])(?![A-Za-z])|&")
_SECTION = re.compile("&([LCR])")
_HEADER_ORDER = ("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter")


def fit_to_pages(sheet: Worksheet, wide: int, tall: int) -> None:
    """0 is as many as it takes."""
    sheet.properties("pageSetUpPr").set("fitToPage", "1")
    xml.set_attributes(sheet.section("pageSetup"), fitToWidth=wide, fitToHeight=tall)


def set_scale(sheet: Worksheet, percent: int) -> None:
    sheet.properties("pageSetUpPr").set("fitToPage", "0")
    sheet.section("pageSetup").set("scale", str(percent))


def set_margins(sheet: Worksheet, centimetres: Sequence[float]) -> None:
    """Top, right, bottom and left. The header and the footer stay within them."""
    top, right, bottom, left = (round(each / _CM_PER_INCH, 4) for each in centimetres)
    margins = sheet.section("pageMargins")
    header, footer = (
        min(float(margins.get(name, 0.3)), edge / 2) for name, edge in (("header", top), ("footer", bottom))
    )
    xml.set_attributes(margins, left=left, right=right, top=top, bottom=bottom, header=header, footer=footer)


def header_code(given: str | Sequence[str]) -> str:
    """Of a centred text, of three from left to right, or of one that starts with a code for its place, such as &L."""
    if not isinstance(given, str):
        places, texts = list("LCR"), given
    elif _SECTION.match(given):
        pieces = _SECTION.split(given)
        places, texts = pieces[1::2], pieces[2::2]
    else:
        places, texts = ["C"], [given]
    return "".join(f"&{place}{_FIELD.sub(_code_of, text)}" for place, text in zip(places, texts, strict=True) if text)


def _code_of(field: re.Match[str]) -> str:
    """A plain & would start a code, so it is doubled."""
    name = field[1] or field[2]
    return f"&{_FIELDS[name.lower()]}" if name else field[3] or "&&"


def set_header(sheet: Worksheet, kind: str, code: str) -> None:
    """`kind` is Header or Footer. It is for every page, also where even pages or the first have their own."""
    section = sheet.section("headerFooter")
    own = [
        pages
        for pages, flag in (("even", "differentOddEven"), ("first", "differentFirst"))
        if xml.is_on([section], flag)
    ]
    for pages in ("odd", *own):
        xml.remove(xml.find_all(section, pages + kind))
        if code:
            xml.insert_in_order(section, MAIN(pages + kind, code), _HEADER_ORDER)


def set_breaks(sheet: Worksheet, rows: Collection[int], columns: Collection[int]) -> None:
    """A new page starts at each of them. The old breaks go."""
    for name, lines, extent in (("rowBreaks", rows, MAX_COLUMNS), ("colBreaks", columns, MAX_ROWS)):
        xml.remove(sheet.find(name))
        if breaks := [MAIN("brk", id=line - 1, max=extent - 1, man=1) for line in sorted(set(lines)) if line > 1]:
            sheet.insert(MAIN(name, *breaks, count=len(breaks), manualBreakCount=len(breaks)))


def set_titles(writer: WorkbookWriter, sheet: str, axis: Literal["rows", "columns"], lines: Area | None) -> None:
    """The whole rows, or the whole columns, that are repeated on each page. One name holds both."""
    old = (token for token in tokens_of(definition(writer, PRINT_TITLES, sheet) or "") if token.kind == "area")
    titles = {"rows" if token.text[-1].isdigit() else "columns": token.prefix + token.text for token in old}
    titles[axis] = reference_to(sheet, lines) if lines else ""
    if formula := ",".join(filter(None, map(titles.get, ("columns", "rows")))):
        define(writer, PRINT_TITLES, sheet, formula)
    else:
        undefine(writer, PRINT_TITLES, sheet)
