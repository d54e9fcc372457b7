"""Amounts amid words, in figures or in Chinese capitals, as in 人民币伍佰元整（¥500.00）."""

import re
from decimal import Decimal

from bridge.document_editing.tables.figures import Figure
from bridge.mail_merge.value_text import in_capitals

# A date, a rate and a part of a code are none.
AMOUNT = re.compile(
    r"(?<![\dA-Za-z.,/-])(?P<figure>\d(?:[\d.,]*\d)?+)(?!\s*[%％年月日]|[A-Za-z/-])"
    r"|[零壹贰叁肆伍陆柒捌玖拾](?:[零壹贰叁肆伍陆柒捌玖拾佰仟万亿\s]*[元圆角分])+\s*[整正]?"
)


def says(amount: re.Match[str], number: Decimal, point: str) -> bool:
    if amount["figure"]:
        return (figure := Figure.read(amount[0], point)) is not None and figure.number == number

    def key(capitals: str) -> str:
        return re.sub(r"[\s零整正]", "", capitals).replace("圆", "元").replace("壹拾", "拾")

    return key(amount[0]) == key(in_capitals(number))


def has_unmatched_capitals(text: str) -> bool:
    """Whether it gives amounts both ways, and one in capitals is none of those in figures."""
    amounts = list(AMOUNT.finditer(text))
    numbers = [figure.number for each in amounts if each["figure"] and (figure := Figure.read(each[0]))]
    capitals = (each for each in amounts if not each["figure"])
    return bool(numbers) and any(not any(says(each, number, ".") for number in numbers) for each in capitals)
