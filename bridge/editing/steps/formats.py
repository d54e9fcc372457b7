"""The step that formats cells. Its values are checked, since Excel calls a workbook with a bad one corrupt."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bridge.cells.address import OPEN
from bridge.cells.colours import BLACK, WHITE, colour_meant
from bridge.editing import errors
from bridge.editing.looks.errors import NothingGiven
from bridge.editing.steps.base import BaseStep
from bridge.notes import note
from bridge.traits import Holds
from bridge.workbook.styles import Border, Format

if TYPE_CHECKING:
    from bridge.editing.context import EditContext
    from bridge.editing.looks.places import Place

_SECTION = r"""(?:"[^"]*"|\[[^\[\]]+\]|[\\_*].|general|am/pm|a/p|e[-+]|[ymdhsae]|[^a-z"\[\]\\;_*])*+"""
_NUMBER_FORMAT = re.compile(rf"(?is){_SECTION}(?:;{_SECTION}){{0,3}}")
# Dark, plain and light, much as Excel offers them. CSS's own colour is taken for an English name that it has.
_SHADES = {
    "red": ("C00000", "FF0000", "FFC7CE"),
    "orange": ("C65911", "FFA500", "FCE4D6"),
    "brown": ("5C2E0A", "8B4513", "D2B48C"),
    "yellow": ("BF8F00", "FFFF00", "FFEB9C"),
    "green": ("006400", "00B050", "C6EFCE"),
    "cyan": ("008B8B", "00FFFF", "E0FFFF"),
    "blue": ("1F4E78", "0070C0", "DDEBF7"),
    "purple": ("4B2069", "7030A0", "E4DFEC"),
    "pink": ("C71585", "FF99CC", "FDE4EE"),
    "gray": ("595959", "808080", "F2F2F2"),
}
_COLOURS = {"gold": "FFC000", "black": BLACK, "white": WHITE} | {
    f"{shade}{name}": rgb
    for name, shades in _SHADES.items()
    for shade, rgb in zip(("dark ", "", "light "), shades, strict=True)
}
CHINESE_SIZES = {
    "初号": 42,
    "小初": 36,
    "一号": 26,
    "小一": 24,
    "二号": 22,
    "小二": 18,
    "三号": 16,
    "小三": 15,
    "四号": 14,
    "小四": 12,
    "五号": 10.5,
    "小五": 9,
    "六号": 7.5,
}
_UPRIGHT_LETTERS = 255

CELLS_OR_HEADINGS = "Such as A1:F1, C:C or 3:5, or a heading for that column's records. Several go with commas"


def spellings(others: dict[Any, Any]) -> BeforeValidator:
    """Takes these other spellings of a field's values, and any letter case."""

    def usual(given: Any) -> Any:
        word = given.strip().lower() if isinstance(given, str) else given
        return others.get(word, word) if isinstance(word, str | bool) else word

    return BeforeValidator(usual)


_Line = Annotated[
    Literal["thin", "medium", "thick", "hair", "dashed", "dotted", "double", "none"],
    spellings({True: "thin", False: "none", "all": "thin", "solid": "thin"}),
]


class StepWithLooks(BaseStep):
    """The looks that both a cell and a conditional format can have."""

    other_names = {
        **dict.fromkeys(("color", "colour", "font_colour", "text_color"), "font_color"),
        **dict.fromkeys(("background", "fill_color", "bg_color"), "fill"),
        "border_colour": "border_color",
        "strikethrough": "strike",
        "wrap_text": "wrap",
        "hide": "hidden",
        "font_name": "font",
        "size": "font_size",
        "vertical_align": "valign",
        "alignment": "align",
        "column_width": "width",
        "row_height": "height",
    }

    range: Annotated[str | None, Holds.RANGE] = Field(default=None, description=CELLS_OR_HEADINGS)
    number_format: str | None = Field(default=None, min_length=1, max_length=255, description="Such as #,##0.00 or 0%")
    bold: bool | None = None
    italic: bool | None = None
    underline: bool | Literal["single", "double"] | None = None
    strike: bool | None = None
    font_color: str | None = Field(default=None, description="Such as FF0000 or red, or auto")
    fill: str | None = Field(default=None, description="A colour, or none")
    border: _Line | None = None
    border_color: str | None = None

    def look(self) -> Format:
        """Without the border."""
        if (code := self.number_format) and not (code.isprintable() and _NUMBER_FORMAT.fullmatch(code)):
            raise errors.BadNumberFormat(code=code)
        underline = (
            {True: "single", False: "none"}[self.underline] if isinstance(self.underline, bool) else self.underline
        )
        return Format(
            number_format=code,
            bold=self.bold,
            italic=self.italic,
            underline=underline,
            strike=self.strike,
            colour=self.font_color and stored_colour(self.font_color),
            fill=self.fill and stored_colour(self.fill),
        )

    def line(self) -> Border | None:
        if not (self.border or self.border_color):
            return None
        return Border(self.border or "thin", stored_colour(self.border_color or "none"))


class FormatCells(StepWithLooks):
    """Change how cells look. What is not given stays. Whole rows and columns give it to their empty cells too.
    {"action": "format", "range": "A2:F2", "bold": true, "fill": "DDEBF7", "align": "center", "border": "thin"}"""

    may_add_sheet = True

    rare_fields = ("underline", "border_sides", "valign", "strike", "border_color", "shrink", "indent", "rotation")

    action: Literal["format"]
    border_sides: Annotated[
        Literal["all", "outline", "inside", "top", "bottom", "left", "right"],
        spellings({"outside": "outline", "outer": "outline", "box": "outline", "inner": "inside"}),
    ] = Field(default="all", description="Of the range. All means every cell's")
    font: str | None = Field(default=None, pattern=r"^[^\x00-\x1f]{1,31}$", description="Such as 宋体 or Arial")
    font_size: Annotated[float | None, spellings(CHINESE_SIZES)] = Field(default=None, ge=1, le=409)
    align: Annotated[
        Literal["left", "center", "right", "justify", "distributed", "center_across", "general"] | None,
        spellings({"centre": "center", "middle": "center", "居中": "center", "centercontinuous": "center_across"}),
    ] = None
    valign: Annotated[
        Literal["top", "center", "bottom"] | None, spellings({"centre": "center", "middle": "center", "居中": "center"})
    ] = None
    wrap: bool | None = None
    shrink: bool | None = Field(default=None, description="Make the text smaller until it fits")
    indent: int | None = Field(default=None, ge=0, le=250)
    rotation: Annotated[int, Field(ge=-90, le=90)] | Literal["vertical"] | None = Field(
        default=None, description="Degrees"
    )
    locked: bool | None = Field(default=None, description="Every cell is, until set to false. It counts after protect")
    width: Annotated[float, Field(gt=0, le=255)] | Literal["auto"] | None = Field(
        default=None, description="Characters"
    )
    height: Annotated[float, Field(gt=0, le=409)] | Literal["auto"] | None = Field(default=None, description="Points")
    hidden: bool | None = Field(default=None, description="For whole rows or columns. A:XFD with false shows all")
    like: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="A range whose cells' look is copied first. Whole rows or columns bring their size"
    )
    clear: bool = Field(default=False, description="Remove all formats first, even those of dates")
    where: Annotated[str | None, Holds.CONDITION] = Field(
        default=None, description="Only the records that meet this SQL condition now. highlight follows later changes"
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.places import place_of, place_where

        if self.model_fields_set <= {"action", "sheet", "range", "where", "border_sides"}:
            raise NothingGiven(fields=", ".join(name for name in self.own_fields() if name not in ("range", "where")))
        place = place_where(edit, self.range, self.where) if self.where else place_of(edit, self.range)
        self._restyle(edit, place)
        self._resize(edit, place)
        if place.rows is None:
            edit.notes.append(note("formatted", "Formatted {cells}.", "已设置 {cells} 的格式。", cells=place.named))
        elif place.rows:
            edit.notes.append(note("formatted", "Formatted {n:row}.", "已设置 {n:,} 行的格式。", n=len(place.rows)))
        else:
            edit.changes(place.sheet)
            edit.notes.append(note("no_match", "No row matched.", "没有符合条件的行。"))

    def look(self) -> Format:
        degrees = _UPRIGHT_LETTERS if self.rotation == "vertical" else self.rotation
        return replace(
            super().look(),
            font=self.font,
            size=self.font_size,
            align="centerContinuous" if self.align == "center_across" else self.align,
            vertical_align=self.valign,
            wrap=self.wrap,
            shrink=self.shrink,
            indent=self.indent,
            rotation=90 - degrees if degrees and degrees < 0 else degrees,
            locked=self.locked,
            base=0 if self.clear and not self.like else None,
        )

    def _restyle(self, edit: "EditContext", place: "Place") -> None:
        from bridge.editing.looks import formatting
        from bridge.editing.looks.places import place_of

        look, line = self.look(), self.line()
        if self.like:
            model = place_of(edit, self.like)
            for area in place.areas:
                formatting.copy_look(edit, model, place.sheet, area, place.rows)
        for area in place.areas:
            # With a condition, each row has its own outline.
            whole = area if place.rows is None else replace(area, bottom=area.top)
            parts = [(whole, look)] if look != Format() else []
            for part, change in [*parts, *(formatting.borders(whole, line, self.border_sides) if line else ())]:
                if place.rows is None:
                    formatting.format_area(edit, place.sheet, part, change)
                else:
                    formatting.format_rows(edit, place.sheet, place.rows, part, change)

    def _resize(self, edit: "EditContext", place: "Place") -> None:
        from bridge.editing.looks import formatting

        if self.width:
            for area in place.whole_columns:
                formatting.set_widths(edit, place.sheet, area, self.width)
        if self.height:
            for area in place.areas:
                formatting.set_heights(edit, place.sheet, area, place.rows, self.height)
        if self.hidden is not None and place.rows is not None:
            formatting.hide_rows(edit, place.sheet, place.rows, is_hidden=self.hidden)
        elif self.hidden is not None:
            for area in place.whole_columns if self.range else [replace(place.areas[0], left=1, right=OPEN)]:
                formatting.hide_lines(edit, place.sheet, area, is_hidden=self.hidden)


def stored_colour(given: str) -> str:
    """As AARRGGBB, or empty for none."""
    from PIL import ImageColor

    word, meant = re.sub(r"[\s_-]", "", given.lower()), colour_meant(given) or ""
    if meant == "none" or word in ("transparent", "default"):
        return ""
    try:
        red, green, blue, *_ = ImageColor.getrgb(re.sub(r"^(?:#?(?:ff|00))?([0-9a-f]{6})$", r"#\1", word))
    except ValueError:
        if meant not in _COLOURS:
            raise errors.BadColour(colour=given) from None
        return f"FF{_COLOURS[meant]}"
    return f"FF{red:02X}{green:02X}{blue:02X}"
