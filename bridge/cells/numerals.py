"""Numbers as people type them: 1,234.50, ¥20, (300), 1.234,50, 7.5%."""

import re
import unicodedata
from decimal import Decimal

DECIMAL_POINT = "a decimal point"
DECIMAL_COMMA = "a decimal comma"

_CURRENCY = r"(?:US|HK|NT|R|A|C)?\$|[¥€£₹₩₽]|RMB|CNY|USD|EUR|GBP|HKD|JPY|CHF"
_NUMERAL = re.compile(
    rf"""(?P<before>[-+(\ ]*) (?P<currency>{_CURRENCY})? (?P<between>[-+(\ ]*)
    (?P<digits>[.,]?[0-9](?:[0-9.,'\ ]*[0-9])?\.?) (?P<exponent>[eE][-+][0-9]{{1,3}}|(?<=\.[0-9])[eE][0-9]{{1,2}})?
    (?P<after>[-)\ ]*) (?P<unit>%|[万亿]元?|千元|元|{_CURRENCY})? (?P<end>[)\ ]*) (?P<side>[CD][Rr])?""",
    re.VERBOSE,
)
_ACCOUNTING_ZERO = re.compile(r"^([$¥€£]) *-$")  # How the Accounting format shows, and saves, a zero.
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_POWERS = {"%": -2, "千": 3, "万": 4, "亿": 8}
_LOOK_ALIKES = str.maketrans("−–’", "--'")


def _digits(group: str, point: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(0|[1-9]\d*|{thousands}{lakhs})?(?:[{point}](\d*))?")


_CONVENTIONS = {DECIMAL_POINT: _digits(group=",", point="."), DECIMAL_COMMA: _digits(group=".", point=",")}


def read_numeral(text: str) -> dict[str, Decimal]:
    """The number under each convention that can read it: 1,5 has one reading, 1,500 has two, and 007 has none."""
    found = _NUMERAL.fullmatch(_ACCOUNTING_ZERO.sub(r"\g<1>0", text).translate(_LOOK_ALIKES))
    if not found:
        return {}
    sign = _SIGNS.get("".join(found.group("before", "between", "after", "end")).replace(" ", ""))
    if sign is None:
        return {}
    power = int((found["exponent"] or "e0")[1:]) + _POWERS.get((found["unit"] or "")[:1], 0)
    return {
        convention: Decimal(f"{sign}{re.sub(r'[^0-9]', '', parts[1] or '0')}.{parts[2] or ''}e{power}")
        for convention, pattern in _CONVENTIONS.items()
        if (parts := pattern.fullmatch(found["digits"]))
    }


def unit_of(text: str) -> str:
    """What stands beside a numeral's digits: a currency, 万元, % or nothing."""
    found = _NUMERAL.fullmatch(unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES))
    return (found["currency"] or "") + (found["unit"] or "") if found else ""


def side_of(text: str) -> str:
    """CR or DR, if the numeral ends in one."""
    return side if (side := text[-2:].upper()) in ("CR", "DR") else ""
