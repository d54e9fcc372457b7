"""Rows added after a table's last record. A total or notes under it move down, and the total takes them in."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

from bridge.cells.address import MAX_ROWS, OPEN, Area
from bridge.cells.region import Region
from bridge.cells.values import heading_key
from bridge.editing import errors
from bridge.editing.editor import Editor
from bridge.editing.edits import Content
from bridge.editing.ending import end_of
from bridge.editing.following import Following
from bridge.editing.guards import chart_references, pivot_areas
from bridge.editing.table import Table, table_for, without_neighbours
from bridge.editing.typed_totals import renew_typed_totals
from bridge.formulas.insertion import Insertion
from bridge.language import Text, some
from bridge.notes import note

Record = Mapping[str, Any] | Sequence[Any]


def append(
    editor: Editor, sheet: str, records: Sequence[Record], content_of: Callable[[Any, int, int], Content]
) -> None:
    edits = editor.edits[sheet]
    if edits.cleared:
        raise errors.ClearedAndAppended
    keys = list(dict.fromkeys(chain(*(each for each in records if isinstance(each, Mapping)))))
    table = None if sheet in editor.added else table_for(editor, sheet, keys)
    if table and table.columns:
        placed = _by_column(editor, sheet, records, table.columns)
        given = set(chain(*placed)) or set(table.columns.values())
        rows = _prepare(editor, without_neighbours(table, given, editor.book.formulas[sheet].runs), given, placed)
    else:
        placed = _by_column(editor, sheet, records, {key: at for at, key in enumerate(keys, 1)})
        edits.put(1, 1, [keys])
        rows = edits.appended = range(first := 2 if keys else 1, first + len(records))
    en, zh = "Appended {rows:row} to {sheet}, from row {first}.", "已在 {sheet} 中从第 {first} 行起追加 {rows:,} 行。"
    editor.notes.insert(0, note("appended", en, zh, rows=len(rows), sheet=sheet, first=rows.start))
    for row, record in zip(rows, placed, strict=True):
        for column, value in record.items():
            if (content := content_of(value, row, column)) != "":
                edits.put(row, column, [[content]])


def _by_column(editor: Editor, sheet: str, records: Sequence[Record], columns: dict[str, int]) -> list[dict[int, Any]]:
    known, first = {heading_key(name): column for name, column in columns.items()}, min(columns.values(), default=1)

    @cache
    def column_of(key: str) -> int:
        if heading_key(key) not in known:
            raise errors.NoSuchHeading(
                sheet=sheet, column=key, columns=some(columns, 50), sheets=some(editor.book.parts, 20)
            )
        return known[heading_key(key)]

    return [
        {column_of(key): value for key, value in record.items()}
        if isinstance(record, Mapping)
        else dict(enumerate(record, first))
        for record in records
    ]


def _prepare(editor: Editor, table: Table, given: Collection[int], records: Sequence[Mapping[int, Any]]) -> range:
    """Gives the rows for the records, once there is room and the totals have followed."""
    edits, end = editor.edits[table.sheet], end_of(editor, table, given, records)
    rows = edits.appended = range(end.records.stop, end.records.stop + len(records))
    edits.appended_columns = range(table.body.left, table.body.right + 1)
    edits.model_row = end.records[-1] if end.records else None
    insertion = Insertion(table.sheet, end.floor, max(rows.stop - end.floor, 0))
    if insertion.count:
        _make_room(editor, table, insertion)
    Following(editor, table, end, insertion, rows).follow()
    renew_typed_totals(editor, table.sheet, end, insertion, rows)
    return rows


def _make_room(editor: Editor, table: Table, insertion: Insertion) -> None:
    sheet, row = table.sheet, insertion.row
    for reason in _obstacles(editor, insertion):
        raise errors.NoRoomToAppend(sheet=sheet, reason=reason, row=row - 1)
    editor.edits[sheet].insertion = insertion
    editor.workbook.reword_names(lambda text: insertion.formula(text, ""))
    en = "Row {row} and those under it moved down by {rows}, and references follow them."
    editor.notes.append(
        note("moved", en, "第 {row} 行及以下各行下移了 {rows} 行，引用已随之调整。", row=row, rows=insertion.count)
    )
    beside = Region()
    beside.add_area(sheet, Area(row, 1, row, table.body.left - 1))
    beside.add_area(sheet, Area(row, table.body.right + 1, row, OPEN))
    if beside and any(editor.book.read(beside)):
        en = "Whole rows moved, so what stands beside the table has a gap there."
        editor.notes.append(note("gap_beside", en, "移动的是整行，因此表格旁边的内容在该处出现空行。"))


def _obstacles(editor: Editor, insertion: Insertion) -> Iterator[Text]:
    book, package, sheet = editor.book, editor.book.package, insertion.sheet
    if book.formulas[sheet].last_row + insertion.count > MAX_ROWS:
        yield Text("the sheet's last row", "已到工作表的最后一行")
    if any(area.bottom >= insertion.row for area in pivot_areas(book, sheet)):
        yield Text("a pivot table", "数据透视表")
    for name, run in ((name, run) for name, formulas in book.formulas.items() for run in formulas.runs):
        moves = name == sheet and run.area.bottom >= insertion.row
        if run.array and (moves or insertion.formula(run.text, name) != run.text):
            yield Text("an array formula", "数组公式")
    comments = (
        each
        for part in package.linked(book.parts[sheet], "comments")
        for each in package.xml(part).iterfind(".//{*}comment")
    )
    if any(Area.parse(each.attrib["ref"]).bottom >= insertion.row for each in comments):
        yield Text("a comment", "批注")
    if any(insertion.formula(text, "") != text for _, references in chart_references(package) for text in references):
        yield Text("a chart that draws on them", "有图表引用了这些内容")
