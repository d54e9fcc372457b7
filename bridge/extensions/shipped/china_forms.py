"""For Chinese paperwork: amounts in capitals (大写金额), and checks of resident id numbers (GB 11643)."""

import re
import unicodedata
from collections import Counter
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from bridge import Result, Text, read_rows, tool

_DIGITS = "零壹贰叁肆伍陆柒捌玖"
_UNITS = ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾"))
_AMOUNT = re.compile(r"(-?)(?:¥|RMB|CNY)?(-?)(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?元?", re.IGNORECASE)
# The first two digits: the provinces, and 81 to 83 for residents of Hong Kong, Macao and Taiwan.
_REGIONS = re.compile("1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3]")


@tool(Text("Amounts in Chinese capitals", "金额转大写"))
def amounts_in_capitals(amounts: Annotated[list[str], "In yuan, such as 1680.32"]) -> dict[str, str]:
    """Write amounts of money in Chinese capitals (大写), as cheques, invoices and contracts need them."""
    return {amount: _in_capitals(amount) for amount in amounts}


@tool(Text("Check id numbers", "校验身份证号"))
def check_id_numbers(
    numbers: list[str] | None = None,
    table: Annotated[Path | None, "Instead of numbers, a workbook or CSV file"] = None,
    column: Annotated[str, "Its column of id numbers"] = "",
    sheet: str | None = None,
) -> Result:
    """Check Chinese resident id numbers (身份证号): length, region, birth date, check digit and repeats."""
    written = _column_of(table, column, sheet) if table else numbers or []
    if not written:
        raise ValueError("Give numbers, or a table and its column.")
    plain = [_plain(number).upper() for number in written]
    counts = Counter(plain)
    faults = [_fault_in(number) or ("it is there more than once" if counts[number] > 1 else "") for number in plain]
    wrong = [{"record": at + 1, "number": written[at], "fault": fault} for at, fault in enumerate(faults) if fault]
    en, zh = (
        f"Checked {len(plain):,} id numbers: {len(wrong):,} faulty",
        f"已校验 {len(plain):,} 个身份证号：{len(wrong):,} 个有误",
    )
    return Result(Text(en, zh), {"checked": len(plain), "faulty": len(wrong), "faults": wrong})


def _plain(text: str) -> str:
    """Without spaces, invisible marks, full-width forms, or the apostrophe that keeps a cell as text."""
    return "".join(filter(str.isprintable, "".join(unicodedata.normalize("NFKC", text).split()))).lstrip("'")


def _in_capitals(amount: str) -> str:
    if not (found := _AMOUNT.fullmatch(_plain(amount))):
        raise ValueError(f"“{amount}” is no amount such as 1680.32.")
    value = Decimal(found[3].replace(",", "") + (found[4] or ""))
    if value >= 10**16 or value != value.quantize(Decimal("0.01")):
        raise ValueError(f"{amount} has over 16 digits, or is finer than a fen. Round it first, in the query.")
    yuan, cents = divmod(int(value * 100), 100)
    jiao, fen = divmod(cents, 10)
    sign = "负" if value and (found[1] or found[2]) else ""
    if not cents:
        return f"{sign}{_whole(yuan)}元整"
    words = f"{_whole(yuan)}元" if yuan else ""
    if yuan and (jiao == 0 or yuan % 10 == 0):
        words += "零"
    if jiao:
        words += f"{_DIGITS[jiao]}角"
    if fen:
        words += f"{_DIGITS[fen]}分"
    return sign + words


def _whole(number: int) -> str:
    for size, unit in _UNITS:
        if number >= size:
            high, low = divmod(number, size)
            if not low:
                return _whole(high) + unit
            gap = "零" if low < size // 10 else ""
            return _whole(high) + unit + gap + _whole(low)
    return _DIGITS[number]


def _column_of(table: Path, column: str, sheet: str | None) -> list[str]:
    rows = read_rows(table, sheet)
    headings = {_plain(heading).casefold(): heading for row in rows[:1] for heading in row}
    if (heading := headings.get(_plain(column).casefold())) is None:
        raise ValueError(f"{table} has no column “{column}”. Its columns are {', '.join(headings.values())}.")
    return ["" if row[heading] is None else str(row[heading]) for row in rows]


def _fault_in(number: str) -> str:
    if not number:
        return "it is empty"
    if re.fullmatch(r"\d{15}", number):
        return "it is an old number of 15 digits"
    if re.fullmatch(r"[\d.]+E\+?\d+", number):
        return "a spreadsheet stored it as a number, and lost its last digits"
    if not re.fullmatch(r"[0-9]{17}[0-9X]", number):
        return "it is not 17 digits followed by a digit or X"
    if not _REGIONS.match(number):
        return "no region has its first two digits"
    if not _is_birth_date(number[6:14]):
        return "its birth date is impossible"
    if sum((10 if char == "X" else int(char)) << (17 - at) for at, char in enumerate(number)) % 11 != 1:
        if number.endswith("000"):
            return "its check digit is wrong, perhaps because a spreadsheet stored it as a number"
        return "its check digit is wrong"
    return ""


def _is_birth_date(digits: str) -> bool:
    try:
        return date(1900, 1, 1) <= date.fromisoformat(digits) <= date.today()
    except ValueError:
        return False
