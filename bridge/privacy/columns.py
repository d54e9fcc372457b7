"""Whether a column is sent. Its text is masked unless there is a reason to think it impersonal."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bridge.privacy.headings import Headings, is_category
from bridge.privacy.known import is_value
from bridge.privacy.names import looks_like_a_name
from bridge.privacy.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind, Reason
from bridge.tables.column import Column
from bridge.tables.recognition import kind_of

_ANY_AMOUNT = re.compile(r"(?i)(?:金额|合计|总计|\d+月份?|amount|total|net|gross)\W*(?:\(.*\)|（.*）)?")
_DIGITS_OF_A_CODE = re.compile(r"\d{5}")


@dataclass(frozen=True)
class Decision:
    kind: Kind | None
    """Of the tokens that stand for its cells, or None if they are sent."""
    reason: Reason
    is_sent_by_default: bool = False
    """Of a column that the user has made a choice for."""


def decide(column: Column, texts: Collection[str], headings: Headings, *, is_payroll: bool) -> Decision:
    """`texts` are those of its records. `is_payroll` is for a table whose title alone says what its amounts are."""
    heading = column.name
    if (is_marked := headings.mark_in(heading)) or headings.is_sent(heading):
        is_sent = not decide(column, texts, Headings(), is_payroll=is_payroll).kind
        return Decision("VALUE", "marked", is_sent) if is_marked else Decision(None, "chosen", is_sent)
    kind = headings.kind_of(heading)
    if kind == "VALUE" or (is_payroll and column.kind == "number" and _ANY_AMOUNT.fullmatch(heading)):
        return Decision("VALUE", "sensitive")
    if column.kind != "text":  # A number under 客户 or Employee is a count.
        return Decision(None, "figures") if kind in (None, "NAME") else Decision(kind, "personal")
    values = list(filter(is_value, texts))
    if kind or 2 * sum(map(looks_like_a_name, values)) > len(values):
        return Decision(kind or "NAME", "personal")
    if is_category(heading):
        return Decision(None, "category")
    return Decision(None, "ordinary") if all(map(_is_impersonal, values)) else Decision("TEXT", "unknown")


def _is_impersonal(text: str) -> bool:
    return kind_of(text) != "text" or (is_ordinary(text) and not _DIGITS_OF_A_CODE.search(text))
