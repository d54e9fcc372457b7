"""Inserting, deleting and moving the rows of a table."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from bridge.cells.values import heading_key
from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.choosing import Chooser, Rows, only_one
from bridge.document_editing.word.blocks.composing import paragraph_like
from bridge.document_editing.word.blocks.consequences import report_added, tell_of_removal
from bridge.document_editing.word.edit import WordEdit
from bridge.language import Text
from bridge.mail_merge.records import Records
from bridge.notes import listed, note, quoted, warning
from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.tables.layout.row_labels import label_of
from bridge.word.blocks import tables
from bridge.word.blocks.moving import Move
from bridge.word.blocks.placing import Stretch, remove
from bridge.word.blocks.tables import TableRow
from bridge.word.limits import Limit
from bridge.word.markup import ancestor, find, find_every, w
from bridge.word.properties import properties_of, set_property

Values = Sequence[str] | Mapping[str, str]
"""Of one row, in order or by heading."""

_ROWS = Limit(10_000, Text("rows in a Word table", "行/每个 Word 表格"))
_MOST_HEADINGS = 30


def queried(edit: WordEdit, sql: str) -> tuple[list[str], list[list[str]]]:
    """A query's headings and rows, as a document words them."""
    answer = edit.inputs.query(sql)
    _ROWS.check(answer.rows.total)
    records = Records(answer)
    for told in records.notes(records.columns):
        if told.kind != "blank":
            edit.note(told)
    rows = (records.values(row, edit.language, is_listed=True) for row in records.rows)
    return records.columns, [list(map(values, records.columns)) for values in rows]


class _Table:
    def __init__(self, chooser: Chooser, element: Element) -> None:
        self.rows, self._chooser = tables.rows_of(element), chooser
        self.start = tables.header_length(self.rows)
        self.totals = [row for row in self.rows[self.start :] if self._is_total(row)]
        self.records = tables.usual_rows([row for row in self.rows[self.start :] if row not in self.totals])

    def texts(self, row: TableRow) -> list[str]:
        return [self._chooser.cell_text(cell.element) for cell in row.cells]

    def place_of(self, row: Element) -> int:
        return [each.element for each in self.rows].index(row)

    def end_of_records(self) -> int:
        """Before the totals, and the empty rows that a form leaves for more."""
        filled = next((row for row in reversed(self.records) if any(self.texts(row))), None)
        return self.rows.index(filled) + 1 if filled else self.start

    def models(self, at: int) -> list[TableRow]:
        """The record nearest to a place. If they are shaded in turns, the two that new ones take after in turns."""
        above = set(self.rows[:at])
        earlier = [row for row in self.records if row in above]
        shades = [[xml.canonical(each) for each in find_every(row.element, "tc/tcPr/shd")] for row in self.records[:4]]
        is_banded = len(shades) > 2 and shades[0] == shades[2] and all(one != other for one, other in pairwise(shades))
        return (
            earlier[-2:]
            if is_banded and len(earlier) > 1
            else earlier[-1:] or self.records[:1] or [self.rows[self.start - 1]]
        )

    def headings(self, model: TableRow) -> list[str]:
        """Of each of its cells, the lowest one."""
        cells = (tables.top_of_merge(self.rows, self.start - 1, cell.column) for cell in model.cells)
        return [self._chooser.cell_text(cell.element) if cell else "" for cell in cells]

    def new_rows(self, at: int, rows: Sequence[Values]) -> list[Element]:
        models = self.models(at)
        headings = self.headings(models[0])
        # A merged cell goes on through the new rows while they leave it empty or repeat it.
        merged = {
            cell.column: top for cell in models[0].cells if (top := self._merged_above(at, cell.column)) is not None
        }
        spanning = {cell.column for row in self.rows[at : at + 1] for cell in row.cells if cell.is_merged_upward}
        new = []
        for number, values in enumerate(rows):
            model, cells = models[number % len(models)], []
            for cell, text in zip(model.cells, _in_order(values, model, headings), strict=True):
                if cell.column in merged and text not in ("", "↑", merged[cell.column]):
                    if cell.column in spanning:
                        raise errors.InsideMergedCell(value=quoted(text), merged=quoted(merged[cell.column]))
                    del merged[cell.column]
                cells.append(self._cell(model, cell.column, None if cell.column in merged else text))
            new.append(tables.row_like(model.element, cells))
        return new

    def _cell(self, model: TableRow, column: int, text: str | None) -> Element:
        """With no text, it is merged with the one above."""
        own = model.cell_at(column)
        assert own is not None
        source = (own.is_merged_upward and tables.top_of_merge(self.rows, self.rows.index(model), column)) or own
        like = tables.likeness_in(source.element)
        if find(like.paragraph, "numPr") is not None and re.fullmatch(r"\d+[.、]?", text or ""):
            text = ""  # Word numbers this column itself.
        cell = tables.cell_like(own.element, [paragraph_like(like, line) for line in (text or "").split("\n")])
        if text is None:
            set_property(properties_of(cell), w("vMerge"))
        if not self.records:
            xml.remove(
                each for path in ("tcPr/shd", ".//b", ".//bCs", ".//cnfStyle") for each in find_every(cell, path)
            )
        return cell

    def _merged_above(self, at: int, column: int) -> str | None:
        """The text of the merged cell that the row before a place has in that column."""
        top = tables.top_of_merge(self.rows, at - 1, column)
        below = self.rows[at].cell_at(column) if at < len(self.rows) else None
        is_open = at > self.start or (below is not None and below.is_merged_upward)
        if top and is_open and find(top.element, "tcPr/vMerge") is not None:
            return self._chooser.cell_text(top.element)
        return None

    def _is_total(self, row: TableRow) -> bool:
        first = next(filter(None, self.texts(row)), "")
        return label_of(first) in ("total", "maybe total")


def insert_rows(
    edit: WordEdit,
    chooser: Chooser,
    rows: Sequence[Values] | str,
    table: int | str | None,
    after: str | None,
    before: str | None,
) -> None:
    """`rows` may be a query."""
    if beside := after or before:
        only_one(after=after, before=before)
        named = chooser.rows(beside, table=table)
        own = _Table(chooser, named.table)
        at = own.place_of(named.elements[-1]) + 1 if after else own.place_of(named.elements[0])
        at = max(at, own.start) if after else at  # Never amid the headings.
    else:
        own = _Table(chooser, chooser.table(table).blocks[0])
        at = own.end_of_records()
    if isinstance(rows, str):
        columns, found = queried(edit, rows)
        known = set(map(heading_key, own.headings(own.models(at)[0])))
        is_by_heading = known.issuperset(map(heading_key, columns))
        rows = [dict(zip(columns, row, strict=True)) for row in found] if is_by_heading else found
    if not rows:
        raise errors.NothingToInsert
    _ROWS.check(len(rows))
    new = own.new_rows(at, rows)
    tables.put_rows(edit.tracker, own.rows[max(at - 1, 0)].element, new, is_after=at > 0)
    report_added(edit, new)
    _tell_of_figures(edit, own, is_at_end=at >= own.end_of_records())


def delete_rows(edit: WordEdit, chooser: Chooser, rows: Sequence[Element]) -> None:
    by_table: dict[Element | None, dict[Element, None]] = {}
    for row in rows:
        by_table.setdefault(ancestor(row, "tbl"), {})[row] = None
    chooser.report_removed(rows)
    for table, gone in by_table.items():
        assert table is not None
        own, story = _Table(chooser, table), chooser.paragraphs_in([table])[0].story
        tell_of_removal(edit, chooser, Stretch(story, list(gone)))
        if len(gone) == len(own.rows):
            remove(edit.tracker, Stretch(story, [table]))
        else:
            _tell_of_figures(edit, own, is_at_end=False, gone=gone)
            tables.remove_rows(edit.tracker, table, gone)


def move_rows(edit: WordEdit, chooser: Chooser, moved: Rows, after: str | None, before: str | None) -> None:
    only_one(after=after, before=before)
    own, target = _Table(chooser, moved.table), chooser.rows(after or before or "")
    if target.table is not moved.table:
        raise errors.IntoAnotherTable
    beside = target.elements[-1 if after else 0]
    if beside in moved.elements:
        raise errors.IntoItself
    edges = own.place_of(moved.elements[0]), own.place_of(moved.elements[-1]) + 1, own.place_of(beside) + bool(after)
    if any(row.is_merged_upward for edge in edges for row in own.rows[edge : edge + 1]):
        raise errors.RowsAreMerged
    chooser.report_removed(moved.elements)
    move = Move(edit.file, edit.tracker, moved.elements)
    tables.put_rows(edit.tracker, beside, move.copies, is_after=bool(after))
    tables.remove_rows(edit.tracker, moved.table, moved.elements)
    move.finish()
    report_added(edit, move.copies)


def _in_order(values: Values, model: TableRow, headings: Sequence[str]) -> list[str]:
    """One for each cell. read_file shows an empty column for each that a merged cell covers, and a model may too."""
    named = listed((quoted(heading) for heading in headings), _MOST_HEADINGS)
    if isinstance(values, Mapping):
        keys, texts = list(map(heading_key, headings)), [""] * len(headings)
        for name, text in values.items():
            if heading_key(name) not in keys:
                raise errors.NoSuchColumn(name=quoted(name), headings=named)
            texts[keys.index(heading_key(name))] = text
        return texts
    columns = [cell.column for cell in model.cells]
    if len(values) == len(columns):
        return list(values)
    if len(values) == columns[-1] + model.cells[-1].span and not any(
        text for at, text in enumerate(values) if at not in columns
    ):
        return [values[column] for column in columns]
    raise errors.WrongRowLength(given=len(values), cells=len(columns), headings=named)


def _tell_of_figures(
    edit: WordEdit, table: _Table, *, is_at_end: bool, gone: Mapping[Element, None] | None = None
) -> None:
    """Typed totals and running numbers do not follow the rows."""
    if any(row.element not in (gone or ()) for row in table.totals):
        en = "The table's total was not recalculated. Check it, and change it with replace."
        edit.note(warning("total", en, "表格中的合计没有重新计算。请核对，并用 replace 修改。"))
    firsts = [table.texts(row)[0] for row in table.records]
    if not is_at_end and len(firsts) > 1 and firsts == [str(number) for number in range(1, len(firsts) + 1)]:
        en = "The rows' numbers are typed, so the other rows keep theirs."
        edit.note(note("typed_numbers", en, "序号是手工输入的，其他行的序号没有改变。"))
