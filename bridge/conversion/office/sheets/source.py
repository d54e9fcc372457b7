"""Which cells of a sheet are printed, and what they hold."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import astuple, replace
from datetime import date, time
from functools import cache, cached_property
from itertools import pairwise

from bridge.calculation.recalculation import Recalculation
from bridge.cells.address import EVERY_CELL, MAX_COLUMNS, MAX_ROWS, OPEN, Area, BadRange, column_number
from bridge.cells.number_formats import epoch
from bridge.cells.values import Cell
from bridge.conversion import errors
from bridge.conversion.office.sheets.drawings import drawn_areas
from bridge.conversion.office.sheets.printout import Place, PrintedCell, Printout
from bridge.formulas.tokens import Token
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.tables.appearance.xlsx import around_the_rows
from bridge.workbook.features.defined_names import PRINT_AREA, PRINT_TITLES
from bridge.workbook.features.ranges import bounded
from bridge.workbook.results import with_results
from bridge.workbook.rows import Row, as_stored, number_xml
from bridge.workbook.sheet_xml import FILLED_CELL, only_rows, rows_in
from bridge.workbook.styles import Styles
from bridge.workbook.workbook import Workbook
from bridge.workbook.worksheet import MAIN, columns_of

MOST_CELLS = 500_000

# Empty cells with borders are printed, as on a form. Those farther than this from any value were ruled by accident.
_FORM_ROWS, _FORM_COLUMNS = 200, 30


class SourceSheet:
    def __init__(
        self, workbook: Workbook, name: str, styles: Styles, results: Recalculation, cells: str | None
    ) -> None:
        """`cells` is a range that takes the place of the print area."""
        self.workbook, self.name, self._styles = workbook, name, styles
        self.worksheet = around_the_rows(workbook, name)
        self._titles = [] if cells else self._named(PRINT_TITLES)
        self._areas = [self._with_its_drawings(Area.parse(cells))] if cells else self._named(PRINT_AREA)
        is_fitted = bool(cells) or xml.is_on(self.worksheet.find("sheetPr", "pageSetUpPr"), "fitToPage")
        breaks = [] if is_fitted else self.worksheet.find("colBreaks", "brk")
        self._column_breaks = {int(each.get("id", 0)) + 1 for each in breaks}
        self._hidden_columns = hidden_columns(workbook, name)
        self._rows: dict[int, Row] = {}
        self._values: dict[Place, Cell] = {}
        self._hidden_rows: set[int] = set()
        self.cell_count = 0
        self._read(results)

    def printouts(self, points_per_width: float) -> Iterator[Printout]:
        """One for each print area that has anything to show, and for each part of it between column breaks."""
        width_of = cache(self.worksheet.width_of)
        for area, is_bounded in self._printed_areas():
            rows = _lines([area, *(each for each in self._titles if each.right == OPEN)], "rows", self._hidden_rows)
            repeated = (each for each in self._titles if each.bottom == OPEN)
            columns = _lines([area, *repeated], "columns", self._hidden_columns)
            if len(rows) * len(columns) > 2 * MOST_CELLS:
                raise errors.TooManyCells(name=self.workbook.path.name, limit=MOST_CELLS)
            if rows and columns:
                printout = Printout(self.name, rows, columns, is_bounded, titles=self._titles)
                printout.widths = {at: width_of(each) * points_per_width for at, each in enumerate(columns, 1)}
                self._fill(printout)
                yield printout

    def _printed_areas(self) -> Iterator[tuple[Area, bool]]:
        """Each with whether its edges were chosen. The converter passes over column breaks."""
        used = self._used_area()
        for area in self._areas or [EVERY_CELL]:
            if used and area.overlaps(used):
                area = _without_empty_expanse(bounded(area), used)
                starts = sorted(each for each in self._column_breaks if area.left < each <= area.right)
                for left, beyond in pairwise([area.left, *starts, area.right + 1]):
                    yield replace(area, left=left, right=beyond - 1), bool(self._areas or starts)

    def _with_its_drawings(self, area: Area) -> Area:
        """A chart that is partly in it is shown whole."""
        parts = [area, *filter(area.overlaps, drawn_areas(self.workbook.package, self.worksheet))]
        tops, lefts, bottoms, rights = zip(*map(astuple, parts), strict=True)
        return Area(min(tops), min(lefts), max(bottoms), max(rights))

    def _named(self, name: str) -> list[Area]:
        """None where the name is a formula, such as one with OFFSET: all the sheet is then printed."""
        meaning = self.workbook.names.expanded([Token("name", name)], self.name, 1, 1)
        tokens = [each for each in meaning if each.text.strip(" ,()")]
        with suppress(BadRange):
            return [Area.parse(each.text) for each in tokens] if all(each.kind == "area" for each in tokens) else []
        return []

    def _read(self, results: Recalculation) -> None:
        wanted = [*(self._areas or [EVERY_CELL]), *self._titles]
        last, last_filled = max(area.bottom for area in self._areas or [EVERY_CELL]), wanted[0].top
        reader, day_zero = self.workbook.cell_reader, epoch(self.workbook.is_1904)
        with closing(self.workbook.chunks(self.name)) as chunks:
            for chunk in with_results(chunks, self.name, results) if results.affected else only_rows(chunks):
                for number, start, end in rows_in(chunk):
                    if number > last:
                        return
                    if not any(area.top <= number <= area.bottom for area in wanted):
                        continue
                    row = Row.parse(number, chunk[start:end])
                    last_filled = number if any(cell.content for cell in row.cells.values()) else last_filled
                    if number <= last_filled + _FORM_ROWS:
                        self._rows[number] = row
                    if row.attributes.get("hidden") in ("1", "true") or float(row.attributes.get("ht", 1)) == 0:
                        self._hidden_rows.add(number)
                    for letters, _, *found in FILLED_CELL.findall(chunk, start, end):
                        value = reader.cell(*found, as_stored=True) if any(found[1:]) else ""
                        value = (as_stored(value, day_zero) or 0.0) if isinstance(value, date | time) else value
                        self._values[number, column_number(letters)] = value
                    if number not in self._hidden_rows:
                        self._count(row, wanted)

    def _count(self, row: Row, wanted: list[Area]) -> None:
        filled = (column for column, cell in row.cells.items() if cell.content)
        self.cell_count += sum(any(area.holds(row.number, column) for area in wanted) for column in filled)
        if self.cell_count > MOST_CELLS:
            raise errors.TooManyCells(name=self.workbook.path.name, limit=MOST_CELLS)

    def _used_area(self) -> Area | None:
        """From A1 to the last value, picture or ruled cell."""
        corners = [place for place, value in self._values.items() if value != "" and self._is_shown(place)]
        corners += [(area.bottom, area.right) for area in drawn_areas(self.workbook.package, self.worksheet)]
        if not corners:
            return None
        bottom, right = map(max, zip(*corners, strict=True))
        near = Area(1, 1, bottom + _FORM_ROWS, right + _FORM_COLUMNS)
        marked = [
            (number, column)
            for number, row in self._rows.items()
            for column, cell in row.cells.items()
            if self._styles.ruled_sides(cell.style) or (self._styles.part(cell.style, "fill") > 1 and number <= bottom)
        ]
        merged = [
            (each.bottom, each.right) for each in self.worksheet.merges() if (each.top, each.left) in self._values
        ]
        for places in (marked, merged):
            rows, columns = zip((bottom, right), *places, strict=True)
            bottom = max(rows) if max(rows) < near.bottom else bottom
            right = max(columns) if max(columns) < near.right else right
        return Area(1, 1, bottom, right)

    def _is_shown(self, place: Place) -> bool:
        return place[0] not in self._hidden_rows and place[1] not in self._hidden_columns

    def _fill(self, printout: Printout) -> None:
        column_styles = self.worksheet.column_styles()
        for down, number in enumerate(printout.rows, 1):
            row = self._rows.get(number) or Row(number)
            if "ht" in row.attributes:
                printout.heights[down] = float(row.attributes["ht"])
            for across, column in enumerate(printout.columns, 1):
                if (style := column_styles.style_in(row, column)) or column in row.cells:
                    printout.cells[down, across] = self._cell(number, column, style)
        for merge in self.worksheet.merges():
            if part := printout.part_of(merge):
                for place in part.cells():
                    printout.cells[place] = PrintedCell(printout.cells.get(place, PrintedCell(0)).style)
                # Its text shows in what is left of it, even if its first cell is hidden.
                if (first := self._rows.get(merge.top)) and merge.left in first.cells:
                    style = first.cells[merge.left].style
                    printout.cells[part.top, part.left] = self._cell(merge.top, merge.left, style)
                if not part.is_one_cell:
                    printout.merges[part.top, part.left] = part

    def _cell(self, row: int, column: int, style: int) -> PrintedCell:
        cell = PrintedCell(style, self._values.get((row, column), ""))
        if isinstance(cell.value, str) and cell.value:
            stored = self._rows[row].cells[column]
            if stored.attributes.get("t") == "s":
                cell.runs = self._rich_texts.get(stored.content)
            elif stored.content.startswith("<is><r>"):
                cell.runs = xml.parse(stored.content.replace("<is>", f'<is xmlns="{MAIN.uri}">', 1))
        return cell

    @cached_property
    def _rich_texts(self) -> dict[str, Element]:
        """The shared texts that are in several fonts or colours, by what a cell holds in order to show one."""
        found = {}
        for part in self.workbook.package.linked(self.workbook.part, "sharedStrings"):
            with self.workbook.package.open(part) as stream:
                items = enumerate(xml.stream_elements(stream, "{*}si"))
                found = {number_xml(str(at)): xml.copy(item) for at, item in items if _is_all_runs(item)}
        return found


def _is_all_runs(text: Element) -> bool:
    return bool(xml.find_all(text, "r")) and not xml.find_all(text, "t")


def hidden_columns(workbook: Workbook, sheet: str) -> set[int]:
    """One that was dragged shut has no width, and may have no other mark."""
    columns = around_the_rows(workbook, sheet).find("cols", "col")
    hidden = (each for each in columns if xml.is_on([each], "hidden") or float(each.get("width") or 1) == 0)
    return {column for each in hidden for column in columns_of(each)}


def _without_empty_expanse(area: Area, used: Area) -> Area:
    """Whole rows and columns end where the sheet's contents do."""
    bottom = used.bottom if area.bottom == MAX_ROWS or area.bottom > used.bottom + _FORM_ROWS else area.bottom
    right = used.right if area.right == MAX_COLUMNS or area.right > used.right + _FORM_COLUMNS else area.right
    return replace(area, bottom=bottom, right=right)


def _lines(areas: Iterable[Area], axis: str, hidden: set[int]) -> list[int]:
    """The first area's rows or columns, after those of the others that come before them."""
    own, *titles = (range(a.top, a.bottom + 1) if axis == "rows" else range(a.left, a.right + 1) for a in areas)
    earlier = (line for lines in titles for line in range(lines.start, min(lines.stop, own.start)))
    return [line for line in (*earlier, *own) if line not in hidden]
