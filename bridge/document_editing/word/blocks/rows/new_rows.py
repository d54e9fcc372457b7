"""New rows that look like a table's records."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from bridge.document_editing.tables.figures import Figure, FigureForm
from bridge.document_editing.tables.headings import column_headed
from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.choosing import Chooser
from bridge.document_editing.word.blocks.composing import paragraph_like
from bridge.document_editing.word.blocks.rows.records import RecordTable
from bridge.notes import listed, quoted
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.word.blocks import tables
from bridge.word.blocks.tables import TableRow
from bridge.word.markup import find, find_every, w
from bridge.word.properties import properties_of, set_property

Values = Sequence[str] | Mapping[str, str]
"""Of one row, in order or by heading."""

_MOST_HEADINGS = 30
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][\d,]*)(?:\.\d+)?")


class NewRows:
    """Rows for one place in a table, which look like the records there."""

    def __init__(self, chooser: Chooser, table: RecordTable, at: int) -> None:
        self._chooser, self._table, self.at = chooser, table, at
        self._models = _models(table, at)
        self._columns = [cell.column for cell in self._models[0].cells]
        self._headings = list(map(table.heading_of, self._columns))
        self._forms = {column: _form_of(table, column) for column in self._columns}

    def are_headings(self, row: Sequence[str]) -> bool:
        return 2 * sum(self._cell_headed(text) is not None for text in row) >= max(len(row), 1)

    def by_heading(self, names: Sequence[str], rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
        """A query's columns go under the headings that they name, and the others fill the rest in order."""
        named = {at: cell for at, name in enumerate(names) if (cell := self._cell_headed(name)) is not None}
        others = [at for at in range(len(names)) if at not in named]
        free = [cell for cell in range(len(self._columns)) if cell not in named.values()]
        if self._table.is_numbered and free[:1] == [0] and len(free) > len(others):
            del free[0]
        if len(set(named.values())) < len(named) or (others and len(others) != len(free)):
            return rows
        source = {cell: at for at, cell in (*named.items(), *zip(others, free, strict=False))}
        return [[row[source[cell]] if cell in source else "" for cell in range(len(self._columns))] for row in rows]

    def make(self, rows: Sequence[Values]) -> list[Element]:
        # A merged cell goes on through the new rows while they leave it empty or repeat it.
        merged = {column: top for column in self._columns if (top := self._merged_above(column)) is not None}
        below = self._table.rows[self.at : self.at + 1]
        spanning = {cell.column for row in below for cell in row.cells if cell.is_merged_upward}
        new = []
        for number, values in enumerate(rows):
            model, cells = self._models[number % len(self._models)], []
            for column, text in zip(self._columns, self._in_order(values), strict=True):
                if column in merged and text not in ("", "↑", merged[column]):
                    if column in spanning:
                        raise errors.InsideMergedCell(value=quoted(text), merged=quoted(merged[column]))
                    del merged[column]
                cells.append(self._cell(model, column, None if column in merged else self._spelled(text, column)))
            new.append(tables.row_like(model.element, cells))
        return new

    def _in_order(self, values: Values) -> list[str]:
        """One for each cell. Like read_file, a model may give an empty one for each that a merged cell covers."""
        columns, headings = self._columns, listed(map(quoted, self._headings), _MOST_HEADINGS)
        if isinstance(values, Mapping):
            texts = [""] * len(columns)
            for name, text in values.items():
                if (cell := self._cell_headed(name)) is None:
                    raise errors.NoSuchColumn(name=quoted(name), headings=headings)
                texts[cell] = text
            return texts
        if len(values) == len(columns):
            return list(values)
        if len(values) == len(columns) - 1 and self._table.is_numbered and not values[0].isdecimal():
            return ["", *values]
        if len(values) == self._table.width and not any(text for at, text in enumerate(values) if at not in columns):
            return [values[column] for column in columns]
        raise errors.WrongRowLength(given=len(values), cells=len(columns), headings=headings)

    def _cell_headed(self, name: str) -> int | None:
        return column_headed(name, self._headings)

    def _spelled(self, text: str, column: int) -> str:
        """Beside ¥1,800.00, 1230 is ¥1,230.00. No digit is lost."""
        form = self._forms[column]
        figure = form and _PLAIN_NUMBER.fullmatch(text) and (Figure.read(text, form.point) or Figure.read(text))
        return form.write(figure.number) if form and figure and form.rounded(figure.number) == figure.number else text

    def _cell(self, model: TableRow, column: int, text: str | None) -> Element:
        """With no text, it is merged with the one above."""
        own, rows = model.cell_at(column), self._table.rows
        assert own is not None
        source = (own.is_merged_upward and tables.top_of_merge(rows, rows.index(model), column)) or own
        like = tables.likeness_in(source.element)
        if find(like.paragraph, "numPr") is not None and re.fullmatch(r"\d+[.、]?", text or ""):
            text = ""  # Word numbers this column itself.
        cell = tables.cell_like(own.element, [paragraph_like(like, line) for line in (text or "").split("\n")])
        if text is None:
            set_property(properties_of(cell), w("vMerge"))
        if not self._table.records:
            xml.remove(
                each for path in ("tcPr/shd", ".//b", ".//bCs", ".//cnfStyle") for each in find_every(cell, path)
            )
        return cell

    def _merged_above(self, column: int) -> str | None:
        """The text of the merged cell that the row before the place has in that column."""
        rows, at = self._table.rows, self.at
        top, below = tables.top_of_merge(rows, at - 1, column), rows[at].cell_at(column) if at < len(rows) else None
        is_open = at > self._table.start or (below is not None and below.is_merged_upward)
        if top and is_open and find(top.element, "tcPr/vMerge") is not None:
            return self._chooser.cell_text(top.element)
        return None


def _models(table: RecordTable, at: int) -> list[TableRow]:
    """The record nearest to a place. If they are shaded in turns, the two that new ones take after in turns."""
    above = set(table.rows[:at])
    earlier = [row for row in table.records if row in above]
    shades = [[xml.canonical(each) for each in find_every(row.element, "tc/tcPr/shd")] for row in table.records[:4]]
    is_banded = len(shades) > 2 and shades[0] == shades[2] and all(one != other for one, other in pairwise(shades))
    if is_banded and len(earlier) != 1:
        return earlier[-2:] or table.records[:2]
    return earlier[-1:] or table.records[:1] or [table.rows[table.start - 1]]


def _form_of(table: RecordTable, column: int) -> FigureForm | None:
    """That of a column of amounts which are all written alike. Bare digits may be ids or years, and have none."""
    figures = [figure for row in table.records if (figure := table.figures[row][column])]
    if len({(figure.unit, figure.places) for figure in figures}) != 1 or figures[0].after.strip() not in (
        "",
        "元",
        "€",
    ):
        return None
    is_bare = all(each.digits.isdecimal() and not (each.places or any(each.unit)) for each in figures)
    return None if is_bare else FigureForm(figures, table.point)
