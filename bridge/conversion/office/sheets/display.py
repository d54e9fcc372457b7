"""The text that Excel shows in each cell. The converter's own number formats get many figures wrong."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeGuard

from bridge.calculation.causes import GaveUp
from bridge.calculation.engine import Engine
from bridge.calculation.messages import FormatRequest
from bridge.calculation.region_settings import AMERICAN, CHINESE
from bridge.cells.display import plain
from bridge.cells.number_formats import BUILT_IN, is_date, sections, symbols
from bridge.cells.region import Region
from bridge.cells.values import EXACT_DIGITS, NOT_CALCULATED, Cell, Fault
from bridge.conversion.office.sheets.printout import PrintedCell, Printout
from bridge.ooxml.escapes import storable
from bridge.tables.appearance.colours import colour_in_format
from bridge.workbook.styles import GENERAL, TEXT, Format, Styles
from bridge.workbook.worksheet import Worksheet

UNCALCULATED = "?"

_GENERAL_DIGITS = 10
_DAYS_TO_1904 = 1462
_PRINTED_ERRORS = {"blank": "", "dash": "--", "NA": "#N/A"}


class Display:
    """Of one workbook, whose language decides the formats that follow the PC's region."""

    def __init__(self, styles: Styles, engine: Engine, *, is_chinese: bool, is_1904: bool) -> None:
        self._styles, self._engine, self._is_chinese, self._is_1904 = styles, engine, is_chinese, is_1904
        self._regional = _regional_formats(is_chinese=is_chinese)
        self.unformatted = Region()
        """The cells whose format was not understood, and which show their plain number."""

    def spell_out(self, printout: Printout, sheet: Worksheet) -> None:
        """Give each cell its text, and the colour and alignment that its value would have had."""
        filled = {place: cell for place, cell in printout.cells.items() if cell.value != ""}
        codes = {style: self._code_of(style) for style in {cell.style for cell in filled.values()}}
        formatted = self._formatted([(cell.value, codes[cell.style]) for cell in filled.values()])
        hides_zeros = any(view.get("showZeros") in ("0", "false") for view in sheet.find("sheetViews", "sheetView"))
        errors_as = _PRINTED_ERRORS.get(sheet.section("pageSetup").get("errors", ""))
        for (place, cell), text in zip(filled.items(), formatted, strict=True):
            code = codes[cell.style]
            if text is None and _needs_the_engine(cell.value, code):
                self.unformatted.add(printout.sheet, (at := printout.origin_of(place))[1], at[1], 1 << at[0])
            cell.text = storable(_unformatted(cell.value) if text is None else _with_kept_padding(text))
            if is_a_number(cell.value) and cell.value == 0 and hides_zeros and len(sections(code)) < 3:
                cell.text = ""
            if isinstance(cell.value, Fault) and errors_as is not None:
                cell.text = errors_as
            cell.runs = cell.runs if text is None else None
            self._restyle(cell, code)

    def _code_of(self, style: int) -> str:
        number, code = self._styles.number_format_id(style), self._styles.number_format(style)
        if code == BUILT_IN.get(number, "0") and number != 1:  # The file has no code of its own for it.
            return self._regional.get(number, code if number in BUILT_IN else GENERAL)
        return re.sub("(?i)g/通用格式", GENERAL, code) or GENERAL

    def _formatted(self, cells: Sequence[tuple[Cell, str]]) -> list[str | None]:
        asked = [self._for_the_engine(value, code) if _needs_the_engine(value, code) else None for value, code in cells]
        distinct, texts = [each for each in dict.fromkeys(asked) if each], {}
        if distinct:
            with suppress(GaveUp):
                shown = self._engine.format(FormatRequest(distinct, CHINESE if self._is_chinese else AMERICAN))
                texts = dict(zip(distinct, shown, strict=True))
        return [texts.get(each) if each else None for each in asked]

    def _for_the_engine(self, value: Cell, code: str) -> tuple[float | str, str]:
        code = code.replace("[红色]", "[Red]").replace("[蓝色]", "[Blue]").replace("[绿色]", "[Green]")
        if not isinstance(value, int | float):
            return str(value), code
        is_a_day = is_date(code) and "[" not in symbols(code)
        return float(value) + (_DAYS_TO_1904 if self._is_1904 and is_a_day else 0), code

    def _restyle(self, cell: PrintedCell, code: str) -> None:
        change = Format(number_format=GENERAL)
        if self._styles.text_layout(cell.style).align in ("", "general") and not isinstance(cell.value, str):
            change = replace(change, align="left" if code == TEXT else "right" if is_a_number(cell.value) else "center")
        if "[" in code and (colour := colour_in_format(code, cell.value)):
            change = replace(change, colour=f"FF{colour}")
        if not isinstance(cell.value, str):
            change = replace(change, wrap=False)  # Excel never breaks a number.
        cell.style = self._styles.changed(cell.style, change)


def general(number: float, most_decimals: int = _GENERAL_DIGITS) -> str:
    """As the General format shows it, but a long whole number keeps its digits, and an amount its cents."""
    if number and not 1e-9 <= abs(number) < 10**EXACT_DIGITS:
        return re.sub(r"\.?0*E", "E", f"{number:.5E}")
    exact = Decimal(plain(number))
    decimals = min(max(_GENERAL_DIGITS - len(str(abs(int(exact)))), 2), most_decimals)
    return f"{exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP).normalize() + 0:f}"


def is_a_number(value: Cell) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _needs_the_engine(value: Cell, code: str) -> bool:
    if code.lower() in (GENERAL.lower(), TEXT):
        return False
    if isinstance(value, str):
        last = sections(code)[-1]
        return [token.text for token in last] != [TEXT] and (len(sections(code)) > 3 or (TEXT, False) in last)
    return is_a_number(value)


def _unformatted(value: Cell) -> str:
    match value:
        case Fault():
            return UNCALCULATED if value == NOT_CALCULATED else value.text
        case bool():
            return str(value).upper()
        case int() | float():
            return general(value)
    return str(value)


def _with_kept_padding(text: str) -> str:
    """A format pads a number on the right, so that it lines up with one in brackets. Plain spaces would be trimmed."""
    return text.strip().ljust(len(text.lstrip()), "\N{NO-BREAK SPACE}")


def _regional_formats(*, is_chinese: bool) -> dict[int, str]:
    """Those that a file names by number alone. A currency's sign is left out, since the file does not say which."""
    day = _short_date_of_windows() or ("yyyy/m/d" if is_chinese else BUILT_IN[14])
    formats = {14: day, 22: f"{day} h:mm", 48: "##0.0E+0"}
    formats |= {34: '上午/下午h"时"mm"分"', 35: '上午/下午h"时"mm"分"ss"秒"'}
    formats |= {55: formats[34], 56: formats[35]}
    for digits, dash, usual, red, accounting in (
        ("#,##0", '"-"', (5, 37), (6, 38), (41, 42)),
        ("#,##0.00", '"-"??', (7, 39), (8, 40), (43, 44)),
    ):
        positive, negative = (f"{digits}_ ", f"-{digits}_ ") if is_chinese else (f"{digits}_)", f"({digits})")
        formats |= dict.fromkeys(usual, f"{positive};{negative}") | dict.fromkeys(red, f"{positive};[Red]{negative}")
        formats |= dict.fromkeys(accounting, f"{positive};{negative};{dash}_)")
    return formats


def _short_date_of_windows() -> str:
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Control Panel\International") as key:
            return str(winreg.QueryValueEx(key, "sShortDate")[0]).lower().replace("'", '"')
    return ""
