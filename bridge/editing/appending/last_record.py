"""Where a table's records end, above its totals, signatures, ready rows and any table that is stacked under it."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from bridge.cells.address import MAX_ROWS, OPEN
from bridge.cells.dates import read_date
from bridge.cells.recognition import kind_of
from bridge.cells.region import Region
from bridge.cells.values import Cell, Fault, as_text, family, heading_key
from bridge.editing import errors
from bridge.editing.appending.summaries import is_per_record, summaries_in
from bridge.editing.appending.target_table import TargetTable
from bridge.notes import Note, note
from bridge.tables.blocks import Line, every_line
from bridge.tables.layout.body import FOOTNOTE
from bridge.tables.layout.row_labels import judge
from bridge.workbook.workbook import Workbook

_SERIAL = re.compile(r"序[号號次]?|行[号次]|no\.?|#|s/?n")
_IDENTIFIER = ("编号", "id")
_PERIOD = re.compile(r"本[日月期页]|\d月")
_AMOUNT_IN_WORDS = re.compile("[壹贰叁肆伍陆柒捌玖拾][佰仟万亿]*[元圆]")


@dataclass(frozen=True)
class TableEnd:
    records: range
    """The rows of those that the new ones join. If there are none, it is empty and stops at the first free row."""
    next_used_row: int
    """The first row under them that is not free."""
    typed_totals: list[tuple[int, int]]
    """The row and column of each total that reads no records, and so will not follow them."""


@dataclass
class _Group:
    """Records with no total between them."""

    first: Line
    last: Line
    totals_above: int = 0
    """The last row of the totals above it."""
    total: Line | None = None
    next_used_row: int = OPEN


def find_table_end(
    workbook: Workbook, table: TargetTable, given: Collection[int], new: Sequence[Mapping[int, Any]], notes: list[Note]
) -> TableEnd:
    """`given` are the columns that the `new` records fill. `notes` is added to."""
    reader = _Reader(workbook, table, given, notes)
    with closing(every_line(table.source.within(replace(table.body, top=1, bottom=MAX_ROWS)).rows())) as lines:
        first, *later = reader.groups(lines)
    groups = [first, *(each for each in later if reader.continues(first, each))]
    group = _to_join(table, groups, notes)
    _check_period(table, groups, new)
    stop = group.last.number + 1
    records = range(group.first.number if group.first.cells else stop, stop)
    # A total may show as nothing, and so may an Excel table's row for totals.
    unseen = [*reader.summaries.sure]
    unseen += [
        each.area.bottom for each in workbook.names.tables_on(table.sheet) if each.has_totals and table.spans(each.area)
    ]
    next_used_row = min([group.next_used_row, *(row for row in unseen if row >= records.stop)])
    return TableEnd(
        records, next_used_row, [cell for cell in reader.typed_totals if not table.body.top < cell[0] < records.stop]
    )


def _to_join(table: TargetTable, groups: list[_Group], notes: list[Note]) -> _Group:
    """Of several, the last, but only where they are periods that follow one another."""
    totals = [group.total for group in groups[:-1] if group.total]
    for total, (earlier, later) in zip(totals, pairwise(groups), strict=True):
        if not (_PERIOD.search(" ".join(map(as_text, total.cells))) or "" < _date(earlier.last) < _date(later.first)):
            raise errors.SeveralGroups(sheet=table.sheet, row=total.number)
    if totals:
        en = "The new rows follow the last group of records, under the total in row {row}."
        notes.append(
            note("last_group", en, "新行接在最后一组记录之后，位于第 {row} 行的合计下方。", row=totals[-1].number)
        )
    return groups[-1]


def _check_period(table: TargetTable, groups: list[_Group], new: Sequence[Mapping[int, Any]]) -> None:
    last = groups[-1]
    column = next((at + 1 for at, cell in enumerate(last.last.cells) if _day(cell)), None)
    label = " ".join(map(as_text, last.total.cells)) if last.total else ""
    if column is None or not (groups[1:] or "本月" in label):
        return
    months = [{_date(line)[:7] for line in (group.first, group.last)} for group in groups]
    is_monthly = all(len(each) == 1 for each in months) and len(set.union(*months)) == len(groups)
    for day in filter(None, (_day(record.get(column)) for record in new)):
        if is_monthly:
            month = _date(last.last)[:7]
            fits = day[:7] == month or (day[:7] > month and not last.total)
        else:
            fits = not groups[1:] or day >= _date(groups[-2].last)
        if not fits:
            raise errors.OtherPeriod(sheet=table.sheet, day=day)


class _Reader:
    """One pass over the rows in a table's columns."""

    def __init__(self, workbook: Workbook, table: TargetTable, given: Collection[int], notes: list[Note]) -> None:
        self._table, self._notes = table, notes
        self.summaries = summaries_in(workbook, table)
        self.typed_totals: list[tuple[int, int]] = []
        worked_out = Region()
        for run in workbook.formulas[table.sheet].runs:
            if is_per_record(run) or run.top in self.summaries.reach:
                worked_out.add_area(table.sheet, run.area)
        self._worked_out = {column - 1: rows for column, rows in worked_out.flags(table.sheet).items()}
        column, heading = min(table.headings.items())
        self._first, self._first_heading = column - 1, heading_key(heading)
        self._given = sorted(column - 1 for column in given)

    def groups(self, lines: Iterable[Line]) -> list[_Group]:
        body, none = self._table.body, Line(self._table.body.top - 1, [])
        groups, header, heading, last_total = [group := _Group(none, none)], none, 0, 0
        for line in lines:
            if line.number < body.top:
                header = line
                continue
            if self._is_total(line, group.last):
                self._note_typed(line, is_total=True)
                if group.last.cells or line.number in self.summaries.reach:
                    group.total, last_total, heading = group.total or line, line.number, 0
                elif line.number in self.summaries.looking_down:
                    group.last, group.next_used_row = Line(line.number, []), OPEN
                    continue
            elif self._is_ready(line):
                continue
            elif line.cells == header.cells:
                heading = 0
            elif line.number > body.bottom or self._is_wording(line, group):
                self._note_typed(line, is_total=False)
                heading = line.number if len(line.filled) > 1 and not _is_signatures(line) else heading
            elif heading:
                en = "Row {row} and those under it were not taken for part of the table."
                self._notes.append(note("other_table", en, "第 {row} 行及以下各行未被视为表格的一部分。", row=heading))
                break
            else:
                if group.total:
                    groups.append(group := _Group(line, line, last_total))
                group.first, group.last, group.next_used_row = group.first if group.first.cells else line, line, OPEN
                continue
            group.next_used_row = min(group.next_used_row, line.number)
        return groups

    def continues(self, first: _Group, later: _Group) -> bool:
        """Whether rows under a total are more records, rather than figures such as freight or a budget."""
        if (
            later.total
            and later.total.values
            and self.summaries.reach.get(later.total.number, OPEN) > later.totals_above
        ):
            return True
        old, new = ({at: family(kind_of(cell)) for at, cell in self._typed(each.last)} for each in (first, later))
        if not old or "number" not in new.values():
            return False
        opens_alike = len(new) > 1 and old[min(old)] != "text" and new.get(min(old)) == old[min(old)]
        return opens_alike or (len(old) > 2 and old.items() <= new.items())

    def _typed(self, line: Line) -> Iterator[tuple[int, Cell]]:
        row = slice(line.number, line.number + 1)
        return (
            (at, cell) for at, cell in enumerate(line.cells) if cell != "" and self._worked_out.get(at, "")[row] != "1"
        )

    def _is_running_number(self, line: Line, at: int) -> bool:
        if at != self._first:
            return False
        text = as_text(line.cells[at]) if at < len(line.cells) else ""
        if self._first_heading in _IDENTIFIER:
            return text == str(line.number - self._table.body.top + 1)
        return text.isdecimal() and bool(_SERIAL.fullmatch(self._first_heading))

    def _figures(self, line: Line) -> list[int]:
        """The columns of the amounts that were typed."""
        return [
            at for at, cell in self._typed(line) if kind_of(cell) == "number" and not self._is_running_number(line, at)
        ]

    def _is_total(self, line: Line, above: Line) -> bool:
        if line.number in self.summaries.sure or (line.number in self._table.bare_totals and self._figures(line)):
            return True
        if line.number in self.summaries.reach and line.values and not self._figures(line):
            return True
        # 本月合计 often has a date beside it. So has a purchase from a firm named Total.
        if (verdict := judge(line, above)) == "doubtful" and not "".join(map(as_text, line.cells)).isascii():
            undated = ["" if family(kind_of(cell)) == "date" else cell for cell in line.cells]
            verdict = judge(line._replace(cells=undated), None)
        return verdict == "total"

    def _is_ready(self, line: Line) -> bool:
        """Formulas and a running number that wait for a record. Formulas that show one, from another sheet, don't."""
        if not all(self._is_running_number(line, at) for at, _ in self._typed(line)):
            return False
        wanted = (line.filled.get(at, "") for at in self._given if not self._is_running_number(line, at))
        return (shown := next(wanted, None)) in ("", 0) or (isinstance(shown, Fault) and shown.text.startswith("#"))

    def _is_wording(self, line: Line, group: _Group) -> bool:
        """A title, a header, a note or a line of signatures, where a record would have figures."""
        record, opening = group.last, next(cell for cell in line.cells if cell != "")
        if self._table.is_marked:
            return False
        if _is_note(opening) and not any(map(_is_note, list(record.filled.values())[:1])):
            is_sparse = len(line.filled) == 1 < len(record.filled)
            if _is_signatures(line) or ((is_sparse or record.values) and not self._figures(line)):
                return True
        is_set_apart = line.number > record.number + 1
        return is_set_apart and not line.values and bool(record.values if record.cells else group.total)

    def _note_typed(self, line: Line, *, is_total: bool) -> None:
        """A number before a total's label is a day or a month."""
        label = next((at for at, cell in line.filled.items() if kind_of(cell) == "text"), -1)
        figures = [at for at in self._figures(line) if at > label] if is_total else []
        in_words = [at for at, cell in self._typed(line) if _AMOUNT_IN_WORDS.search(as_text(cell))]
        self.typed_totals += [(line.number, at + 1) for at in (*figures, *in_words)]


def _is_note(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(FOOTNOTE.match(cell))


def _is_signatures(line: Line) -> bool:
    """Such as 制表： beside 审核：."""
    return sum(map(_is_note, line.cells)) > 1


def _date(line: Line) -> str:
    return next(filter(None, map(_day, line.cells)), "")


def _day(cell: object) -> str:
    """As 2025-04-14, or empty unless it is clearly a date."""
    days = set(read_date(cell).values()) if isinstance(cell, str) else {cell} if isinstance(cell, date) else set()
    return days.pop().isoformat()[:10] if len(days) == 1 else ""
