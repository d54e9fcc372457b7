"""Steps that lay rules over cells: conditional formats and validation."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.cells.address import OPEN
from bridge.editing.looks.errors import GiveOne
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.formats import CELLS_OR_HEADINGS, StepWithLooks, spellings, stored_colour
from bridge.notes import note
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.traits import Holds
from bridge.workbook.styles import Format
from bridge.workbook.worksheet import MAIN

if TYPE_CHECKING:
    from bridge.editing.context import EditContext
    from bridge.editing.looks.places import Place

_RED_ON_PINK = Format(fill="FFFFC7CE", colour="FF9C0006")
_RED_TO_GREEN, _BLUE = ["F8696B", "FFEB84", "63BE7B"], "638EC6"
_HIGHLIGHTS = ("formula", "duplicates", "top", "bottom", "color_scale", "data_bar", "icons", "remove")
_ICON_SETS = {
    "arrows": "3Arrows",
    "traffic_lights": "3TrafficLights1",
    "flags": "3Flags",
    "ticks": "3Symbols2",
    "ratings": "5Rating",
}

_Share = Annotated[int, Field(ge=1, le=1000)] | Annotated[str, Field(pattern=r"^(?:100|[1-9][0-9]?)%$")]
_Item = int | float | str


class Highlight(StepWithLooks):
    """Add a conditional format, which follows the cells as they change. Give one of formula, duplicates, top, bottom,
    color_scale, data_bar, icons and remove. The first four take a look, which is red on pink unless one is given.
    Where rules overlap, the last one added wins.
    {"action": "highlight", "range": "A2:F99", "formula": "=AND(ISNUMBER($C2),$C2<60)", "fill": "FFC7CE"}"""

    rare_fields = ("bottom", "icons", "number_format", "italic", "underline", "strike", "border", "border_color")

    action: Literal["highlight"]
    formula: Annotated[str | None, Holds.FORMULA] = Field(
        default=None, description="As for the range's first cell. To Excel, an empty cell is 0"
    )
    duplicates: bool = False
    top: _Share | None = Field(default=None, description='How many of the highest values, or a share such as "10%"')
    bottom: _Share | None = None
    color_scale: bool | Annotated[list[str], Field(min_length=2, max_length=3)] = Field(
        default=False, description="Colours from the lowest value to the highest, or true for red, yellow and green"
    )
    data_bar: bool | str = Field(default=False, description="true, or a colour")
    icons: Annotated[
        Literal["arrows", "traffic_lights", "flags", "ticks", "ratings"] | None,
        spellings({True: "arrows", False: None}),
    ] = None
    remove: bool = Field(default=False, description="Remove the range's rules, or with no range, all the sheet's")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.places import place_of, sheet_to_change
        from bridge.workbook.features.rules import add_conditional_format

        if sum(bool(getattr(self, name)) for name in _HIGHLIGHTS) != 1:
            raise GiveOne(fields=", ".join(_HIGHLIGHTS))
        if self.remove:
            _remove_rules(edit, self.range, "conditionalFormatting")
            return
        place = place_of(edit, self.range)
        add_conditional_format(sheet_to_change(edit, place.sheet), place.areas, self._rule(edit, place))
        en, zh = "Added a conditional format to {cells}.", "已为 {cells} 添加条件格式。"
        edit.notes.append(note("highlighted", en, zh, cells=place.named))

    def _rule(self, edit: "EditContext", place: "Place") -> xml.Element:
        from bridge.editing.looks.formulas import rule_formula
        from bridge.workbook.features import rules

        if self.color_scale:
            colours = _RED_TO_GREEN if isinstance(self.color_scale, bool) else self.color_scale
            return rules.colour_scale([stored_colour(each) or "FFFFFFFF" for each in colours])
        if self.data_bar:
            return rules.data_bar(
                stored_colour(_BLUE if isinstance(self.data_bar, bool) else self.data_bar) or "FFFFFFFF"
            )
        if self.icons:
            return rules.icon_set(_ICON_SETS[self.icons])
        look = self.look().ruled(line) if (line := self.line()) else self.look()
        style = edit.editor.writer.styles.differential(_RED_ON_PINK if look == Format() else look)
        if self.formula:
            formula = MAIN("formula", rule_formula(edit, self.formula, place.sheet, place.areas))
            return MAIN("cfRule", formula, type="expression", dxfId=style)
        if self.duplicates:
            return MAIN("cfRule", type="duplicateValues", dxfId=style)
        rank, percent, _ = str(self.top or self.bottom).partition("%")
        return MAIN("cfRule", type="top10", dxfId=style, rank=rank, percent=len(percent), bottom=int(not self.top))


class Validate(BaseStep):
    """Limit what can be typed into cells, in place of any rule that they had. Give one of list, type with min and max,
    formula and remove. Values that are there already stay.
    {"action": "validate", "range": "C2:C500", "list": ["男", "女"], "error": "请从列表中选择"}"""

    other_names = {"values": "list", "options": "list", "error_message": "error", "input_message": "prompt"}

    rare_fields = ("prompt", "error", "warn_only")

    action: Literal["validate"]
    range: Annotated[str | None, Holds.RANGE] = Field(default=None, description=CELLS_OR_HEADINGS)
    choices: Annotated[Annotated[list[_Item], Field(min_length=1, max_length=32_767)] | str | None, Holds.TEXT] = Field(
        default=None, alias="list", description="A drop-down list: its items, or a range, name or formula that has them"
    )
    type: Annotated[
        Literal["whole", "decimal", "date", "time", "text_length"] | None,
        spellings(
            dict.fromkeys(("integer", "int", "whole_number", "whole number"), "whole")
            | dict.fromkeys(("length", "textlength", "text length", "text"), "text_length")
            | {"number": "decimal", "list": None, "custom": None}
        ),
    ] = None
    min: Annotated[_Item | None, Holds.FORMULA] = Field(
        default=None, description="The least that is allowed: a number, 2025-04-14, 8:30 or a formula such as =TODAY()"
    )
    max: Annotated[_Item | None, Holds.FORMULA] = None
    formula: Annotated[str | None, Holds.FORMULA] = Field(
        default=None, description="True for what is allowed, as for the range's first cell: =COUNTIF(A:A,A2)=1"
    )
    prompt: Annotated[str | None, Holds.TEXT] = Field(default=None, max_length=255, description="Shown beside the cell")
    error: Annotated[str | None, Holds.TEXT] = Field(
        default=None, max_length=225, description="Shown for a wrong entry"
    )
    warn_only: bool = Field(default=False, description="A wrong entry can be kept")
    remove: bool = Field(default=False, description="Remove the range's rules, or with no range, all the sheet's")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.places import place_of, sheet_to_change
        from bridge.workbook.features.rules import add_validation

        given = sum(map(bool, (self.choices, self._has_limits, self.formula, self.remove)))
        if given > 1 or not (given or self.prompt):
            raise GiveOne(fields="list, type (min, max), formula, remove")
        if self.remove:
            _remove_rules(edit, self.range, "dataValidation")
            return
        place = place_of(edit, self.range)
        if place.table and not (place.table.total_rows or place.table.excel_table):  # For the records to come too.
            place = replace(place, areas=[replace(area, bottom=OPEN) for area in place.areas])
        rule = self._rule(edit, place)
        if self.prompt:
            xml.set_attributes(rule, showInputMessage=1, prompt=_as_attribute(self.prompt))
        if self.error:
            rule.set("error", _as_attribute(self.error))
        if self.warn_only:
            rule.set("errorStyle", "warning")
        add_validation(sheet_to_change(edit, place.sheet), place.areas, rule)
        en, zh = "Set what can be entered in {cells}.", "已设置 {cells} 的数据验证。"
        edit.notes.append(note("validated", en, zh, cells=place.named))

    @property
    def _has_limits(self) -> bool:
        return (self.type, self.min, self.max) != (None, None, None)

    def _rule(self, edit: "EditContext", place: "Place") -> xml.Element:
        from bridge.editing.looks import validation

        if self.choices:
            return validation.list_rule(edit, place, self.choices)
        if self.formula:
            return validation.custom_rule(edit, place, self.formula)
        if not self._has_limits:
            return MAIN("dataValidation", allowBlank=1)
        kind = self.type or validation.kind_of_limit(self.max if self.min is None else self.min)
        return validation.limits_rule(edit, place, kind.replace("text_length", "textLength"), self.min, self.max)


def _remove_rules(
    edit: "EditContext", given: str | None, kind: Literal["conditionalFormatting", "dataValidation"]
) -> None:
    from bridge.editing.looks.places import place_of, sheet_to_change
    from bridge.workbook.features.rules import remove_rules

    place = place_of(edit, given or "A:XFD")
    cells = place.named if given else place.sheet
    if remove_rules(sheet_to_change(edit, place.sheet), kind, place.whole_columns):
        edit.notes.append(
            note("rules_removed", "Removed the rules from {cells}.", "已清除 {cells} 的规则。", cells=cells)
        )
    else:
        edit.notes.append(note("no_rules", "{cells} had no such rule.", "{cells} 没有此类规则。", cells=cells))


def _as_attribute(text: str) -> str:
    return escape_controls(text).replace("\n", "_x000a_")
