"""Wording that the notes on tables share."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice

from bridge.cells.address import address, column_letters
from bridge.cells.region import Region
from bridge.cells.values import EXACT_DIGITS, Percent, as_text
from bridge.notes import Note, Phrase, cell_text, joined, listed, note, phrase, quoted


def of_column(name: str, remark: Note) -> Note:
    """A check or a warning names its column already."""
    if remark.level != "note":
        return remark
    return Note(
        remark.kind,
        remark.level,
        phrase("Column “{name}”: {told}", "“{name}”列：{told}", name=name, told=remark.wording),
    )


def place(row: int, index: int) -> Phrase:
    """Of a cell, given its column from 0."""
    return phrase(*[address(row, index + 1)] * 2)


def quoted_cells(cells: Iterable[tuple[int, str]], index: int, heading: str, total: int | None = None) -> Phrase:
    """Each by its address and its text, from its row and its text."""
    return listed((joined([place(row, index), quoted(text, heading)]) for row, text in cells), total=total)


def first_cells(cells: Region) -> Phrase:
    """A few by their sheets and addresses, and how many more there are."""
    return listed([f"{sheet}!{address(*cell)}" for sheet, *cell in islice(cells, 5)], total=len(cells))


def as_one(kind: str, notes: Sequence[Note]) -> list[Note]:
    """Routine notes take one line together. Any others stay apart."""
    routine = [each.wording for each in notes if each.level == "note"]
    others = [each for each in notes if each.level != "note"]
    return [*others, Note(kind, "note", joined(routine))] if routine else others


def percent_note(example: Percent, heading: str = "") -> Note:
    shown = (Decimal(f"{example:.{EXACT_DIGITS}g}") * 100).normalize()
    return note(
        "percentages",
        "shown as percentages, so {value} means {shown}%.",
        "以百分比显示，{value} 即 {shown}%。",
        value=cell_text(as_text(example), heading),
        shown=cell_text(f"{shown:f}", heading),
    )


def hidden_notes(rows: int, columns: list[int]) -> list[Note]:
    notes = []
    if rows:
        en, zh = (
            "Rows that are hidden or filtered out ({rows:,}) are included.",
            "隐藏或被筛选掉的 {rows:,} 行也已计入。",
        )
        notes.append(note("hidden_rows", en, zh, rows=rows))
    if columns:
        en, zh = "Hidden columns are included: {letters}.", "隐藏的列也已计入：{letters}。"
        notes.append(note("hidden_columns", en, zh, letters=listed(map(column_letters, columns), 30)))
    return notes


def added_sheet(sheet: str) -> Note:
    return note("added_sheet", "Added sheet {sheet}.", "已添加工作表 {sheet}。", sheet=sheet)


def still_hidden(sheets: Iterable[str]) -> Note:
    return note(
        "still_hidden", "Hidden, and still so: {sheets}.", "原本隐藏，现在仍然隐藏：{sheets}。", sheets=listed(sheets)
    )
