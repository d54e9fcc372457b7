"""What reconciling found, as a result tells it: checks that came out right, stale totals, and doubts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from decimal import Decimal

from bridge.cells.notes import place, quoted_cells
from bridge.cells.values import as_text
from bridge.notes import Note, Phrase, Quote, cell_text, listed, phrase, warning
from bridge.tables.blocks import LineLog
from bridge.tables.columns.column import Column
from bridge.tables.doubts import ROWS, Doubt, remedy, skip_or_keep, take_as_is
from bridge.tables.totals.reading import LEFT_OUT, Check
from bridge.tables.totals.reconciling import Reconciled
from bridge.tables.totals.rows import (
    MILLIONTHS,
    RECONCILED,
    STALE_TOTAL,
    Role,
    Row,
    TotalsFindings,
    agreeing,
    is_same,
    is_telling,
)

_IS_NOT_SUMMED = re.compile(r"(?i)单价|均|率|比|余额|结[存余]|%|price|rate|average|avg|balance|margin|\bper\b")
_MOST_WARNINGS = 3
_MOST_LABELS = 5000
_MANY_RECORDS = 6


def findings_of(found: Reconciled, rows: Sequence[Row], columns: Sequence[Column]) -> TotalsFindings:
    roles, by_index = found.reading.roles, {column.index: column for column in columns}
    findings = TotalsFindings({number: role for number, role in roles.items() if role in LEFT_OUT})
    doubtful = [row for row in rows if roles.get(row.number) == "doubtful"]
    if doubtful:
        findings.doubts.append(_possible_totals(doubtful, by_index))
    findings.doubts += _unclear_cells(found, {row.number: row for row in rows}, by_index)
    if not doubtful:
        for column in columns:
            if told := list(_checked(found, column)):
                findings.notes[column.name] = told
            findings.doubts += _counted_twice(found, column)
    findings.labels = _own_labels(rows, findings.left_out, by_index)
    return findings


def _checked(found: Reconciled, column: Column) -> Iterator[Note]:
    at, grand = column.index, found.grand_total
    stale = [check for check in (grand, *found.subtotals) if check and _is_stale(check, column, found)]
    yield from (_stale(check, column, is_grand=check is grand) for check in stale[:_MOST_WARNINGS])
    agreed = [check for check in found.subtotals if at in agreeing(check.total, check.sums)]
    if grand and at in agreeing(grand.total, grand.sums):
        wording = phrase(
            "Checked: all the rows of “{name}” add up to the sheet's own total in {cell}, {total}.",
            "已核对：“{name}”列各行之和与表中 {cell} 的合计 {total} 一致。",
            name=column.name,
            cell=place(grand.total.number, at),
            total=_figure(grand.total.amounts[at], column),
        )
        yield Note(RECONCILED, "check", wording)
    elif agreed and not stale:
        wording = phrase(
            "Checked: the sheet's own subtotals of “{name}” agree with their rows ({cells}).",
            "已核对：“{name}”列的小计与各自的明细一致（{cells}）。",
            name=column.name,
            cells=listed(place(check.total.number, at) for check in agreed),
        )
        yield Note(RECONCILED, "check", wording)


def _is_stale(check: Check, column: Column, found: Reconciled) -> bool:
    """A total's row may hold a mean price or a closing balance, and a formula may add up any rows that it likes."""
    at, total = column.index, check.total
    if at not in total.amounts or not check.sums.get(at) or is_same(total.amounts[at], check.sums[at]):
        return False
    if _IS_NOT_SUMMED.search(column.name) or column.is_percent or column.kind == "time":
        return False
    if total.formulas.get(at) == "statistic" or (total.formulas and check is not found.grand_total):
        return False
    return not check.agrees or abs(total.amounts[at]) > found.reading.largest[at]


def _stale(check: Check, column: Column, *, is_grand: bool) -> Note:
    return warning(
        STALE_TOTAL,
        "The sheet's own {total} of “{name}” in {cell} is {typed}, but its rows add up to {added}. The rows were used.",
        "表中“{name}”列 {cell} 的{total}是 {typed}，但各行之和为 {added}。已按各行计算。",
        total=phrase("total", "合计") if is_grand else phrase("subtotal", "小计"),
        name=column.name,
        cell=place(check.total.number, column.index),
        typed=_figure(check.total.amounts[column.index], column),
        added=_figure(check.sums[column.index], column),
    )


def _figure(amount: int, column: Column) -> Quote:
    number = Decimal(amount) / MILLIONTHS
    if column.kind != "number":
        return cell_text(as_text(timedelta(seconds=float(number))), column.name)
    return cell_text(f"{number:,.2f}" if amount % MILLIONTHS and not amount % 10**4 else f"{number:,f}", column.name)


def _quoted(rows: Sequence[Row], columns: Mapping[int, Column]) -> Phrase:
    log = LineLog({at: column.name for at, column in columns.items()})
    for row in rows:
        log.add(row.line)
    return log.quoted()


def _possible_totals(rows: Sequence[Row], columns: Mapping[int, Column]) -> Doubt:
    amounts = sorted({at for row in rows for at, amount in row.amounts.items() if amount})
    cause = phrase(
        "{cells} may be totals, or counted in other rows already: {rows}.",
        "{cells} 可能是合计，或已包含在其他行中：{rows}。",
        cells=listed(place(row.number, row.main_column) for row in rows if row.amounts),
        rows=_quoted(rows, columns),
    )
    names = (*(columns[at].name for at in amounts), ROWS)
    return Doubt("possible_total", cause, skip_or_keep([row.number for row in rows]), names)


def _unclear_cells(found: Reconciled, rows: Mapping[int, Row], columns: Mapping[int, Column]) -> Iterator[Doubt]:
    cells_in_doubt = {(row, at) for row, at in found.reading.unclear_cells if rows[row].amounts.get(at)}
    for at in sorted({at for _, at in cells_in_doubt}):
        numbers, name = sorted(row for row, column in cells_in_doubt if column == at), columns[at].name
        cells = quoted_cells(((row, as_text(rows[row].line.filled.get(at, ""))) for row in numbers), at, name)
        cause = phrase(
            "In “{name}”, {cells} may be worked out from other rows, unlike the rest of the row: {rows}.",
            "“{name}”列的 {cells} 可能是由其他行算出的，与同一行的其他内容不同：{rows}。",
            rows=_quoted([rows[number] for number in numbers], columns),
            name=name,
            cells=cells,
        )
        yield Doubt("possible_total", cause, skip_or_keep(numbers), (name,))


def _counted_twice(found: Reconciled, column: Column) -> Iterator[Doubt]:
    """No total goes stale by exactly a half."""
    at, grand = column.index, found.grand_total
    if not grand or grand.agrees or not (total := grand.total.amounts.get(at)):
        return
    if any(is_same(total * times, grand.sums[at]) for times in (2, 3, 4)) and (
        is_telling(total) or grand.records >= _MANY_RECORDS
    ):
        cause = phrase(
            "The rows of “{name}” add up to {added}, a multiple of the sheet's own total in {cell}, {typed}. "
            "Some may repeat or sum others.",
            "“{name}”列各行之和 {added} 恰好是表中 {cell} 的合计 {typed} 的整数倍，有些行可能是重复或汇总。",
            name=column.name,
            added=_figure(grand.sums[at], column),
            cell=place(grand.total.number, at),
            typed=_figure(total, column),
        )
        skipping = remedy("skip_rows=…", "to leave such rows out, by their numbers", "按行号排除这些行")
        yield Doubt("possible_total", cause, (skipping, take_as_is(column.name)), (column.name,))


def _own_labels(
    rows: Sequence[Row], left_out: Mapping[int, Role], columns: Mapping[int, Column]
) -> dict[str, dict[str, Role]]:
    of_records = {(at, as_text(cell)) for row in rows if row.number not in left_out for at, cell in row.fields.items()}
    labels: dict[str, dict[str, Role]] = {}
    for row in [row for row in rows if row.number in left_out][:_MOST_LABELS]:
        for at, cell in row.fields.items():
            if at in columns and (at, text := as_text(cell)) not in of_records:
                labels.setdefault(columns[at].name, {})[text] = left_out[row.number]
    return labels
