"""The styles and conditional formats of a sheet in an xlsx file."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from bridge.cells.address import Area, address, column_letters, column_number
from bridge.cells.colours import BLACK, WHITE
from bridge.cells.number_formats import BUILT_IN
from bridge.ooxml import xml
from bridge.ooxml.xml import Element, find_all, required
from bridge.tables.appearance.model import Appearance, Look, Place, Rule, Stop
from bridge.workbook.features.ranges import areas_in, first_cell
from bridge.workbook.palette import Palette
from bridge.workbook.sheet_xml import (
    ATTRIBUTES,
    FILLED_CELL,
    LETTERS,
    attributes_of,
    cell_start,
    last_filled_row,
    row_start,
)
from bridge.workbook.styles import SIDES, TEXT
from bridge.workbook.workbook import Workbook, open_workbook
from bridge.workbook.worksheet import Worksheet, columns_of

_ROW = re.compile(f"{row_start()}({ATTRIBUTES})")
_ON = ("1", "true")
_EMPHASIS = {"b": "bold", "i": "italic", "u": "underline", "strike": "strike"}
_RED_BELOW_ZERO = {6: "#,##0;[Red](#,##0)", 38: "#,##0;[Red](#,##0)"} | dict.fromkeys(
    (8, 40), "#,##0.00;[Red](#,##0.00)"
)
_COMPARISONS = {
    "equal": "{cell}=({0})",
    "notEqual": "{cell}<>({0})",
    "greaterThan": "{cell}>({0})",
    "greaterThanOrEqual": "{cell}>=({0})",
    "lessThan": "{cell}<({0})",
    "lessThanOrEqual": "{cell}<=({0})",
    # Excel takes the two ends in either order.
    "between": "OR(AND({cell}>=({0}),{cell}<=({1})),AND({cell}>=({1}),{cell}<=({0})))",
    "notBetween": "NOT(OR(AND({cell}>=({0}),{cell}<=({1})),AND({cell}>=({1}),{cell}<=({0}))))",
}


def around_the_rows(workbook: Workbook, sheet: str) -> Worksheet:
    part = workbook.worksheets[sheet]
    with workbook.package.open(part) as source:
        return Worksheet.load(sheet, part, source, ())


def appearance_in_xlsx(workbook: Workbook, sheet: Worksheet, columns: Collection[int] | None = None) -> Appearance:
    """Of those columns alone, if any are given."""
    styles = _StyleReader(workbook)

    def text_colours() -> dict[Place, str]:
        with open_workbook(workbook.path, workbook.job) as reopened:
            return _text_colours(reopened, sheet.name)

    found = Appearance(
        looks=styles.of_cells(),
        column_styles=sheet.column_styles().spans,
        widths=[(columns_of(each), float(width)) for each in sheet.find("cols", "col") if (width := each.get("width"))],
        unfrozen=_unfrozen(sheet),
        rules=_rules(sheet, styles),
        text_colours=text_colours,
    )
    letters = LETTERS if columns is None else f"({'|'.join(map(column_letters, columns))})"
    cell = re.compile(f"{cell_start(letters)}({ATTRIBUTES})")
    for chunk in workbook.chunks(sheet.name):
        found.last_row = last_filled_row(chunk) or found.last_row
        for row, attributes in _ROW.findall(chunk) if "custom" in chunk or "hidden" in chunk else ():
            _add_row(found, int(row), attributes_of(attributes))
        for column, row, attributes in cell.findall(chunk):
            found.add_cell(int(row), column_number(column), int(attributes_of(attributes).get("s") or 0))
    return found


def areas_of(element: Element) -> list[Area]:
    """Of a rule, which gives them in an attribute, or in a child if it is of the newer kind."""
    return areas_in(element.get("sqref") or element.findtext("{*}sqref") or "")


def _add_row(found: Appearance, row: int, attributes: dict[str, str]) -> None:
    if attributes.get("customFormat") in _ON:
        found.row_styles[row] = int(attributes.get("s") or 0)
    if attributes.get("customHeight") in _ON and "ht" in attributes:
        found.heights[row] = round(float(attributes["ht"]), 1)
    if attributes.get("hidden") in _ON:
        found.hidden_rows.append(row)


def _unfrozen(sheet: Worksheet) -> Place:
    for pane in sheet.find("sheetViews", "sheetView", "pane")[:1]:
        if pane.get("state", "").startswith("frozen"):
            return int(float(pane.get("ySplit", 0))) + 1, int(float(pane.get("xSplit", 0))) + 1
    return 1, 1


class _StyleReader:
    def __init__(self, workbook: Workbook) -> None:
        self.palette = Palette(workbook)
        parts = workbook.package.linked(workbook.part, "styles")
        self._root = workbook.package.xml(parts[0]) if parts else xml.parse("<styleSheet/>")
        self._entries = cache(self._entries_of)
        custom = {int(required(each, "numFmtId")): each.get("formatCode", "") for each in self._entries("numFmts")}
        self._codes = BUILT_IN | _RED_BELOW_ZERO | {49: TEXT} | custom

    def of_cells(self) -> list[Look]:
        return [
            self._look(
                *(self._entry(f"{kind}s", style.get(f"{kind}Id", "0")) for kind in ("font", "border")),
                fill=self._fill(self._entry("fills", style.get("fillId", "0"))),
                code=self._codes.get(int(style.get("numFmtId") or 0), ""),
                alignment=find_all(style, "alignment"),
            )
            for style in self._entries("cellXfs")
        ] or [Look()]

    def of_rule(self, rule: Element) -> Look:
        for style in find_all(rule, "dxf") or self._entry("dxfs", rule.get("dxfId", "")):
            return self._look(
                find_all(style, "font"),
                find_all(style, "border"),
                fill=self._fill(find_all(style, "fill"), is_a_rules=True),
                code="".join(each.get("formatCode", "") for each in find_all(style, "numFmt")),
                alignment=[],
            )
        return Look()

    def _entries_of(self, section: str) -> list[Element]:
        """Some writers wrap an entry in a choice between two."""
        return [next(iter(find_all(each, "Fallback", "*")), each) for each in find_all(self._root, section, "*")]

    def _entry(self, section: str, number: str) -> list[Element]:
        return self._entries(section)[int(number) : int(number) + 1] if number.isdecimal() else []

    def _look(
        self, font: list[Element], border: list[Element], *, fill: str, code: str, alignment: list[Element]
    ) -> Look:
        parts = {xml.local_name(each): each.get("val", "1") for one in font for each in one}
        lines = {xml.local_name(each): each.get("style", "none") for one in border for each in one}
        return Look(
            fill=fill,
            colour=self.palette.rgb(each for one in font for each in find_all(one, "color")),
            font=parts.get("name", ""),
            size=float(parts.get("sz") or 0),
            emphasis=tuple(
                word for tag, word in _EMPHASIS.items() if parts.get(tag, "0") not in ("0", "false", "none")
            ),
            number_format="" if code.lower() == "general" else code,
            borders=tuple((side, lines[side]) for side in SIDES if lines.get(side, "none") != "none"),
            alignment=tuple(word for each in alignment for word in _alignment(each)),
        )

    def _fill(self, fill: list[Element], *, is_a_rules: bool = False) -> str:
        """Of a pattern or a gradient, the colour that stands out."""
        for pattern in (each for one in fill for each in find_all(one, "patternFill")):
            front, back = (self.palette.rgb(find_all(pattern, name)) for name in ("fgColor", "bgColor"))
            match pattern.get("patternType", "solid" if is_a_rules else "none"):
                case "none":
                    return WHITE if is_a_rules else ""
                case "solid":  # Unlike a cell's own solid fill, a rule's shows its background colour.
                    return (back or front) if is_a_rules else front
            return next((each for each in (back, front) if each not in ("", WHITE, BLACK)), "")
        stops = (self.palette.rgb([each]) for one in fill for each in find_all(one, "gradientFill", "stop", "color"))
        return next((each for each in stops if each not in ("", WHITE)), "")


def _alignment(element: Element) -> Iterator[str]:
    if (across := element.get("horizontal", "general")) != "general":
        yield across
    if (down := element.get("vertical", "bottom")) != "bottom":
        yield "middle" if down == "center" else down
    if xml.is_on([element], "wrapText"):
        yield "wrap"
    if (indent := element.get("indent", "0")) != "0":
        yield f"indent {indent}"


def _rules(sheet: Worksheet, styles: _StyleReader) -> list[Rule]:
    found = [
        _rule(rule, areas, styles)
        for group in sheet.root.iter("{*}conditionalFormatting")
        if (areas := areas_of(group))
        for rule in find_all(group, "cfRule")
        if "priority" in rule.attrib or "id" not in rule.attrib  # Or it only adds details to a data bar.
    ]
    return sorted(found, key=lambda rule: int(rule.settings.get("priority", 0)))


def _rule(rule: Element, areas: list[Area], styles: _StyleReader) -> Rule:
    kind, settings = rule.get("type", ""), {str(name): str(value) for name, value in rule.items()}
    formulas = [(each.text or "").removeprefix("=") for name in ("formula", "f") for each in find_all(rule, name)]
    formula = formulas[0] if formulas else ""
    if kind == "cellIs" and formulas:
        cell = address(*first_cell(areas))
        template = _COMPARISONS.get(rule.get("operator", ""), "")
        formula = template.format(formulas[0], formulas[-1], cell=cell)
        settings |= {"first": formulas[0], "last": formulas[-1]}
    points, colours = find_all(rule, "colorScale", "cfvo"), find_all(rule, "colorScale", "color")
    stops = [
        Stop(point.get("type", ""), point.get("val") or point.findtext("{*}f") or "", styles.palette.rgb([colour]))
        for point, colour in zip(points, colours, strict=False)
    ]
    return Rule(areas, kind, styles.of_rule(rule), formula, settings, stops)


def _text_colours(workbook: Workbook, sheet: str) -> dict[Place, str]:
    palette = Palette(workbook)

    def colour_of(item: Element) -> str:
        """A red word in a black sentence makes it red."""
        runs = [run for run in find_all(item, "r") if (run.findtext("{*}t") or "").strip()]
        colours = [palette.rgb(find_all(run, "rPr", "color")) or BLACK for run in runs if find_all(run, "rPr")]
        is_all_black = bool(runs) and len(colours) == len(runs)
        return next((each for each in colours if each != BLACK), BLACK if is_all_black else "")

    shared: dict[str, str] = {}
    for part in workbook.package.linked(workbook.part, "sharedStrings"):
        with workbook.package.open(part) as stream:
            items = enumerate(xml.stream_elements(stream, "{*}si"))
            shared = {str(at): rgb for at, item in items if (rgb := colour_of(item))}
    found = {}
    for chunk in workbook.chunks(sheet):
        cells = FILLED_CELL.findall(chunk) if shared or "<rPr" in chunk else []
        for letters, row, attributes, value, _, content in cells:
            if value in shared and attributes_of(attributes).get("t") == "s":
                found[int(row), column_number(letters)] = shared[value]
            elif content.startswith("<is>") and (rgb := colour_of(xml.parse(content))):
                found[int(row), column_number(letters)] = rgb
    return found
