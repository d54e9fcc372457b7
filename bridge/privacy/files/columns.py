"""Whether a column is sent. Its text is masked unless there is a reason to think it impersonal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bridge.cells.recognition import kind_of
from bridge.cells.values import as_text
from bridge.privacy.files.forms import is_a_label
from bridge.privacy.files.headings import Headings, is_category, is_of_things, is_pay, names_a_kind_of_pay
from bridge.privacy.files.sheet_cells import SheetCells
from bridge.privacy.text.known_values import is_value
from bridge.privacy.text.names import credits_someone, looks_like_a_name, may_hold_a_name
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind, Reason
from bridge.tables.columns.column import Column

# On a payroll, every other number is a part of someone's pay.
_NO_PAY = re.compile(
    r"(?i)序号|编号|[天时次人件]数|小时|工时|出勤|[工年]龄|年[份度]|月份|数量|报销|销售|业绩|[得评]分|排名"
    r"|\b(?:no|id|days?|hours?|count|qty|quantity|year|month|week|age|claims?|expenses?|sales|score|rank)\b(?! pay)"
)
_BARE_AMOUNT = re.compile(r"(?i)金额|amount")
_ILLNESS = re.compile(r"(?i)[病症癌孕]|流产|\b(?:sick|ill|illness|injury)\b")
_LEAST_AGE = 16
_LONGEST_CATEGORY = 60
_DIGITS_OF_A_CODE = re.compile(r"\d{5}")


@dataclass(frozen=True)
class Decision:
    kind: Kind | None
    """Of the tokens that stand for its cells, or None if they are sent."""
    reason: Reason
    is_sent_by_default: bool = False
    """Of a column that the user has made a choice for."""


_SENSITIVE = Decision("VALUE", "sensitive")


def decide_all(
    columns: Sequence[Column], cells: SheetCells, headings: Headings, *, has_header: bool, is_about_pay: bool
) -> dict[int, Decision]:
    """A decision for each column, by its place. `is_about_pay` comes from the titles and the file's name."""

    names = {column.index: column.name if has_header or _is_private_anyway(column, cells) else "" for column in columns}
    decisions = {column.index: _decide(column, names[column.index], cells) for column in columns}
    lists_people = any(each.kind in ("NAME", "ID") for each in decisions.values())
    if lists_people and (is_about_pay or _head_a_payroll(list(names.values()))):
        numbers = {column.index: names[column.index] for column in columns if column.kind == "number"}
        decisions |= dict.fromkeys(_parts_of_pay(numbers, decisions), _SENSITIVE)
    if lists_people and not has_header:
        decisions |= {column.index: _SENSITIVE for column in columns if _may_be_birth_dates(column, cells)}
    decisions |= _under_other_headers(cells, decisions, headings, is_about_pay=is_about_pay)
    for column in columns:
        is_sent = not decisions[column.index].kind
        if headings.mark_in(column.name):
            decisions[column.index] = Decision("VALUE", "marked", is_sent)
        elif headings.is_sent(column.name):
            decisions[column.index] = Decision(None, "chosen", is_sent)
    return decisions


def may_be_a_category(cell: str, heading: str) -> bool:
    """Many a product or city looks like a name. But under 项目 or Status, people write such things as 待刘芳审批."""
    if len(cell) > _LONGEST_CATEGORY or credits_someone(cell):
        return False
    return is_of_things(heading) or not (may_hold_a_name(cell) or _ILLNESS.search(cell))


def _decide(column: Column, heading: str, cells: SheetCells) -> Decision:
    kind = Headings().kind_of(heading)
    if kind == "VALUE":
        return _SENSITIVE
    if column.kind != "text":  # A number under 客户 or Employee is a count.
        return Decision(None, "figures") if kind in (None, "NAME") else Decision(kind, "personal")
    held = cells.in_records[column.index] or cells.elsewhere[column.index]
    values = list(filter(is_value, map(as_text, held)))
    if kind or (not is_of_things(heading) and 2 * sum(map(looks_like_a_name, values)) > len(values)):
        return Decision(kind or "NAME", "personal")
    if is_category(heading):
        return Decision(None, "category")
    return Decision(None, "ordinary") if all(map(_is_impersonal, values)) else Decision("TEXT", "unknown")


def _is_private_anyway(column: Column, cells: SheetCells) -> bool:
    """A header may be doubted wrongly, so a private heading still counts, unless it tops a form's other labels."""
    held = list(map(as_text, cells.first_of(column.index)))
    are_labels = column.kind == "text" and 2 * sum(is_a_label(text, Headings()) for text in held) >= len(held)
    return bool(Headings().kind_of(column.name)) and not are_labels


def _head_a_payroll(headings: Sequence[str]) -> bool:
    """One column of pay may stand in any list of staff."""
    return sum(map(is_pay, headings)) > 1 or any(map(names_a_kind_of_pay, headings))


def _parts_of_pay(numbers: dict[int, str], found: dict[int, Decision]) -> list[int]:
    has_pay = any(found[at].kind == "VALUE" for at in numbers)
    return [
        at
        for at, heading in numbers.items()
        if not (found[at].kind or _NO_PAY.search(heading) or (has_pay and _BARE_AMOUNT.fullmatch(heading)))
    ]


def _may_be_birth_dates(column: Column, cells: SheetCells) -> bool:
    days = [day for day in map(column.convert, cells.first_of(column.index)) if isinstance(day, date)]
    return bool(days) and all(day.year <= date.today().year - _LEAST_AGE for day in days)


def _under_other_headers(
    cells: SheetCells, first: dict[int, Decision], headings: Headings, *, is_about_pay: bool
) -> dict[int, Decision]:
    """A range or a query can run through several tables, so a column that is private in one is so in all."""
    found = {}
    for line in cells.other_headers:
        labels = {at: as_text(cell) for at, cell in line.filled.items()}
        kinds = {at: headings.kind_of(label) for at, label in labels.items()}
        is_payroll = is_about_pay and "NAME" in kinds.values()
        for at, kind in kinds.items():
            if kind == "VALUE" or (is_payroll and not (kind or is_category(labels[at]) or _NO_PAY.search(labels[at]))):
                found[at] = _SENSITIVE
            elif kind and at in first and not first[at].kind:
                found[at] = Decision(kind, "personal")
    return found


def _is_impersonal(text: str) -> bool:
    return kind_of(text) != "text" or (is_ordinary(text) and not _DIGITS_OF_A_CODE.search(text))
