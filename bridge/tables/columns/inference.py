"""From what was seen in the columns to their types and units."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from bridge.cells.dates import day_of, read_serial, swapped
from bridge.cells.numerals import DECIMAL_COMMA, DECIMAL_POINT
from bridge.cells.units import NAMES_MONEY, Unit, follows_the_title, split_heading, unit_in_title, unit_named
from bridge.cells.values import Kind, as_text, family
from bridge.tables.blocks import Line
from bridge.tables.columns.column import Column
from bridge.tables.columns.tally import NAMES_A_DATE, Tally
from bridge.tables.sheet import Choices

_NAMES_A_CODE = re.compile(
    r"(?i)(?:(?<![a-z])(?:id|no|zip|sku)|(?-i:[a-z]I[Dd])|code|version|section|clause|wbs"
    r"|(?:phone|account|card|order)[ _]?number"
    r"|号|号码|[代编条]码|邮编|身份证|版本|科目|章节|条款)\.?$"
)
_MAY_NAME_A_CODE = re.compile(r"(?i)(?:phone|mobile|\btel|account|电话|手机|联系方式|账户)\.?$")  # Or what it costs.
_LIKE_A_CODE = re.compile(r"[A-Za-z]{1,4}-?[0-9]{2,}[A-Za-z0-9-]*|[0-9]{3,}(?:-[0-9]{1,2}|-?[A-DR])")
_NAMES_A_VERSION = re.compile(r"(?i)version|版本")
_NAMES_A_MONTH = re.compile(r"(?i)(?:month|period|date|月份|月度|年月|期间|日期|账期|所属期|时间)$")
_YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")
_NAMES_A_PHONE = re.compile(r"(?i)(?:phone|mobile|\btel|\bfax|电话|手机|传真|联系方式)(?: ?(?:no|number)|号码?)?\.?$")
_PHONE = re.compile(r"\+?\d(?: ?\d){6,}")
_MOBILE = re.compile(r"1[3-9]\d{9}")
_NAMES_A_RATIO = re.compile(r"(?i)(?:ratio|scale|比例尺?|配比|比分)$")
_SECTION = re.compile(r"[1-9][0-9]?(?:\.[1-9][0-9]?|\.0)?")


@dataclass(frozen=True)
class TypeDecision:
    column: Column
    tally: Tally
    possible: frozenset[str] = frozenset()
    """The conventions, such as a decimal comma, that can read all its cells."""
    is_guessed: bool = False
    """Whether nothing says which of them is meant."""


def decide_columns(tallies: Mapping[int, Tally], choices: Choices, stated: "StatedUnits") -> list[TypeDecision]:
    undecided = [_typed(index, tally) for index, tally in tallies.items()]
    decisions = []
    for column in undecided:
        tally, group = tallies[column.index], family(column.kind)
        if group == "number":
            column = with_unit(_signed(column, tally, choices), tally, stated, choices.unit)
        elif group == "date":
            needs_days = tally.yearless or tally.kinds["number"]
            column = replace(column, days=tally.days if needs_days else None)
            column = replace(column, swaps_dates=choices.swaps_dates and may_be_swapped(tally))
        neighbours = [tallies[other.index] for other in undecided if family(other.kind) == group]
        decisions.append(_settled(column, tally, neighbours, choices))
    return decisions


def may_be_swapped(tally: Tally) -> bool:
    """A spreadsheet that expects the other order makes dates of 01/04 to 12/04, wrongly, and leaves 13/04 as text."""
    if not (tally.early_days and tally.late_days) or "date" in tally.ambiguous:
        return False
    as_read, exchanged = ({*map(read, tally.early_days), *tally.late_days} for read in (day_of, swapped))
    return as_read != exchanged and 2 * (max(as_read) - min(as_read)) >= max(exchanged) - min(exchanged)


def _typed(index: int, tally: Tally) -> Column:
    if _holds_codes(tally):
        return Column(tally.name, index, "text", holds_codes=True, code_suffix=".0" if _has_added_zeros(tally) else "")
    families: Counter[Kind] = Counter()
    for kind, times in tally.kinds.items():
        if kind not in ("text", "error"):
            families[family(kind)] += times
    words = tally.kinds["text"] - tally.placeholders
    if families["date"]:
        are_serials = NAMES_A_DATE.search(tally.name) and all(map(read_serial, tally.examples.get("number", [])))
        families["date"] += tally.yearless + (families.pop("number", 0) if are_serials else 0)
        words -= tally.yearless
    for kind, times in families.most_common(1):
        if times > families.total() - times + words:
            if kind == "date" and tally.kinds["datetime"]:
                kind = "datetime"
            if kind == "time" and tally.kinds["duration"]:
                kind = "duration"
            return Column(
                tally.name, index, kind, is_percent=kind == "number" and bool(tally.percent or tally.percent_text)
            )
    return Column(tally.name, index, "text")


def _signed(column: Column, tally: Tally, choices: Choices) -> Column:
    """Where every amount is on one side, that side is no minus."""
    other_side = {"CR": "DR", "DR": "CR"}.get(min(tally.sides)) if len(tally.sides) == 1 else None
    negative = choices.negative or dict(choices.negative_sides).get(column.index) or other_side
    return replace(column, negative=negative) if any(tally.sides) else column


def _holds_codes(tally: Tally) -> bool:
    if tally.kinds["date"] + tally.kinds["datetime"] > tally.kinds["number"]:
        return False
    if tally.odd_times or (tally.kinds["time"] and _NAMES_A_RATIO.search(tally.name)):
        return tally.odd_times + tally.kinds["time"] > tally.kinds["number"]
    numbers = tally.examples.get("number", [""])
    # Running numbers, such as ids from 1, lose nothing by being numbers.
    all_long = tally.long_integers == tally.kinds["number"] > 0
    if _NAMES_A_MONTH.search(tally.name) and all(map(_YEAR_AND_MONTH.fullmatch, numbers)):
        return True  # As numbers, 2025.1 and 2025.10 would be the same month.
    if _NAMES_A_PHONE.search(tally.name) and all(map(_PHONE.fullmatch, numbers)):
        return True
    if _NAMES_A_CODE.search(tally.name):
        has_decimals = bool(tally.decimals) and not _has_added_zeros(tally)
        return all_long or has_decimals or tally.kinds["text"] > tally.placeholders
    if _MAY_NAME_A_CODE.search(tally.name) and all_long:
        return True
    if not NAMES_MONEY.search(tally.name) and _are_shaped_like_codes(tally, numbers):
        return True
    return tally.codes > tally.decimals or _has_odd_codes(tally)


def _are_shaped_like_codes(tally: Tally, numbers: list[str]) -> bool:
    """Mobile numbers, sections such as 1.1 and 1.10, or numbers of one length with the odd 10007- among them."""
    if tally.dashed and tally.dashed == tally.decimals < tally.kinds["number"]:
        lengths = {len(number.rstrip("-")) for number in numbers}
        return len(lengths) == 1 and min(lengths) >= 4
    if tally.has_sections:
        return all(map(_SECTION.fullmatch, numbers))
    return len(numbers) > 1 and all(map(_MOBILE.fullmatch, numbers))


def _has_odd_codes(tally: Tally) -> bool:
    """Among orders such as 1005 and 1006, 1007-1 and B88 are orders too."""
    are_whole = not tally.decimals and all(map(str.isdecimal, tally.examples.get("number", [""])))
    return are_whole and all(map(_LIKE_A_CODE.fullmatch, tally.examples.get("text", [""])))


def _has_added_zeros(tally: Tally) -> bool:
    only_numbers = tally.kinds["text"] == tally.placeholders
    return only_numbers and tally.point_zeros == tally.decimals > 0 and not _NAMES_A_VERSION.search(tally.name)


def _settled(column: Column, tally: Tally, neighbours: list[Tally], choices: Choices) -> TypeDecision:
    """Choose how to read 1,500 or 01/02/2024: as the column's other cells demand, or the caller, or the table."""
    group = family(column.kind)
    if group not in tally.conventions:
        return TypeDecision(column, tally)
    own = _conventions(group, [tally])
    if group not in tally.ambiguous:
        return TypeDecision(column, tally, own)
    possible = own.intersection(choices.conventions) or own & _conventions(group, neighbours) or own
    if len(possible) == 1:
        return TypeDecision(replace(column, convention=min(possible)), tally, own)
    if possible == {DECIMAL_POINT, DECIMAL_COMMA}:
        return TypeDecision(replace(column, convention=DECIMAL_POINT), tally, own, is_guessed=True)
    # Dates have no default order. Where the cells contradict each other, those that are clear are still read.
    return (
        TypeDecision(replace(column, kind="text"), tally, own, is_guessed=True)
        if possible
        else TypeDecision(column, tally)
    )


def _conventions(group: Kind, tallies: list[Tally]) -> frozenset[str]:
    """Those that can read every cell."""
    return frozenset.intersection(*(each for tally in tallies for each in tally.conventions.get(group, ())))


@dataclass(frozen=True)
class StatedUnits:
    in_title: Unit | None = None
    under_header: Mapping[int, Unit | None] = field(default_factory=dict)

    @classmethod
    def of(cls, titles: Iterable[Line], unit_rows: Iterable[Line]) -> "StatedUnits":
        in_titles = (unit_in_title(" ".join(map(as_text, line.filled.values()))) for line in titles)
        cells = {at: as_text(cell).strip("()（）[]") for line in unit_rows for at, cell in line.filled.items()}
        # 币种：人民币 may come before 单位：万元.
        in_title = max(filter(None, in_titles), key=lambda unit: unit.power is not None, default=None)
        return cls(in_title, {at: unit_named(text) for at, text in cells.items()})

    def for_column(self, column: Column) -> Unit | None:
        if own := split_heading(column.name)[1] or unit_in_title(column.name) or self.under_header.get(column.index):
            return own
        is_titled = self.in_title and not column.is_percent and follows_the_title(column.name, self.in_title)
        return self.in_title if is_titled else None


def with_unit(column: Column, tally: Tally, stated_units: StatedUnits, wanted: Unit | None) -> Column:
    stated, written = stated_units.for_column(column), [unit for unit in tally.units if unit]
    has_bare = any(not unit or unit.power is None for unit in tally.units)
    if stated and None not in tally.units and not all(map(stated.converts_to, written)):
        stated = None  # Every cell says otherwise.
    units = [*filter(None, [stated]), *written]
    if not units:
        return column
    if len({unit.measure for unit in units} - {""}) > 1:
        return replace(column, mixes_units=True)
    measure = max(unit.measure for unit in units)
    unit = own = _own_unit(stated, tally, measure, units)
    if wanted and wanted.power is not None and wanted.converts_to(own):
        unit = wanted
    power = unit.power or 0
    stated_power = stated.power if stated else None
    bare_power = power if stated_power is None else stated_power
    powers = {each.power if each in tally.format_units else 0 for each in written if each.power is not None}
    rescales = bool((powers | ({bare_power} if has_bare else set())) - {power})
    return replace(
        column,
        unit=unit,
        unit_is_stated=stated_power is not None,
        rescales=rescales,
        bare_power=bare_power if rescales else 0,
    )


def _own_unit(stated: Unit | None, tally: Tally, measure: str, units: list[Unit]) -> Unit:
    """What is stated, or else the one that all formats show, or else the plain one."""
    if stated and stated.power is not None:
        return replace(stated, measure=measure)
    scaled = {unit for unit in units if unit.power is not None}
    if len(scaled) == 1 and scaled <= tally.format_units:
        return replace(scaled.pop(), measure=measure)
    plain = next((unit for unit in units if not unit.power), None)
    return Unit(plain.name if plain else "元" if measure in ("¥", "") else measure, measure, 0 if scaled else None)
