"""Sums of money as Chinese forms ask for them: in capitals, or with a place for each digit."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bridge.document_editing.forms import errors
from bridge.document_editing.forms.values import Value
from bridge.mail_merge.value_text import has_part_of_a_fen, in_capitals
from bridge.notes import quoted

_PLACES = "千百十亿千百十万千百十元角分"
_PLAIN_PLACES = str.maketrans("仟佰拾圆萬", "千百十元万")
_CAPITAL_DIGITS = str.maketrans("0123456789", "零壹贰叁肆伍陆柒捌玖")
_FEWEST_PLACES = 4
_FIGURES = re.compile(r"(?:人民币)?[¥￥]?\s*(-?(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?:\.\d{1,18})?)\s*元?")
_NO_MONEY = re.compile(r"数量|[天份人件]数|日期|年|号|名")


def count_places(words: Sequence[str]) -> int:
    """How many of the first words name the places of a sum, as 百 十 元 角 分 do. 0 if they name none."""
    names = "".join(word.strip()[:1] or " " for word in words[: len(_PLACES)]).translate(_PLAIN_PLACES)
    for count in range(len(names), _FEWEST_PLACES - 1, -1):
        are_alone = all(len(word.strip()) == 1 for word in words[: count - 1])
        if are_alone and _PLACES.endswith((names[:count], f"{names[:count]}角分")):
            return count
    return 0


def digits_for(value: Value, places: Sequence[str]) -> list[str]:
    """One for each place. Places in capitals are all filled, so that nobody can add to the sum."""
    if not value.text:
        return [""] * len(places)
    names = "".join(place.strip()[:1] for place in places)
    amount = _amount_in(value.text)
    smallest_units = None if amount is None else amount * (100 if names.endswith("分") else 1)
    if smallest_units is None or smallest_units < 0 or smallest_units % 1 or smallest_units >= 10 ** len(names):
        raise errors.NotAnAmount(label=value.name, places=quoted(names), value=quoted(value.text))
    digits = str(int(smallest_units))
    if "拾" in names:
        return list(digits.zfill(len(names)).translate(_CAPITAL_DIGITS))
    return [digit.strip() for digit in digits.rjust(len(names))]


def asks_for_capitals(label: str) -> bool:
    return "大写" in label and not _NO_MONEY.search(label)


def spelled_in_capitals(value: Value) -> Value:
    """Anything but a sum in figures stays as it is."""
    if value.is_list or (amount := _amount_in(value.text)) is None:
        return value
    if has_part_of_a_fen(amount):
        raise errors.NotAnAmount(label=value.name, places=quoted("元角分"), value=quoted(value.text))
    return replace(value, given=in_capitals(amount))


def _amount_in(text: str) -> Decimal | None:
    found = _FIGURES.fullmatch(text.strip())
    return Decimal(found[1].replace(",", "")) if found else None
