"""Finding a table's totals where more than they can be checked: a running balance, or what was read from pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bridge.cells.values import as_text
from bridge.notes import Note, note, warning
from bridge.tables.blocks import Block, Line, block_of, lines_of
from bridge.tables.misreading import (
    confirmation,
    confirmed_by_totals,
    differing_totals,
    misreading_doubts,
    unsure_cells,
)
from bridge.tables.provenance import Provenance
from bridge.tables.sheet import Sheet
from bridge.tables.statements.entries import Entry, date_column, entries_of
from bridge.tables.statements.fitting import SAMPLE, best_fit
from bridge.tables.statements.stated import Stated, stated_by, stated_in, total_in
from bridge.tables.statements.stated_totals import StatedTotals
from bridge.tables.statements.statement import Statement
from bridge.tables.totals.find import TableRows, find_totals
from bridge.tables.totals.rows import TotalsFindings, balance_columns

MOST_ROWS_CHECKED = 20_000
MOST_LEDGER_ROWS = 200_000  # With rows such as an opening balance, which only the check tells from records.


def verified(sheet: Sheet, table: TableRows, outside: Sequence[Line]) -> TotalsFindings:
    """`outside` are the sheet's titles and footnotes."""
    texts = [list(map(as_text, line.filled.values())) for line in outside]
    stated = stated_in([*texts, *(sheet.provenance.surroundings if sheet.provenance else ())])
    if sheet.choices.skip_rows:
        stated = []
    statement, is_too_long = None, False
    if table.total_rows > MOST_ROWS_CHECKED and not sheet.provenance:
        if start := _statement_of(sheet, table, lines_of(table.opening, slice(SAMPLE)), ()):
            is_too_long = not start.marks or table.total_rows > MOST_LEDGER_ROWS
            statement = None if is_too_long else _statement_of(sheet, table, _lines(table), stated)
    elif balance_columns(table.columns):
        statement = _statement_of(sheet, table, _lines(table), stated)
    if statement:
        marked = [entry for entry in statement.entries if entry.line.number in statement.marks]
        findings = _totals_without(marked, table, [*sheet.choices.keep_rows, *statement.proven_rows])
        statement = statement.without(findings.left_out)
        findings.table_notes, doubts = statement.findings()
        findings.doubts += doubts
        findings.negative_sides = statement.negative_sides()
    else:
        ends = _balances_at_the_ends(sheet, table)
        findings = _totals_without(ends, table, sheet.choices.keep_rows)
        if ends[1:] and not sheet.choices.skip_rows:
            stated += [*stated_by(ends[0], "opening"), *stated_by(ends[1], "closing")]
    if is_too_long:
        en, zh = "Past {most:,} rows, a running balance is not checked.", "超过 {most:,} 行的表不核对余额。"
        findings.table_notes.append(note("balance", en, zh, most=MOST_ROWS_CHECKED))
    if sheet.provenance:
        _check_reading(findings, sheet.provenance, table, statement, stated)
    return findings


def _lines(table: TableRows) -> Iterator[Line]:
    return chain.from_iterable(map(lines_of, table.blocks()))


def _statement_of(sheet: Sheet, table: TableRows, lines: Iterator[Line], stated: Sequence[Stated]) -> Statement | None:
    entries = entries_of(lines, table.columns)
    fit = best_fit(entries, table.columns, may_be_misread=bool(sheet.provenance and sheet.provenance.is_laid_out))
    return Statement(sheet, table.columns, entries, fit, stated).with_mislabelled_records() if fit else None


def _balances_at_the_ends(sheet: Sheet, table: TableRows) -> list[Entry]:
    """A printed list of dated amounts may open and close with a balance, though it has no column for one."""
    if not (sheet.provenance and date_column(table.columns)):
        return []
    lines = list(_lines(table))
    ends = entries_of([*lines[:1], *lines[1:][-1:]], table.columns)
    return [each for each in ends if each.is_a_balance and each.line.number not in sheet.choices.keep_rows]


def _totals_without(marked: Sequence[Entry], table: TableRows, keep_rows: Sequence[int]) -> TotalsFindings:
    """Of the marked rows, sums such as 本月合计 are checked as any totals are. A balance is the sum of nothing."""
    numbers, sums = {each.line.number for each in marked}, [each.line for each in marked if each.mark == "sum"]

    def records() -> Iterator[Block]:
        yield block_of(line for line in _lines(table) if line.number not in numbers)

    unmarked = replace(table, blocks=records, named_totals=[*table.named_totals, *sums]) if marked else table
    findings = find_totals(unmarked, keep_rows) if table.has_suspects or sums else TotalsFindings()
    names = {column.index: column.name for column in table.columns}
    for entry in marked:
        findings.left_out[entry.line.number] = "total" if entry.mark == "sum" else "statistic"
        findings.labels.setdefault(names[entry.line.cells.index(entry.label)], {})[entry.label] = "total"
    return findings


def _check_reading(
    findings: TotalsFindings,
    provenance: Provenance,
    table: TableRows,
    statement: Statement | None,
    stated: Sequence[Stated],
) -> None:
    lines, columns = [*_lines(table), *table.named_totals], table.columns
    records = [line for line in lines if line.number not in findings.left_out]
    totals_stated = list(filter(None, map(total_in, provenance.total_lines)))
    is_needed = stated and (totals_stated or not statement)
    sums = StatedTotals(entries_of(records if is_needed else (), columns), columns, stated)
    if not statement:
        findings.table_notes += [*sums.notes(), *_unchecked(provenance, table)]
    if "total" not in findings.left_out.values():  # Beside the table's own total, another is of more than its rows.
        findings.table_notes += chain.from_iterable(map(sums.difference_from, totals_stated))
    unsure = {}
    if provenance.unsure:
        totals = [line for line in lines if findings.left_out.get(line.number) == "total"]
        confirmed = confirmed_by_totals(records, totals, columns) | (statement or sums).confirmed_cells()
        findings.unsure = unsure = unsure_cells(provenance, records, columns, confirmed)
        findings.table_notes += confirmation(provenance, columns, confirmed)
    findings.doubts += misreading_doubts(provenance, columns, unsure)
    if provenance.is_recognized:
        findings.doubts += differing_totals(findings.notes)


def _unchecked(provenance: Provenance, table: TableRows) -> Iterator[Note]:
    if provenance.is_recognized and date_column(table.columns) and table.total_rows > 1:
        for column in balance_columns(table.columns)[-1:]:
            en = "“{name}” does not follow from the amounts as they were read, so nothing confirms them."
            yield warning("balance", en, "按识别出的金额算不出“{name}”列，因此金额未经验算。", name=column.name)
