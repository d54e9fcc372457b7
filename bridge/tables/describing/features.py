"""What a sheet has besides its cells and their formats, each thing in a line.

Whatever a user typed stands in double quotes, as in a formula. That is how private mode tells it from these words.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from bridge.cells.address import Area, address, column_letters
from bridge.formulas.display import as_typed
from bridge.formulas.names import ExcelTable
from bridge.formulas.tokens import filler
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element, find_all
from bridge.tables.appearance.model import Look, Rule
from bridge.tables.appearance.xlsx import areas_of
from bridge.tables.describing.formats import borders_named, colour_named, font_named
from bridge.tables.describing.ranges import some_of, united
from bridge.workbook.features.ranges import first_cell
from bridge.workbook.shared_strings import text_of
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import Worksheet, area_of

_MOST_LINES = 30
_LONGEST_TEXT = 300
_PRINT_NAMES = {"_xlnm.print_area": "area", "_xlnm.print_titles": "titles"}
_PAPERS = {"1": "Letter", "5": "Legal", "8": "A3", "9": "A4", "11": "A5", "12": "B4", "13": "B5"}
_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")

_Piece = TypeVar("_Piece")


def features_of(workbook: Workbook, sheet: Worksheet, area: Area) -> dict[str, list[str]]:
    """What belongs to cells is told only if it reaches into the area."""
    package = workbook.package
    tables = [package.xml(part) for part in package.linked(sheet.part, "table")]
    drawn = [each for part in package.linked(sheet.part, "drawing") for each in _drawn(workbook, part)]
    return briefly(
        filters=(_filter(each) for root in (sheet.root, *tables) for each in find_all(root, "autoFilter")),
        validation=_validations(sheet, area),
        comments=_comments(workbook, sheet, area),
        links=_links(workbook, sheet, area),
        tables=map(_table, workbook.names.tables_on(sheet.name)),
        names=_names(workbook, sheet.name),
        **{kind: [line for each, line in drawn if each == kind] for kind in ("charts", "pictures", "text_boxes")},
        pivots=(_pivot(workbook, part) for part in package.linked(sheet.part, "pivotTable")),
        printing=_printing(workbook, sheet),
        protection=["Locked cells can't be changed"] if sheet.is_protected else [],
    )


def rules_told(rules: Iterable[Rule], area: Area) -> dict[str, list[str]]:
    """A rule without a formula ranks its own cells, so it is no piece of another."""
    pieces = (
        ((_as_in_a1(rule.formula, rule.areas) or at, rule.look), rule.areas, rule)
        for at, rule in enumerate(rules)
        if _reaches(rule.areas, area)
    )
    return briefly(conditional_formats=(_line(some_of(areas), _rule(rule)) for areas, rule in _joined(pieces)))


def tables_told(workbook: Workbook, sheet: str) -> dict[str, list[str]]:
    return briefly(tables=map(_table, workbook.names.tables_on(sheet)))


def _joined(pieces: Iterable[tuple[object, Sequence[Area], _Piece]]) -> Iterator[tuple[list[Area], _Piece]]:
    """Copying and pasting leaves one rule in many pieces, which are given with their effects and their cells.

    Gives the cells of each effect, with the piece that starts them."""
    alike: dict[object, list[tuple[Sequence[Area], _Piece]]] = {}
    for effect, areas, piece in pieces:
        alike.setdefault(effect, []).append((areas, piece))
    for each in alike.values():
        _, first = min(each, key=lambda piece: first_cell(piece[0]))
        yield united(area for areas, _ in each for area in areas), first


def _as_in_a1(formula: str, areas: Sequence[Area]) -> str:
    """A rule's formula is stored as it reads in its first cell, so two are compared in the same cell."""
    top, left = first_cell(areas)
    return filler(formula, 1 - left)(1 - top)


def briefly(**features: Iterable[str]) -> dict[str, list[str]]:
    """Those that the sheet has, with only the first lines of each."""
    found = {name: lines for name, each in features.items() if (lines := list(each))}
    return {
        name: [*lines[:_MOST_LINES], f"and {len(lines) - _MOST_LINES:,} more"] if lines[_MOST_LINES:] else lines
        for name, lines in found.items()
    }


def _quoted(text: str | None) -> str:
    """A long text is cut between words, since private mode would not know half of a name."""
    words = " ".join((text or "").replace('"', "'").split())
    if len(words) > _LONGEST_TEXT:
        words = re.sub(r"[^\s，。；、]*$", "", words[:_LONGEST_TEXT]) + "…"
    return f'"{words}"'


def _words(name: str) -> str:
    """From a file's greaterThanOrEqual."""
    return _CAPITAL.sub(" ", name).lower()


def _line(*parts: object) -> str:
    return " ".join(str(part) for part in parts if part)


def _reaches(areas: Sequence[Area], area: Area) -> bool:
    return any(map(area.overlaps, areas))


def _rule(rule: Rule) -> str:
    settings, look = rule.settings, rule.look
    if "first" in settings:
        ends = dict.fromkeys(as_typed(settings[end])[1:] for end in ("first", "last"))
        test = _line("if", _words(settings.get("operator", "")), " and ".join(ends))
    elif "text" in settings:
        test = _line("if", _words(rule.kind), _quoted(settings["text"]))
    elif rule.formula:
        test = f"if {as_typed(rule.formula)}"
    elif rule.kind == "top10":
        test = f"{'bottom' if rule.is_on('bottom') else 'top'} {settings.get('rank', 10)}{'%' * rule.is_on('percent')}"
    elif rule.kind == "aboveAverage" and not rule.is_on("aboveAverage", by_default=True):
        test = "below average"
    else:
        test = _line(_words(rule.kind), " to ".join(colour_named(stop.colour) for stop in rule.stops))
    shows = {"fill": colour_named(look.fill), "font": font_named(look, Look()), "border": borders_named(look)}
    shown = ", ".join(f"{name} {each}" for name, each in shows.items() if each)
    return f"{test}: {shown}" if shown else test


def _validations(sheet: Worksheet, area: Area) -> Iterator[str]:
    pieces = []
    for rule in sheet.root.iter("{*}dataValidation"):
        if _reaches(areas := areas_of(rule), area):
            limits = ["".join(map(str, each.itertext())) for each in rule.iter("{*}formula1", "{*}formula2")]
            effect = _validation(rule, [_as_in_a1(limit, areas) for limit in limits])
            pieces.append((effect, areas, _validation(rule, limits)))
    return (_line(some_of(areas), told) for areas, told in _joined(pieces))


def _validation(rule: Element, limits: Sequence[str]) -> str:
    kind, prompt = rule.get("type", "any"), rule.get("prompt")
    how = _words(rule.get("operator", "between")) if kind not in ("list", "custom", "any", "none") else ""
    typed = " and ".join(limit if limit.startswith('"') else as_typed(limit) for limit in limits)
    return _line(_words(kind), how, typed, prompt and f"prompt {_quoted(prompt)}")


def _filter(element: Element) -> str:
    left, tests = area_of(element).left if element.get("ref") else 1, []
    for column in find_all(element, "filterColumn"):
        values = [_quoted(each.get("val")) for each in find_all(column, "filters", "filter")]
        custom = [
            f"{_words(each.get('operator', 'equal'))} {_quoted(each.get('val'))}"
            for each in find_all(column, "customFilters", "*")
        ]
        if len(column):
            shown = some_of(values + custom) or _words(xml.local_name(column[0]))
            tests.append(f"{column_letters(left + int(column.get('colId', 0)))} shows {shown}")
    return "; ".join([element.get("ref", ""), *tests])


def _comments(workbook: Workbook, sheet: Worksheet, area: Area) -> Iterator[str]:
    """A comment that takes replies has a stand-in of the older kind too."""
    package = workbook.package
    found: dict[str, list[str]] = {}
    for part in package.linked(sheet.part, "threadedComment"):
        for each in package.xml(part):
            found.setdefault(each.get("ref", "A1"), []).append(each.findtext("{*}text") or "")
    for part in package.linked(sheet.part, "comments"):
        for each in find_all(package.xml(part), "commentList", "comment"):
            found.setdefault(each.get("ref", "A1"), list(map(text_of, find_all(each, "text"))))
    return (_line(cell, *map(_quoted, texts)) for cell, texts in found.items() if Area.parse(cell).overlaps(area))


def _links(workbook: Workbook, sheet: Worksheet, area: Area) -> Iterator[str]:
    targets = {link.id: link.target for link in workbook.package.links(sheet.part)}
    for link in sheet.find("hyperlinks", "hyperlink"):
        if area_of(link).overlaps(area):
            yield _line(link.get("ref"), _quoted(targets.get(link.get(LINK_ID, "")) or link.get("location")))


def _table(table: ExcelTable) -> str:
    return _line(_quoted(table.name), table.area, table.has_totals and "with a total row")


def _defined(workbook: Workbook, sheet: str) -> Iterable[tuple[str, str]]:
    """The names that can be used on the sheet, with what they stand for. Its own hides the workbook's namesake."""
    own, found = str(workbook.names.sheets.index(sheet)), dict[str, tuple[str, str]]()
    for each in find_all(workbook.package.xml(workbook.part), "definedNames", "definedName"):
        name, scope = each.get("name", ""), each.get("localSheetId")
        if (scope == own or (scope is None and name.lower() not in found)) and not xml.is_on([each], "hidden"):
            found[name.lower()] = name, as_typed(each.text or "")
    return found.values()


def _names(workbook: Workbook, sheet: str) -> Iterator[str]:
    return (f"{_quoted(name)} {meant}" for name, meant in _defined(workbook, sheet) if not name.startswith("_xl"))


def _drawn(workbook: Workbook, part: str) -> Iterator[tuple[str, str]]:
    """Each chart, picture and text box, with the key that it is listed under."""
    package = workbook.package
    parts = {link.id: link.part for link in package.links(part) if link.part in package}
    for anchor in package.xml(part).iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor"):
        corners = [each for name in ("from", "to") for each in find_all(anchor, name)]
        place = ":".join(
            address(*(int(corner.findtext(f"{{*}}{axis}") or 0) + 1 for axis in ("row", "col"))) for corner in corners
        )
        for chart in anchor.iter("{*}chart"):
            if chart.get(LINK_ID) in parts:
                yield "charts", _line(place, _chart(package.xml(parts[chart.get(LINK_ID, "")])))
        for picture in anchor.iter("{*}pic"):
            yield "pictures", _line(place, *(_quoted(each.get("name")) for each in picture.iter("{*}cNvPr")))
        for shape in anchor.iter("{*}sp"):
            lines = ("".join(each.text or "" for each in line.iter("{*}t")) for line in shape.iter("{*}p"))
            if (text := " ".join(lines).strip()) and not list(shape.iterancestors("{*}Fallback")):
                yield "text_boxes", _line(place, _quoted(text))


def _chart(chart: Element) -> str:
    kinds = []
    for plot in find_all(chart, "chart", "plotArea", "*"):
        if (name := xml.local_name(plot)).endswith("Chart"):
            is_upright = any(each.get("val") == "col" for each in find_all(plot, "barDir"))
            kinds.append("column" if is_upright else name.removesuffix("Chart"))
    kinds += [each.get("layoutId", "") for each in chart.iter("{*}series")]
    title = "".join(each.text or "" for one in find_all(chart, "chart", "title") for each in one.iter("{*}t", "{*}v"))
    ranges = dict.fromkeys(each.text for each in chart.iter("{*}f") if each.text)
    return _line(" and ".join(dict.fromkeys(kinds)), title and _quoted(title), ranges and f"of {some_of(ranges, 8)}")


def _pivot(workbook: Workbook, part: str) -> str:
    package = workbook.package
    pivot, caches = package.xml(part), list(map(package.xml, package.linked(part, "pivotCacheDefinition")))
    fields = [each.get("name") for cache in caches for each in find_all(cache, "cacheFields", "cacheField")]
    by_number: Mapping[str | None, str | None] = {str(at): name for at, name in enumerate(fields)}
    axes = {
        axis: [
            _line(axis == "values" and each.get("subtotal", "sum"), _quoted(by_number[number]))
            for each in find_all(pivot, section, "*")
            if (number := each.get("x") or each.get("fld")) in by_number
        ]
        for axis, section in (
            ("rows", "rowFields"),
            ("columns", "colFields"),
            ("filters", "pageFields"),
            ("values", "dataFields"),
        )
    }
    sources = (
        _line("from", _quoted(each.get("name") or each.get("sheet")), each.get("ref"))
        for cache in caches
        for each in cache.iter("{*}worksheetSource")
    )
    place = _line(_quoted(pivot.get("name")), *(each.get("ref") for each in find_all(pivot, "location")), *sources)
    return "; ".join([place, *(f"{axis} {', '.join(names)}" for axis, names in axes.items() if names)])


def _printing(workbook: Workbook, sheet: Worksheet) -> Iterator[str]:
    setup = {str(name): str(value) for each in sheet.find("pageSetup") for name, value in each.items()}
    if page := _line(_PAPERS.get(setup.get("paperSize", "")), setup.get("orientation", "").replace("default", "")):
        yield page
    if xml.is_on(sheet.find("sheetPr", "pageSetUpPr"), "fitToPage"):
        wide, tall = (setup.get(f"fitTo{side}", "1") for side in ("Width", "Height"))
        yield "fit to pages: " + ", ".join(f"{n} {way}" for n, way in ((wide, "wide"), (tall, "tall")) if n != "0")
    elif setup.get("scale", "100") != "100":
        yield f"scale {setup['scale']}%"
    for name, meant in _defined(workbook, sheet.name):
        if name.lower() in _PRINT_NAMES:
            yield f"{_PRINT_NAMES[name.lower()]} {meant}"
    for part in ("Header", "Footer"):
        # Its codes go, since they would be joined to the words after them.
        texts = (
            re.sub(r'&"[^"]*"|&K\w{6}|&\d+|&[LCRBIU]', " ", each.text or "") for each in sheet.find("*", f"odd{part}")
        )
        yield from (f"{part.lower()} {_quoted(text)}" for text in texts if text.strip())
    if breaks := [each.get("id") for each in sheet.find("rowBreaks", "brk")]:
        yield f"page breaks after rows {some_of(breaks)}"
