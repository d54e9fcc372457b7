"""Routine notes on how a column was typed and converted."""

from collections.abc import Iterator

from bridge.cells.dates import DAY_FIRST, MONTH_FIRST, YEAR_FIRST, read_serial
from bridge.cells.notes import percent_note
from bridge.cells.numerals import DECIMAL_COMMA, DECIMAL_POINT
from bridge.cells.recognition import recognise
from bridge.cells.values import EXACT_DIGITS, Kind, as_text, family
from bridge.notes import Note, Phrase, cell_text, joined, listed, note, phrase, quoted
from bridge.tables.columns.inference import TypeDecision
from bridge.tables.columns.tally import EXAMPLES, NAMES_A_DATE, Tally

_IN_CHINESE = {
    DECIMAL_POINT: "句点为小数点",
    DECIMAL_COMMA: "逗号为小数点",
    YEAR_FIRST: "年在前",
    MONTH_FIRST: "月在前",
    DAY_FIRST: "日在前",
    "number": "数字",
    "boolean": "逻辑值",
    "date": "日期",
    "datetime": "日期和时间",
    "time": "时间",
    "duration": "时长",
}


def term(english: str) -> Phrase:
    """A kind of cell, or a convention."""
    return phrase(english, _IN_CHINESE[english])


def readings_of(text: str, heading: str) -> Phrase:
    meaning = recognise(text)
    readings = dict.fromkeys(map(as_text, meaning.readings.values() if meaning else ()))
    return joined((cell_text(reading, heading) for reading in readings), " or ", " 或 ")


def notes_on(decision: TypeDecision, *, is_workbook: bool) -> list[Note]:
    """Each is worded to follow the column's name."""
    return [*_units(decision), *_conversions(decision, is_workbook), *_odd_cells(decision)]


def _units(decision: TypeDecision) -> Iterator[Note]:
    column = decision.column
    if column.unit and column.rescales:
        yield note("unit", "its numbers were converted to {unit}.", "数字已换算为{unit}。", unit=column.unit.name)
    elif column.unit and column.unit.power and column.unit.name not in column.name:
        yield note("unit", "its numbers are in {unit}.", "数字的单位是{unit}。", unit=column.unit.name)
    if decision.tally.percent is not None:
        yield percent_note(decision.tally.percent, column.name)


def _conversions(decision: TypeDecision, is_workbook: bool) -> Iterator[Note]:
    column, tally, group = decision.column, decision.tally, family(decision.column.kind)
    if (unclear := tally.ambiguous.get(group)) and column.convention:
        text, convention = quoted(unclear.text, column.name), term(column.convention)
        if decision.is_guessed:
            en = "{text} is ambiguous ({readings}), and was read with {convention}."
            zh = "{text}有歧义（{readings}），已按{convention}读取。"
            yield note(
                "convention", en, zh, text=text, readings=readings_of(unclear.text, column.name), convention=convention
            )
        elif decision.possible != {DECIMAL_POINT}:
            en, zh = "{text} was read with {convention}.", "{text}按{convention}读取。"
            yield note("convention", en, zh, text=text, convention=convention)
    if column.holds_codes and tally.kinds["number"]:
        yield note("codes", "codes or ids, kept as text.", "是编号或代码，按文本处理。")
    # In a text file every number is text, and saying so would be noise.
    example = tally.respelled.get(group, tally.plain_number if is_workbook else None)
    if example and not isinstance(value := column.convert(example), str):
        en, zh = "text was converted, such as {text} to {value}.", "文本已转换，例如{text}读作 {value}。"
        yield note("converted", en, zh, text=quoted(example, column.name), value=cell_text(as_text(value), column.name))
    if column.days:
        en = "serials, and days with no year, were read as dates near the others."
        yield note("completed_dates", en, "序列号和缺少年份的日期已参照其他日期补全。")


def _odd_cells(decision: TypeDecision) -> Iterator[Note]:
    column, tally, group = decision.column, decision.tally, family(decision.column.kind)
    if errors := tally.kinds["error"]:
        en, zh = "{cells:cell} with no usable value ({examples}).", "{cells:,} 个单元格没有可用的值（{examples}）。"
        yield note("errors", en, zh, cells=errors, examples=_examples(tally, ["error"]))
    if tally.overlong:
        en = "a workbook keeps {digits} digits of a number, so the last digits of longer ones may be lost."
        yield note(
            "overlong", en, "工作簿中的数字只保留 {digits} 位，更长的数字末几位可能已丢失。", digits=EXACT_DIGITS
        )
    if group == "text":
        if tally.kinds["number"] and not column.holds_codes:
            en, zh = "typed as text, though it has {cells:number}.", "按文本处理，但其中有 {cells:,} 个数字。"
            yield note("mostly_text", en, zh, cells=tally.kinds["number"])
        if (dates := tally.kinds["date"] + tally.kinds["datetime"]) and "date" not in tally.ambiguous:
            en, zh = "typed as text, though it has {cells:date}.", "按文本处理，但其中有 {cells:,} 个日期。"
            yield note("mostly_text", en, zh, cells=dates)
        return
    numbers = tally.examples.get("number", [])
    if group == "number" and NAMES_A_DATE.search(column.name) and all(days := list(map(read_serial, numbers))):
        en = "these may be dates that lost their format, in which case {serial} is {day}."
        serial, day = cell_text(numbers[0], column.name), cell_text(str(days[0])[:10], column.name)
        yield note("serials", en, "可能是丢了格式的日期，若是，{serial} 即 {day}。", serial=serial, day=day)
    if group in tally.conventions and not decision.possible:
        spellings = listed(quoted(text, column.name) for text in tally.conventions[group].values())
        yield note("spellings", "it mixes spellings ({texts}).", "写法不统一（{texts}）。", texts=spellings)
    strays = [kind for kind, times in tally.kinds.items() if times and family(kind) not in (group, "error")]
    if strays and not column.days:
        en = "not a {kind} in {cells:cell} ({examples}), kept as found."
        zh = "{cells:,} 个单元格不是{kind}（{examples}），已保留原样。"
        cells = sum(tally.kinds[kind] for kind in strays)
        yield note("strays", en, zh, kind=term(group), cells=cells, examples=_examples(tally, strays))


def _examples(tally: Tally, kinds: list[Kind]) -> Phrase:
    texts = sorted(text for kind in kinds for text in tally.examples[kind])[:EXAMPLES]
    return listed(quoted(text, tally.name) for text in texts)
