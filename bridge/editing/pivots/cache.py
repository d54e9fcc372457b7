"""A pivot cache: the copy of the source's records from which pivot tables are worked out."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from html import escape

from bridge.cells.values import ERROR_CODES, Fault
from bridge.editing.pivots.errors import NotRefreshable
from bridge.editing.pivots.items import Item, in_order, key_of, moment_of
from bridge.editing.pivots.wording import Wording
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls, unescape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN

PERIODS = ("years", "quarters", "months", "days")

_LEAP_YEAR = 2000  # Days are grouped as if every year had a 29 February.
_LONG_TEXT = 255
_BEFORE, _AFTER = "<", ">"  # The first and the last group of dates, for those outside their range and for blanks.


@dataclass(frozen=True)
class Field:
    name: str
    cells: Sequence[Item]
    """Those of its column in the source."""
    items: Sequence[Item] = ()
    """Its different values, or the labels of its groups of dates. Only a field that is listed has them."""
    keys: Sequence[Hashable] = ()
    """By which an item is known again after a refresh."""
    old_keys: Sequence[Hashable] = ()
    item_of_record: Sequence[int] = ()
    period: str = ""

    def order(self) -> list[int]:
        return list(range(len(self.items))) if self.period else in_order(self.items)


def fill_cache(
    definition: Element, columns: Sequence[Sequence[Item]], listed: Collection[int], wording: Wording
) -> tuple[list[Field], bytes]:
    """Changes the definition to suit the source's columns, and gives its fields and the part with the records.

    `listed` are the fields whose items some pivot table lists."""
    elements = xml.find_all(definition, "cacheFields", "cacheField")
    if sum(each.get("databaseField") not in ("0", "false") for each in elements) != len(columns):
        raise NotRefreshable
    fields, stored = [], []
    for index, element in enumerate(elements):
        field = None
        if index < len(columns):
            is_listed = index in listed or bool(xml.find_all(element, "fieldGroup"))
            field = _listed(element, columns[index]) if is_listed else Field(name_of(element), columns[index])
            stored.append(_in_records(field))
            _describe(element, field)
        if groups := xml.find_all(element, "fieldGroup", "groupItems"):
            field = _grouped(element, groups[0], columns, wording)
        if field is None:  # It is calculated.
            raise NotRefreshable
        fields.append(field)
    definition.set("recordCount", str(count := len(columns[0])))
    records = "".join([f"<r>{''.join(record)}</r>" for record in zip(*stored, strict=True)])
    head = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<pivotCacheRecords xmlns="{MAIN.uri}"'
    return fields, f'{head} count="{count}">{records}</pivotCacheRecords>'.encode()


def fields_with_items(definition: Element) -> set[int]:
    elements = xml.find_all(definition, "cacheFields", "cacheField")
    return {index for index, each in enumerate(elements) if xml.find_all(each, "sharedItems", "*")}


def name_of(element: Element, attribute: str = "name") -> str:
    return unescape_controls(element.get(attribute, ""))


def period_number(day: date, period: str) -> int:
    """The year, or else the quarter, month or day within it, from 1."""
    if period == "days":
        return date(_LEAP_YEAR, day.month, day.day).timetuple().tm_yday
    return {"years": day.year, "quarters": (day.month + 2) // 3, "months": day.month}[period]


def _listed(element: Element, cells: Sequence[Item]) -> Field:
    indexes: dict[Hashable, int] = {}
    items, item_of_record = list[Item](), list[int]()
    for cell in cells:
        if (index := indexes.setdefault(key_of(cell), len(indexes))) == len(items):
            items.append(cell)
        item_of_record.append(index)
    if any(isinstance(item, Fault) and item.text not in ERROR_CODES.values() for item in items):
        raise NotRefreshable  # Such as a formula that has no result yet.
    old_keys = [key_of(_read(each)) for each in xml.find_all(element, "sharedItems", "*")]
    return Field(name_of(element), cells, items, list(indexes), old_keys, item_of_record)


def _in_records(field: Field) -> list[str]:
    if field.items:
        return [f'<x v="{index}"/>' for index in field.item_of_record]
    return list(map(_written, field.cells))


def _written(item: Item) -> str:
    match item:
        case str():
            text = escape(escape_controls(item)).replace("\n", "&#10;").replace("\t", "&#9;")
            return f'<s v="{text}"/>'
        case bool():
            return f'<b v="{item:d}"/>'
        case float():
            return f'<n v="{_digits(item)}"/>'
        case date():
            return f'<d v="{_iso(item)}"/>'
        case Fault(text):
            return f'<e v="{text if text in ERROR_CODES.values() else "#N/A"}"/>'
    return "<m/>"


def _read(element: Element) -> Item:
    value = element.get("v", "")
    match xml.local_name(element):
        case "s":
            return unescape_controls(value)
        case "b":
            return value in ("1", "true")
        case "n":
            return float(value)
        case "d":
            return datetime.fromisoformat(value.removesuffix("Z"))
        case "e":
            return Fault(value)
    return None


def _describe(element: Element, field: Field) -> None:
    """Excel repairs a file in which what this says of a field's types is not true of its records."""
    shared = xml.parse(f'<sharedItems xmlns="{MAIN.uri}">{"".join(map(_written, field.items))}</sharedItems>')
    numbers = [cell for cell in field.cells if isinstance(cell, float)]
    moments = [moment_of(cell) for cell in field.cells if isinstance(cell, date)]
    others = {type(cell) for cell in field.cells if isinstance(cell, str | bool | Fault)}
    has_blank = any(cell is None for cell in field.cells)
    flags = {
        "containsSemiMixedTypes": (bool(others) or has_blank, True),
        "containsNonDate": (bool(others or numbers), True),
        "containsDate": (bool(moments), False),
        "containsString": (bool(others), True),
        "containsBlank": (has_blank, False),
        "containsMixedTypes": (len(others) + bool(numbers) + bool(moments) > 1, False),
        "containsNumber": (bool(numbers) and not moments, False),
        "containsInteger": (bool(numbers) and not moments and all(map(float.is_integer, numbers)), False),
        "longText": (any(isinstance(cell, str) and len(cell) > _LONG_TEXT for cell in field.cells), False),
    }
    xml.set_attributes(shared, **{name: int(value) for name, (value, usual) in flags.items() if value != usual})
    if moments:
        xml.set_attributes(shared, minDate=_iso(min(moments)), maxDate=_iso(_end_of(moments)))
    elif numbers:
        xml.set_attributes(shared, minValue=_digits(min(numbers)), maxValue=_digits(max(numbers)))
    if field.items:
        shared.set("count", str(len(field.items)))
    xml.remove(xml.find_all(element, "sharedItems"))
    element.insert(0, shared)


def _grouped(element: Element, groups: Element, columns: Sequence[Sequence[Item]], wording: Wording) -> Field:
    [group], ranges = xml.find_all(element, "fieldGroup"), xml.find_all(element, "fieldGroup", "rangePr")
    settings = dict(ranges[0].items()) if ranges else {}
    period, base = str(settings.get("groupBy")), int(group.get("base", len(columns)))
    is_chosen = any(settings.get(name, "1") not in ("1", "true") for name in ("autoStart", "autoEnd", "groupInterval"))
    if period not in PERIODS or is_chosen or base >= len(columns):
        raise NotRefreshable
    cells = columns[base]
    moments = [moment_of(cell) for cell in cells if isinstance(cell, date)]
    if not moments or len(moments) + cells.count(None) < len(cells):
        raise NotRefreshable
    start, end, old = min(moments), _end_of(moments), [name_of(each, "v") for each in groups][1:-1]
    if period == "years":
        form = re.sub(r"\d{4}", "{}", old[0], count=1) if old else wording.year
        labels = [form.replace("{}", str(year)) for year in range(start.year, end.year + 1)]
    else:
        labels = old or list(_labels(period, wording))
    first = wording.blank if len(moments) < len(cells) else f"{_BEFORE}{start.year}/{start.month}/{start.day}"
    items = [first, *labels, f"{_AFTER}{end.year}/{end.month}/{end.day}"]
    xml.set_attributes(ranges[0], startDate=_iso(start), endDate=_iso(end))
    groups[:] = [MAIN("s", v=escape_controls(label)) for label in items]
    groups.set("count", str(len(items)))
    offset = start.year - 1 if period == "years" else 0
    indexes = [period_number(cell, period) - offset if isinstance(cell, date) else 0 for cell in cells]
    return Field(name_of(element), cells, items, [_BEFORE, *labels, _AFTER], [_BEFORE, *old, _AFTER], indexes, period)


def _labels(period: str, wording: Wording) -> Iterator[str]:
    if period == "days":
        days = (date(_LEAP_YEAR, 1, 1) + timedelta(number) for number in range(366))
        yield from (wording.day.format(month=wording.months[day.month - 1], day=day.day) for day in days)
    else:
        yield from wording.months if period == "months" else wording.quarters


def _end_of(moments: Sequence[datetime]) -> datetime:
    """The midnight after the last. Some ledgers write 9999-12-31 for never, which has none."""
    return moment_of(min(max(moments).date(), date.max - timedelta(1)) + timedelta(1))


def _iso(day: date) -> str:
    return moment_of(day).isoformat(timespec="seconds")


def _digits(number: float) -> str:
    return repr(float(number)).removesuffix(".0")
