"""The fonts, fills, borders, alignment and number formats of an .xls, as a part of an .xlsx."""

from collections.abc import Iterable

import xlrd
from xlrd.formatting import XF, Font

from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import MAIN

LINES = (
    *("none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair", "mediumDashed", "dashDot"),
    *("mediumDashDot", "dashDotDot", "mediumDashDotDot", "slantDashDot"),
)
_PATTERNS = (
    *("none", "solid", "mediumGray", "darkGray", "lightGray", "darkHorizontal", "darkVertical", "darkDown", "darkUp"),
    *("darkGrid", "darkTrellis", "lightHorizontal", "lightVertical", "lightDown", "lightUp", "lightGrid"),
    *("lightTrellis", "gray125", "gray0625"),
)
_ACROSS = ("general", "left", "center", "right", "fill", "justify", "centerContinuous", "distributed")
_DOWN = ("top", "center", "bottom", "justify", "distributed")
_UNDERLINES = {1: "single", 2: "double", 0x21: "singleAccounting", 0x22: "doubleAccounting"}
_RAISED = {1: "superscript", 2: "subscript"}
_USUAL_STYLE = 15  # That of a cell which was never formatted.
_FIRST_CUSTOM_FORMAT = 164
BOLD = 600


class OldStyles:
    def __init__(self, book: xlrd.Book) -> None:
        self._book = book
        codes = {each.format_key: each.format_str for each in book.format_list}
        self._codes = {
            key: code for key, code in codes.items() if code and code.lower() not in ("general", "g/通用格式")
        }
        # Each that the file spells out gets a number that no built-in format has.
        self._format_ids = dict.fromkeys(codes, 0) | {
            key: at for at, key in enumerate(self._codes, _FIRST_CUSTOM_FORMAT)
        }

    def number(self, style: int) -> int:
        """Each keeps its number, but that the usual style changes places with the first."""
        if not 0 <= style < len(self._book.xf_list):
            return 0
        return {0: _USUAL_STYLE, _USUAL_STYLE: 0}.get(style, style) if len(self._book.xf_list) > _USUAL_STYLE else style

    def rgb(self, index: int) -> str:
        """As AARRGGBB, or empty for the system's colour."""
        colour = self._book.colour_map.get(index)
        return f"FF{bytes(colour).hex().upper()}" if colour else ""

    def font(self, index: int, *, is_of_a_run: bool = False) -> Element:
        font: Font = self._book.font_list[index if index < len(self._book.font_list) else 0]
        element = MAIN("rPr" if is_of_a_run else "font")
        marks = {"b": getattr(font, "weight", 0) >= BOLD, "i": font.italic, "strike": font.struck_out}
        element.extend(MAIN(name) for name, is_on in marks.items() if is_on)
        kinds = {"u": _UNDERLINES.get(font.underline_type), "vertAlign": _RAISED.get(font.escapement)}
        element.extend(MAIN(name, val=kind) for name, kind in kinds.items() if kind)
        element.append(MAIN("sz", val=f"{font.height / 20 or 10:g}"))
        element.extend(self._colour("color", font.colour_index))
        element.append(MAIN("rFont" if is_of_a_run else "name", val=escape_controls(font.name.rstrip("\0"))))
        element.append(MAIN("charset", val=font.character_set))
        return element

    def part(self) -> Element:
        book = self._book
        fills = _Distinct(
            "fills", [MAIN("fill", MAIN("patternFill", patternType=each)) for each in ("none", "gray125")]
        )
        borders = _Distinct(
            "borders", [MAIN("border", *(MAIN(side) for side in ("left", "right", "top", "bottom", "diagonal")))]
        )
        styles = []
        for old in (book.xf_list[self.number(at)] for at in range(len(book.xf_list))):
            ids = {
                "numFmtId": self._format_ids.get(
                    old.format_key, old.format_key if old.format_key < _FIRST_CUSTOM_FORMAT else 0
                ),
                "fontId": old.font_index if old.font_index < len(book.font_list) else 0,
                "fillId": fills.index(self._fill(old)),
                "borderId": borders.index(self._border(old)),
            }
            applied = {
                f"apply{each}": 1 for each in ("NumberFormat", "Font", "Fill", "Border", "Alignment", "Protection")
            }
            styles.append(MAIN("xf", *_layout(old), **ids, xfId=0, **applied))
        formats = [
            MAIN("numFmt", numFmtId=self._format_ids[key], formatCode=escape_controls(code))
            for key, code in self._codes.items()
        ]
        return MAIN(
            "styleSheet",
            *([_listed("numFmts", formats)] if formats else []),
            _listed("fonts", map(self.font, range(len(book.font_list)))),
            fills.section,
            borders.section,
            _listed("cellStyleXfs", [MAIN("xf", numFmtId=0, fontId=0, fillId=0, borderId=0)]),
            _listed("cellXfs", styles),
            _listed("cellStyles", [MAIN("cellStyle", name="Normal", xfId=0, builtinId=0)]),
        )

    def _fill(self, style: XF) -> Element:
        old = style.background
        pattern = MAIN("patternFill", patternType=named(_PATTERNS, old.fill_pattern))
        if old.fill_pattern:
            colours = {"fgColor": old.pattern_colour_index, "bgColor": old.background_colour_index}
            pattern.extend(
                each
                for name, index in colours.items()
                for each in self._colour(name, index) or [MAIN(name, indexed=min(index, 65))]
            )
        return MAIN("fill", pattern)

    def _border(self, style: XF) -> Element:
        old, border = style.border, MAIN("border")
        for side, stem in {
            "left": "left",
            "right": "right",
            "top": "top",
            "bottom": "bottom",
            "diagonal": "diag",
        }.items():
            border.append(element := MAIN(side))
            if line := getattr(old, f"{stem}_line_style"):
                element.set("style", named(LINES, line))
                element.extend(self._colour("color", getattr(old, f"{stem}_colour_index")) or [MAIN("color", auto=1)])
        xml.set_attributes(border, **given(diagonalUp=old.diag_up, diagonalDown=old.diag_down))
        return border

    def _colour(self, name: str, index: int) -> list[Element]:
        return [MAIN(name, rgb=rgb)] if (rgb := self.rgb(index)) else []


class _Distinct:
    """A list of a style sheet, in which no entry comes twice."""

    def __init__(self, name: str, entries: list[Element]) -> None:
        self.section, self._indexes = MAIN(name), dict[bytes, int]()
        for entry in entries:
            self.index(entry)

    def index(self, entry: Element) -> int:
        if (key := xml.canonical(entry)) not in self._indexes:
            self._indexes[key] = len(self.section)
            self.section.append(entry)
            self.section.set("count", str(len(self.section)))
        return self._indexes[key]


def named(names: tuple[str, ...], number: int) -> str:
    """The first for a number that the format does not define."""
    return names[number if number < len(names) else 0]


def given(**attributes: object) -> dict[str, object]:
    """Without those that are off, 0 or empty. Those that are on are 1."""
    return {name: 1 if value is True else value for name, value in attributes.items() if value}


def _layout(style: XF) -> list[Element]:
    old, across, down = (
        style.alignment,
        named(_ACROSS, style.alignment.hor_align),
        named(_DOWN, style.alignment.vert_align),
    )
    alignment = given(
        horizontal=across != "general" and across,
        vertical=down != "bottom" and down,
        textRotation=old.rotation,
        wrapText=old.text_wrapped,
        indent=old.indent_level,
        shrinkToFit=old.shrink_to_fit,
    )
    elements = [MAIN("alignment", **alignment)] if alignment else []
    if style.protection.formula_hidden or not style.protection.cell_locked:
        elements.append(MAIN("protection", locked=style.protection.cell_locked, hidden=style.protection.formula_hidden))
    return elements


def _listed(name: str, entries: Iterable[Element]) -> Element:
    section = MAIN(name, *entries)
    section.set("count", str(len(section)))
    return section
