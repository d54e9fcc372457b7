"""One value cut up for a blank that is in parts, with words printed between them."""

import re
from collections.abc import Sequence

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.amounts import count_places, digits_for
from bridge.document_editing.forms.values import Value, date_in
from bridge.notes import quoted

_UNTIL = r"至|到|~|～|—+|–|\sto\s|\s-\s"
BETWEEN_PARTS = re.compile(
    rf"\s*(?:[年月日时点分省市区县路/.:)-]|{_UNTIL}|[月日时分]\s*起?[\s，]*(?:{_UNTIL}|-+))\s*(?:20\d?)?\s*"
)
_YEAR_AND_MONTH = re.compile(r"(\d{4})\s*[年./-]\s*(\d{1,2})\s*月?")
_WITH_CENTS = re.compile(r"[$€£¥￥]{1,2}(-?[\d,]+)(?:\.(\d+))?")
_ORDERS = {"年月日": r"(?i)y+\W+m+\W+d", "日月年": r"(?i)\bd(?:d|ay)?\W+m", "月日年": r"(?i)\bm(?:m|onth)?\W+d"}


def parts_of(value: Value, words: Sequence[str], label: str) -> list[str]:
    """`words` are those before the first part, and then those after each."""
    count = len(words) - 1
    if not value.text:
        return [""] * count
    if len(value.items) == count and not any(date_in(item.text) for item in value.items):
        return [item.text for item in value.items]
    if [each.strip() for each in words[1:-1]] == ["."] and (
        amount := _WITH_CENTS.fullmatch(words[0][-1:] + value.text)
    ):
        return [amount[1], (amount[2] or "").ljust(2, "0")]
    if count_places(words[1:]):
        return digits_for(value, words[1:])
    if parts := _of_dates(value, words, label) or _as_printed(value.text, words):
        return parts
    shape = "".join(f"__{each.strip()[:3]}" for each in words[1:])
    raise errors.NeedsParts(label=value.name, parts=count, shape=quoted(shape), value=quoted(value.text))


def _as_printed(text: str, words: Sequence[str]) -> list[str] | None:
    """The value has the same words between its parts. A date that begins with its year is not in the form's order."""
    between = [re.escape(each.strip()) for each in words[1:-1]]
    last = re.escape(words[-1].strip()[:1])
    if words[0].endswith("("):  # A telephone number, however it is punctuated.
        digits = re.fullmatch(r"\(?(\d{3})\W*(\d{3})\W*(\d{4})", text) if len(words) == 4 else None
        digits = digits or re.fullmatch(r"\(?(\d+)\W+(.+)", text)
        return list(digits.groups()) if digits and len(digits.groups()) == len(words) - 1 else None
    if date_in(text) and re.match(r"\d{4}", text):
        return None
    found = re.fullmatch("".join(f"(.+?){each}" for each in between) + f"(.+?)(?:{last})?", text)
    return [part.strip() for part in found.groups()] if found else None


def _of_dates(value: Value, words: Sequence[str], label: str) -> list[str] | None:
    """A date, or the two of a period."""
    texts = [text.strip() for item in value.items for text in re.split(_UNTIL, item.text)]
    dates, parts = iter(map(_numbers_in, texts)), list[str]()
    numbers: dict[str, int] | None = None
    used = ""
    units = _units(words, label, value)
    for unit, before in zip(units, words, strict=False):
        if not used or unit in used:
            numbers, used = next(dates, None), ""
        if not numbers or unit not in tuple("年月日时分"):
            return None
        used += unit
        part = str(numbers.get(unit, ""))
        if unit == "时" and numbers.get("分") and "分" not in units:
            part += f":{numbers['分']:02}"
        if printed := re.search(r"(?<!\d)(\d{2,4})\s*年?\s*$", before):
            if not str(numbers["年"]).startswith(printed[1]):
                return None
            part = part.removeprefix(printed[1]) if unit == "年" else part
        parts.append(part.zfill(2) if part and (unit == "分" or words[1].strip() in tuple("/.-")) else part)
    return parts if parts and next(dates, None) is None else None


def _units(words: Sequence[str], label: str, value: Value) -> list[str]:
    units = [each.strip()[:1].replace("点", "时") for each in words[1:]]
    if len(units) != 3 or units[0] not in tuple("/.-"):
        return units
    told = " ".join([label, *words])
    unless_told = "年月日" if value.language == "zh" else ""
    return list(next((order for order, hint in _ORDERS.items() if re.search(hint, told)), unless_told))


def _numbers_in(text: str) -> dict[str, int]:
    if day := date_in(text):
        clock = {"时": getattr(day, "hour", None), "分": getattr(day, "minute", None)}
        return {"年": day.year, "月": day.month, "日": day.day} | {
            unit: n for unit, n in clock.items() if n is not None
        }
    found = _YEAR_AND_MONTH.fullmatch(text)
    return {"年": int(found[1]), "月": int(found[2])} if found else {}
