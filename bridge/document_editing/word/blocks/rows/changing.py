"""Inserting, deleting and moving the rows of a table."""

import re
from collections.abc import Sequence

from bridge.cells.units import unit_named
from bridge.cells.values import heading_key
from bridge.document_editing.tables.figures import Figure
from bridge.document_editing.tables.periods import moved_on, with_period_of, without_period
from bridge.document_editing.word.blocks import errors
from bridge.document_editing.word.blocks.choosing import Chooser, Rows, only_one
from bridge.document_editing.word.blocks.consequences import report_added, tell_of_removal
from bridge.document_editing.word.blocks.rows.new_rows import NewRows, Values
from bridge.document_editing.word.blocks.rows.records import RecordTable
from bridge.document_editing.word.blocks.rows.typed_figures import keep_figures_right
from bridge.document_editing.word.edit import WordEdit
from bridge.language import Text
from bridge.mail_merge.records import Records
from bridge.notes import quoted, warning
from bridge.ooxml.xml import Element
from bridge.tables.layout.row_labels import label_of
from bridge.word.blocks import tables
from bridge.word.blocks.moving import Move
from bridge.word.blocks.placing import Stretch, remove
from bridge.word.limits import Limit
from bridge.word.markup import ancestor

_ROWS = Limit(10_000, Text("rows in a Word table", "行/每个 Word 表格"))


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
        own = RecordTable(chooser, named.table)
        at = own.place_of(named.elements[-1]) + 1 if after else own.place_of(named.elements[0])
        at = max(at, own.start) if after else at  # Never amid the headings.
    else:
        own = RecordTable(chooser, chooser.table(table).blocks[0])
        at = own.end_of_records()
    maker = NewRows(chooser, own, at)
    if isinstance(rows, str):
        rows = _queried_for(edit, own, maker, rows)
    _put(edit, own, maker, rows)


def replace_records(edit: WordEdit, chooser: Chooser, rows: Sequence[Sequence[str]] | str, table: str | None) -> None:
    """`rows` may be a query. The table's own header and total stay, in the place of any that come with them."""
    own = RecordTable(chooser, chooser.table(table).blocks[0])
    names = edit.inputs.query(rows).columns if isinstance(rows, str) else next(iter(rows), ())
    if _move_periods_on(edit, chooser, own, names):
        own = RecordTable(chooser := Chooser(edit), own.element)
    old = [row for row in own.body if own.kinds[row] in ("record", "part")]
    if old and old != own.body[own.body.index(old[0]) :][: len(old)]:
        raise errors.HasSubtotals
    maker = NewRows(chooser, own, own.rows.index(old[0]) if old else own.start)
    if isinstance(rows, str):
        rows = _queried_for(edit, own, maker, rows)
    elif rows and maker.are_headings(rows[0]):
        rows = maker.by_heading(rows[0], rows[1:])
    if len(rows) > 1 and "total" in own.kinds.values() and _is_a_total(rows[-1], rows[-2]):
        rows = rows[:-1]
    _put(edit, own, maker, rows)
    if old:
        delete_rows(edit, chooser, [row.element for row in old])


def _move_periods_on(edit: WordEdit, chooser: Chooser, table: RecordTable, names: Sequence[str]) -> bool:
    """October's figures must not stand under September. Gives whether a heading changed."""
    headings = list(map(table.heading_of, range(table.width)))
    later = moved_on(headings, names)
    for column, at in later.items():
        row = next(row for row in reversed(table.rows[: table.start]) if table.texts[row][column])
        cell = next(cell for cell in row.cells if cell.column == column)
        placed = next(each for each in chooser.paragraphs_in([cell.element]) if without_period(each.text))
        heading = with_period_of(placed.text, names[at])
        edit.text_of(placed.paragraph).replace(0, len(placed.text), heading)
        edit.changed(placed.location, placed.text, heading)
    return bool(later)


def _queried_for(edit: WordEdit, table: RecordTable, maker: NewRows, sql: str) -> Sequence[Sequence[str]]:
    """A column that is named without its heading's 万元 may well be in yuan."""
    names, rows = queried(edit, sql)
    for heading in dict.fromkeys(map(table.heading_of, range(table.width))):
        bracket = re.search(r"\((.+)\)$", heading_key(heading))
        unit = unit_named(bracket[1]) if bracket else None
        if unit and (unit.power or 0) > 0 and heading_key(heading) not in map(heading_key, names):
            en = "The query's figures went under {heading} as they were. Check that they are in that unit."
            zh = "查询得到的数字原样填在了 {heading} 列，请核对单位是否一致。"
            edit.note(warning("unit", en, zh, heading=quoted(heading)))
    return maker.by_heading(names, rows)


def _is_a_total(last: Sequence[str], above: Sequence[str]) -> bool:
    """ROLLUP gives it no label."""
    label, label_above = (next((text for text in row if text and not Figure.read(text)), "") for row in (last, above))
    return label_of(label) == "total" if label else bool(label_above)


def _put(edit: WordEdit, table: RecordTable, maker: NewRows, rows: Sequence[Values]) -> None:
    if not rows:
        raise errors.NothingToInsert
    _ROWS.check(len(rows))
    new = maker.make(rows)
    tables.put_rows(edit.tracker, table.rows[max(maker.at - 1, 0)].element, new, is_after=maker.at > 0)
    keep_figures_right(edit, table)
    report_added(edit, new)


def delete_rows(edit: WordEdit, chooser: Chooser, rows: Sequence[Element]) -> None:
    by_table: dict[Element | None, dict[Element, None]] = {}
    for row in rows:
        by_table.setdefault(ancestor(row, "tbl"), {})[row] = None
    chooser.report_removed(rows)
    for table, gone in by_table.items():
        assert table is not None
        own, story = RecordTable(chooser, table), chooser.paragraphs_in([table])[0].story
        tell_of_removal(edit, chooser, Stretch(story, list(gone)))
        if len(gone) == len(own.rows):
            remove(edit.tracker, Stretch(story, [table]))
        else:
            tables.remove_rows(edit.tracker, table, gone)
            keep_figures_right(edit, own)


def move_rows(edit: WordEdit, chooser: Chooser, moved: Rows, after: str | None, before: str | None) -> None:
    only_one(after=after, before=before)
    own, target = RecordTable(chooser, moved.table), chooser.rows(after or before or "")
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
    keep_figures_right(edit, own)
    report_added(edit, move.copies)
