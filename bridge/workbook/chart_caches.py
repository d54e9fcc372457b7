"""The copies that charts keep of their cells, which are all that previews and phones look at."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from bridge.cells.address import Area
from bridge.cells.display import label_text
from bridge.cells.number_formats import epoch
from bridge.cells.region import Position, Region
from bridge.cells.values import NUMBER, Cell
from bridge.formulas.relocation import BROKEN_REFERENCE
from bridge.ooxml import xml
from bridge.ooxml.editable import EditablePackage
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element, Namespace
from bridge.workbook.rows import as_stored
from bridge.workbook.workbook import Workbook

_CACHES = {"numRef": "numCache", "strRef": "strCache", "multiLvlStrRef": "multiLvlStrCache"}
_NEWER_REFERENCES = ("numDim", "strDim")  # Of waterfalls, histograms and the like.
_MOST_POINTS = 2**20

_Cells = list[list[Cell]]
"""What a reference reads, by row."""


def chart_parts(package: Package) -> list[str]:
    return [part for part in package.parts if "/charts/" in package.key(part) and part.endswith(".xml")]


def renew_chart_caches(package: EditablePackage, before: Workbook, after: Workbook) -> None:
    """`after` reads what `package` is being saved as. A chart whose figures were only replaced by others stays byte
    for byte, since Excel reads them again when it opens the file."""
    now = {part: _references_in(package.xml(part)) for part in chart_parts(package)}
    earlier = {part: _references_in(before.package.xml(part)) for part in now if part in before.package}
    new, old = (
        _read(workbook, {_formula(each) for references in found.values() for each in references})
        for workbook, found in ((after, now), (before, earlier))
    )
    for part, references in now.items():
        were = [(_formula(each), old[_formula(each)]) for each in earlier.get(part, ())]
        was_rewritten = [formula for formula, _ in were] != list(map(_formula, references))
        pairs = [(were[at][1] if were[at:] else None, new[_formula(each)]) for at, each in enumerate(references)]
        if was_rewritten or any(_has_lost_something(*pair) for pair in pairs):
            for reference, (held, cells) in zip(references, pairs, strict=True):
                if cells is not None and cells != held:
                    _fill(reference, cells, after)


def fill_chart_caches(
    package: EditablePackage,
    workbook: Workbook,
    read: Callable[[Region], Mapping[Position, Cell]],
    is_hidden: Callable[[Position], bool],
) -> None:
    """With what Excel would plot on opening the file. Unless a chart says otherwise, hidden cells are left out."""
    charts = [package.xml(part) for part in chart_parts(package)]
    areas = {formula: _areas(workbook, formula) for chart in charts for formula in map(_formula, _references_in(chart))}
    values = read(_region_of(areas.values()))
    for chart in charts:
        plots_all = any(each.get("val") in ("0", "false") for each in chart.iter("{*}plotVisOnly"))
        for reference in _references_in(chart):
            if found := areas[_formula(reference)]:
                rows = _rows(found, values) if plots_all else filter(None, _rows(found, values, is_hidden))
                _fill(reference, list(rows), workbook)


def _has_lost_something(old: _Cells | None, new: _Cells | None) -> bool:
    """A text or an emptied figure must not linger in a file that is sent on."""
    pairs = zip_longest(chain(*old or ()), chain(*new or ()), fillvalue="")
    return any(was not in ("", now) and (isinstance(was, str) or now == "") for was, now in pairs)


def _references_in(chart: Element) -> list[Element]:
    return list(chart.iter(*(f"{{*}}{name}" for name in (*_CACHES, *_NEWER_REFERENCES))))


def _formula(reference: Element) -> str:
    return reference.findtext("{*}f") or ""


def _read(workbook: Workbook, formulas: set[str]) -> dict[str, _Cells | None]:
    """None for one that is more than a list of ranges, such as a name with OFFSET."""
    areas = {formula: _areas(workbook, formula) for formula in formulas}
    values = dict(workbook.read(_region_of(areas.values())))
    return {formula: None if found is None else list(_rows(found, values)) for formula, found in areas.items()}


def _region_of(references: Iterable[list[tuple[str, Area]] | None]) -> Region:
    region = Region()
    for sheet, area in (each for areas in references for each in areas or ()):
        region.add_area(sheet, area)
    return region


def _areas(workbook: Workbook, formula: str) -> list[tuple[str, Area]] | None:
    if BROKEN_REFERENCE in formula:
        return []
    tokens = [token for token in workbook.names.resolved(formula, "", 1, 1) if token.text not in ("(", ",", ")")]
    if not tokens or any(token.kind != "area" or token.is_external for token in tokens):
        return None
    areas = [(token.sheet or "", Area.parse(token.text)) for token in tokens]
    return areas if sum(area.height * area.width for _, area in areas) < _MOST_POINTS else None


def _rows(
    areas: Sequence[tuple[str, Area]],
    values: Mapping[Position, Cell],
    is_left_out: Callable[[Position], bool] = lambda position: False,
) -> Iterator[list[Cell]]:
    for sheet, area in areas:
        for row in range(area.top, area.bottom + 1):
            positions = ((sheet, row, column) for column in range(area.left, area.right + 1))
            yield [values.get(position, "") for position in positions if not is_left_out(position)]


def _fill(reference: Element, rows: _Cells, workbook: Workbook) -> None:
    name, tag = xml.local_name(reference), Namespace(xml.namespace_of(reference))

    def texts(cells: Sequence[Cell]) -> Iterator[tuple[int, str]]:
        for index, cell in enumerate(cells):
            stored = as_stored(cell, epoch(workbook.is_1904))
            if name.startswith("num") and isinstance(stored, NUMBER):
                yield index, repr(float(stored)).removesuffix(".0")
            elif not name.startswith("num") and cell != "":
                yield index, escape_controls(label_text(cell))

    def points(cells: Sequence[Cell]) -> list[Element]:
        return [tag("pt", text if name in _NEWER_REFERENCES else tag("v", text), idx=at) for at, text in texts(cells)]

    is_one_line = len(rows) == 1 or all(len(row) == 1 for row in rows) or "," in _formula(reference)
    in_one_line = [cell for row in rows for cell in row] if is_one_line else []
    if name in _NEWER_REFERENCES:
        if len(levels := xml.find_all(reference, "lvl")) == 1:
            levels[0][:] = points(in_one_line)
            levels[0].set("ptCount", str(len(in_one_line)))
        return
    if not xml.find_all(reference, _CACHES[name]):
        reference.insert(1, tag(_CACHES[name]))
    [cache] = xml.find_all(reference, _CACHES[name])
    if name == "multiLvlStrRef":
        # The labels' levels are the range's columns, or its rows if the points run across. The innermost is first.
        count = len(xml.find_all(cache, "lvl"))
        runs_across = len(rows) == count != len(rows[0]) if rows else True
        lines = rows if runs_across else [list(column) for column in zip(*rows, strict=False)]
        cache[:] = [
            tag("ptCount", val=max(map(len, lines), default=0)),
            *(tag("lvl", *points(each)) for each in lines[::-1]),
        ]
    else:
        cache[:] = [*xml.find_all(cache, "formatCode"), tag("ptCount", val=len(in_one_line)), *points(in_one_line)]
