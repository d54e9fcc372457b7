"""What may be entered in cells: a list to pick from, or limits."""

import re
from collections.abc import Sequence
from datetime import date
from itertools import count

from bridge.cells.address import OPEN, Area
from bridge.cells.dates import from_iso, read_time
from bridge.cells.number_formats import epoch
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, as_text
from bridge.editing.context import EditContext
from bridge.editing.errors import check_texts_fit
from bridge.editing.looks.errors import BadLimit, LimitsCrossed, NotALine
from bridge.editing.looks.formulas import rule_formula
from bridge.editing.looks.places import Place, last_row
from bridge.formulas.syntax import text_token
from bridge.formulas.tokens import absolute, spelled, tokens_of
from bridge.notes import note
from bridge.ooxml.xml import Element
from bridge.workbook.changes import LiteralText
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.rows import as_stored
from bridge.workbook.sheets.tabs import hide_sheet
from bridge.workbook.worksheet import MAIN

Item = str | int | float

_LISTS_SHEET = "Deskhand lists"
_LONGEST_INLINE = 255
# Within a rule, a comma parts items, and Excel reads 007 or 1-2 as if it were typed.
_NEEDS_A_CELL = re.compile(r"[,\x00-\x1f]|^[=+@\s]|\s$|^0\d|^\d+[-/]\d+$|^\d{12,}$")
_ANY_NUMBER = "-1E+307"


def list_rule(edit: EditContext, place: Place, given: Sequence[Item] | str) -> Element:
    """`given` is the items, or a range, a name or a formula that has them."""
    if isinstance(given, str) and _is_a_source(edit, given, place.sheet):
        return _rule("list", _source(edit, place, given))
    parted = [each.strip() for each in re.split("[,，、]", given)] if isinstance(given, str) else given
    items = list(dict.fromkeys(each for each in parted if each != ""))
    inline = ",".join(texts := list(map(as_text, items)))
    if len(inline.encode("utf-16-le")) <= 2 * _LONGEST_INLINE and not any(map(_NEEDS_A_CELL.search, texts)):
        return _rule("list", text_token(inline).text)
    return _rule("list", _stored_list(edit, items))


def limits_rule(edit: EditContext, place: Place, kind: str, least: Item | None, most: Item | None) -> Element:
    """`kind` is as a file names it. Without limits, any value of that kind will do."""
    limits = [_limit(edit, place, each) for each in (least, most) if each is not None]
    if least is None or most is None:
        operator = "greaterThanOrEqual" if most is None else "lessThanOrEqual"
        usual = {"decimal": _ANY_NUMBER, "whole": "-999999999999999", "date": "1"}.get(kind, "0")
        return _rule(kind, as_text(limits[0]) if limits else usual, operator=operator)
    if isinstance(limits[0], NUMBER) and isinstance(limits[1], NUMBER) and float(limits[0]) > float(limits[1]):
        raise LimitsCrossed
    return _rule(kind, *map(as_text, limits))


def custom_rule(edit: EditContext, place: Place, formula: str) -> Element:
    return _rule("custom", rule_formula(edit, formula, place.sheet, place.areas))


def kind_of_limit(limit: Item | None) -> str:
    value = _read(limit) if isinstance(limit, str) else limit
    if isinstance(value, date):
        return "date"
    return "decimal" if isinstance(value, NUMBER | str | None) else "time"


def _rule(kind: str, *formulas: str, **attributes: str) -> Element:
    children = (MAIN(f"formula{number}", text) for number, text in enumerate(formulas, 1))
    return MAIN("dataValidation", *children, type=kind, allowBlank=1, showErrorMessage=1, **attributes)


def _limit(edit: EditContext, place: Place, given: Item) -> Cell:
    """A number, or a formula's text."""
    if isinstance(given, str) and given.startswith("="):
        return rule_formula(edit, given, place.sheet, place.areas)
    stored = as_stored(_read(given) if isinstance(given, str) else given, epoch(edit.editor.workbook.is_1904))
    if not isinstance(stored, NUMBER):
        raise BadLimit(limit=str(given))
    return stored


def _read(text: str) -> Cell:
    if re.fullmatch(r"-?\d+(?:\.\d+)?", text):
        return float(text)
    clock = read_time(text)
    return from_iso(text) if clock is None else clock


def _is_a_source(edit: EditContext, given: str, sheet: str) -> bool:
    if given.startswith("=") or len(tokens := tokens_of(given)) != 1:
        return given.startswith("=")
    return tokens[0].kind in ("area", "table") or edit.editor.names.is_defined(given, sheet)


def _source(edit: EditContext, place: Place, given: str) -> str:
    """A plain range is the same for every cell."""
    tokens = tokens_of(rule_formula(edit, given, place.sheet, place.areas))
    if len(tokens) == 1 and tokens[0].kind == "area":
        area = Area.parse(tokens[0].text)
        if min(area.height, area.width) > 1:
            raise NotALine(cells=given)
        if "$" not in tokens[0].text:
            return tokens[0].prefix + absolute(tokens[0].text)
    return spelled(tokens)


def _stored_list(edit: EditContext, items: Sequence[Item]) -> str:
    """The reference to a column of a hidden sheet that has them. An equal one is used again."""
    check_texts_fit(items, _LISTS_SHEET)
    columns: dict[int, list[str]] = {}
    if _LISTS_SHEET in edit.editor.names.sheets:
        workbook = edit.current()
        cells = Region.of_area(_LISTS_SHEET, Area(1, 1, last_row(edit, _LISTS_SHEET), OPEN))
        for (*_, column), value in workbook.read(cells):
            columns.setdefault(column, []).append(as_text(value))
    else:
        edit.editor.add_sheet(_LISTS_SHEET)
        hide_sheet(edit.editor.writer, _LISTS_SHEET)
    texts = list(map(as_text, items))
    column = next(each for each in count(1) if columns.get(each, texts) == texts)
    if column not in columns:
        edit.changes(_LISTS_SHEET).put(
            1, column, ([LiteralText(each) if isinstance(each, str) else each] for each in items)
        )
    en = "A rule can't hold this list itself, so it is on the hidden sheet {sheet}."
    edit.notes.append(
        note("list_sheet", en, "规则本身放不下这个列表，已存入隐藏的工作表 {sheet}。", sheet=_LISTS_SHEET)
    )
    return reference_to(_LISTS_SHEET, Area(1, column, len(items), column))
