"""A sheet's conditional formats, validation and filter."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from xlrd.sheet import unpack_RK

from bridge.cells.address import Area
from bridge.cells.number_formats import BUILT_IN
from bridge.language import Text
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.styles import SIDES, Border, Format, Styles
from bridge.workbook.worksheet import MAIN, Worksheet
from bridge.workbook.xls.formulas import Formulas, NotCarriedOver, Origin
from bridge.workbook.xls.records import Reader, Record, Substream
from bridge.workbook.xls.styles import BOLD, LINES, OldStyles, given, named

_OPERATORS = (
    *("between", "notBetween", "equal", "notEqual"),
    *("greaterThan", "lessThan", "greaterThanOrEqual", "lessThanOrEqual"),
)
_FILTER_OPERATORS = ("equal", "lessThan", "equal", "lessThanOrEqual", "greaterThan", "notEqual", "greaterThanOrEqual")
_ALLOWED = ("none", "whole", "decimal", "list", "date", "time", "textLength", "custom")
_ALERTS = ("stop", "warning", "information")
_SOME_FORMATS = Text("some conditional formats", "部分条件格式")
_SOME_VALIDATION = Text("some validation", "部分数据验证")


class Rules:
    def __init__(self, records: Substream, formulas: Formulas, sheet: Worksheet) -> None:
        self._records, self._formulas, self._sheet = records, formulas, sheet
        self.left_out = [_SOME_FORMATS] if Record.CF12 in records else []

    def copy_conditional_formats(self, old_styles: OldStyles, styles: Styles) -> None:
        areas: list[Area] = []
        for priority, (kind, reader) in enumerate(self._records.each(Record.COND_FMT, Record.CF)):
            if kind == Record.COND_FMT:
                reader.take(12)
                areas = reader.areas()
                continue
            test, operator, *sizes = reader.fields("BBHH")
            look = styles.differential(_look(reader, old_styles))
            try:
                formulas = [MAIN("formula", self._text(reader.take(size), areas)) for size in sizes if size]
            except NotCarriedOver:
                self.left_out.append(_SOME_FORMATS)
                continue
            compares = (
                {"type": "cellIs", "operator": named(_OPERATORS, operator - 1)} if test == 1 else {"type": "expression"}
            )
            rule = MAIN("cfRule", *formulas, **compares, dxfId=look, priority=priority, stopIfTrue=1)
            self._sheet.insert(MAIN("conditionalFormatting", rule, sqref=" ".join(map(str, areas))))

    def copy_validation(self) -> None:
        for _, reader in self._records.each(Record.DV):
            flags = reader.number("I")
            names = ("promptTitle", "errorTitle", "prompt", "error")
            texts = {name: escape_controls(reader.text(reader.number("H")).strip("\0")) for name in names}
            tokens = [reader.take(reader.number("H2x")) for _ in range(2)]
            areas = reader.areas()
            try:
                formulas = [MAIN(f"formula{at}", self._text(each, areas)) for at, each in enumerate(tokens, 1) if each]
            except NotCarriedOver:
                self.left_out.append(_SOME_VALIDATION)
                continue
            attributes = given(
                type=named(_ALLOWED, flags & 0x0F),
                errorStyle=named(_ALERTS, flags >> 4 & 7),
                operator=named(_OPERATORS, flags >> 20 & 0x0F),
                allowBlank=flags >> 8 & 1,
                showDropDown=flags >> 9 & 1,
                showInputMessage=flags >> 18 & 1,
                showErrorMessage=flags >> 19 & 1,
                **texts,
            )
            if areas:
                rule = MAIN("dataValidation", *formulas, **attributes, sqref=" ".join(map(str, areas)))
                self._sheet.section("dataValidations").append(rule)

    def copy_filter(self, cells: Area) -> None:
        """With its conditions, without which SUBTOTAL would count the rows that they hide."""
        if Record.AUTO_FILTER_INFO in self._records:
            columns = [_filter_column(reader) for _, reader in self._records.each(Record.AUTO_FILTER)]
            self._sheet.insert(MAIN("autoFilter", *(each for each in columns if len(each)), ref=cells))

    def _text(self, tokens: bytes, areas: list[Area]) -> str:
        """As for the first cell."""
        if not areas:
            raise NotCarriedOver
        top, left = min(area.top for area in areas), min(area.left for area in areas)
        return self._formulas.text(tokens, b"", Origin.of_a_rule(self._sheet.name, top - 1, left - 1))


def _look(reader: Reader, styles: OldStyles) -> Format:
    """The flags say which blocks follow, and which of their aspects are left as the cell has them."""
    (flags, more_flags), look = reader.fields("IH"), Format()
    if flags >> 25 & 1 and more_flags & 1:
        block = Reader(reader.take(reader.number("H") - 2))
        look = replace(look, number_format=block.text(block.number("H")))
    elif flags >> 25 & 1:
        look = replace(look, number_format=BUILT_IN.get(reader.number("xB")))
    if flags >> 26 & 1:
        style, weight, underline, colour, kept, keeps_underline, keeps_weight = reader.fields("68xIH2xB3xI4xI4xII14x")
        look = replace(
            look,
            bold=None if keeps_weight or not weight else weight >= BOLD,
            italic=None if kept & 0x02 else bool(style & 0x02),
            strike=None if kept & 0x80 else bool(style & 0x80),
            underline=None if keeps_underline else named(("none", "single", "double"), underline),
            colour=styles.rgb(colour) or None,
        )
    if flags >> 27 & 1:
        reader.take(8)
    if flags >> 28 & 1:
        lines, colours = reader.fields("HI2x")
        for at, (side, shift) in enumerate(zip(SIDES, (0, 7, 16, 23), strict=True)):
            if not flags >> (10 + at) & 1:
                border: Any = {side: Border(named(LINES, lines >> 4 * at & 0x0F), styles.rgb(colours >> shift & 0x7F))}
                look = replace(look, **border)
    if flags >> 29 & 1:
        colours = reader.number("2xH")
        look = replace(look, fill=None if flags >> 18 & 1 else styles.rgb(colours >> 7 & 0x7F))
    if flags >> 30 & 1:
        reader.take(2)
    return look


def _filter_column(reader: Reader) -> Element:
    index, flags = reader.fields("HH")
    column = MAIN("filterColumn", colId=index)
    if flags & 0x10:
        column.append(MAIN("top10", top=flags >> 5 & 1, percent=flags >> 6 & 1, val=flags >> 7))
    elif conditions := list(_conditions(reader)):
        column.append(MAIN("customFilters", *conditions, **given(**{"and": len(conditions) > 1 and not flags & 3})))
    return column


def _conditions(reader: Reader) -> Iterator[Element]:
    """Two, of which either may be unused. Their texts follow both."""
    for kind, comparison, stored in [reader.fields("BB8s") for _ in range(2)]:
        operator = named(_FILTER_OPERATORS, comparison)
        match kind:
            case 0x02 | 0x04:
                number = unpack_RK(stored[:4]) if kind == 0x02 else Reader(stored).fields("d")[0]
                yield MAIN("customFilter", operator=operator, val=repr(number).removesuffix(".0"))
            case 0x06:
                yield MAIN("customFilter", operator=operator, val=escape_controls(reader.text(stored[4])))
            case 0x0C:
                yield MAIN("customFilter", operator="equal", val="")
            case 0x0E:
                yield MAIN("customFilter", operator="notEqual", val=" ")
