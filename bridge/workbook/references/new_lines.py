"""Inserted rows and columns get the looks of their neighbours."""

from functools import cache

from bridge.cells.address import MAX_COLUMNS
from bridge.cells.number_formats import is_date, symbols
from bridge.formulas.insertion import Insertion
from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.rows import Row, StoredCell
from bridge.workbook.sheet_xml import only_rows, rows_in
from bridge.workbook.styles import GENERAL, TEXT, Format
from bridge.workbook.worksheet import columns_of

_ROW_LOOK = ("ht", "customHeight", "s", "customFormat", "outlineLevel")


def looks(move: Move) -> None:
    """Once the cells have moved."""
    if isinstance(insertion := move.cells, Insertion):
        if insertion.axis == "rows":
            _dress_rows(move, insertion)
        else:
            _NewColumns(move, insertion).dress()


def _dress_rows(move: Move, insertion: Insertion) -> None:
    models = _read_rows(move, {block.model for block in insertion.blocks if block.model})
    model_of = {
        line: models[block.model]
        for block in insertion.blocks
        if block.model in models
        for line in insertion.lines_of(block)
    }

    def dress(row: Row) -> None:
        model = model_of[row.number]
        if insertion.moves_whole_lines:
            row.attributes = {name: value for name, value in model.attributes.items() if name in _ROW_LOOK}
            if not float(row.attributes.get("ht", 1)):  # Some programs hide a row so.
                row.attributes = {name: value for name, value in row.attributes.items() if name not in _ROW_LOOK[:2]}
        for column, cell in model.cells.items():
            if cell.style and insertion.band.holds(row.number, column):
                row.cells.setdefault(column, StoredCell()).restyle(cell.style)

    move.sheet.change_rows(sorted(model_of), dress)


def _read_rows(move: Move, numbers: set[int]) -> dict[int, Row]:
    found = dict[int, Row]()
    for chunk in only_rows(move.writer.source.chunks(move.cells.sheet)) if numbers else ():
        found |= {row: Row.parse(row, chunk[start:end]) for row, start, end in rows_in(chunk) if row in numbers}
        if len(found) == len(numbers):
            break
    return found


class _NewColumns:
    def __init__(self, move: Move, insertion: Insertion) -> None:
        self._move, self._insertion, self._styles = move, insertion, move.writer.styles
        self._for_any_value = cache(self._style_for_any_value)
        # The new columns, with the new numbers of their model and of their other neighbour.
        self._blocks: list[tuple[range, int, int]] = []
        for block in insertion.blocks:
            if block.model and (lines := insertion.lines_of(block)):
                left, right = lines.start - 1, lines.stop
                self._blocks.append((lines, right, left) if block.model == block.before else (lines, left, right))

    def dress(self) -> None:
        band, sheet = self._insertion.band, self._move.sheet
        if self._insertion.moves_whole_lines:
            self._copy_widths()
        sheet.change_rows(range(band.top, min(band.bottom, self._last_row()) + 1), self._dress_cells)

    def _last_row(self) -> int:
        return self._move.writer.source.formulas[self._insertion.sheet].last_row

    def _copy_widths(self) -> None:
        for section in self._move.sheet.find("cols"):
            for lines, model, _ in self._blocks:
                for element in [each for each in section if model in columns_of(each)]:
                    new = xml.copy(element, min=lines[0], max=min(lines[-1], MAX_COLUMNS))
                    for name in ("hidden", "collapsed", "bestFit"):
                        new.attrib.pop(name, "")
                    if not float(new.get("width") or 0):
                        new.set("width", str(self._move.sheet.usual_width))
                    if style := int(new.get("style") or 0):
                        new.set("style", str(self._for_any_value(style, 0)))
                    section.append(new)
            section[:] = sorted(section, key=lambda element: columns_of(element).start)

    def _dress_cells(self, row: Row) -> None:
        body = self._insertion.body
        is_heading = body is not None and row.number < body.top
        for lines, model, other in self._blocks:
            if model in row.cells and (style := row.cells[model].style):
                if not is_heading:
                    style = self._for_any_value(style, row.cells[other].style if other in row.cells else 0)
                for column in lines:
                    row.cells.setdefault(column, StoredCell()).restyle(style)

    def _style_for_any_value(self, style: int, other: int) -> int:
        """An amount beside a date must not show as a date, unless it stands between two."""
        code = self._styles.number_format(style)
        is_special = code == TEXT or is_date(code) or "%" in symbols(code) or symbols(code).startswith("00")
        if is_special and code != self._styles.number_format(other):
            return self._styles.changed(style, Format(GENERAL))
        return style
