"""Finding a table's totals where more than they can be checked: a running balance, or what was read from pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bridge.cells.values import as_text
from bridge.notes import note
from bridge.tables.blocks import Block, Line, block_of, lines_of
from bridge.tables.misreading import confirmation, confirmed_by_totals, misreading_doubts, unsure_cells
from bridge.tables.sheet import Sheet
from bridge.tables.statements.entries import entries_of, mark_of
from bridge.tables.statements.fitting import SAMPLE, best_fit
from bridge.tables.statements.stated import Stated, stated_in
from bridge.tables.statements.statement import Statement
from bridge.tables.totals.find import TableRows, find_totals
from bridge.tables.totals.rows import TotalsFindings, balance_columns

MOST_ROWS_CHECKED = 20_000


def verified(sheet: Sheet, table: TableRows, outside: Sequence[Line]) -> TotalsFindings:
    """`outside` are the sheet's titles and footnotes."""
    texts = [list(map(as_text, line.filled.values())) for line in outside]
    stated = stated_in([*texts, *(sheet.provenance.surroundings if sheet.provenance else ())])
    is_whole = table.total_rows <= MOST_ROWS_CHECKED or bool(sheet.provenance)
    statement = None
    if balances := balance_columns(table.columns):
        entries = entries_of(_lines(table) if is_whole else lines_of(table.opening, slice(SAMPLE)), table.columns)
        if fit := best_fit(entries, table.columns, balances):
            statement = Statement(sheet, table.columns, entries, fit, () if sheet.choices.skip_rows else stated)
    if not statement:
        findings = find_totals(table, sheet.choices.keep_rows) if table.has_suspects else TotalsFindings()
    elif is_whole:
        findings = _totals_of(statement, table)
        statement = statement.without(findings.left_out)
        findings.table_notes, doubts = statement.findings()
        findings.doubts += doubts
    else:
        findings = find_totals(table, sheet.choices.keep_rows) if table.has_suspects else TotalsFindings()
        en, zh = "Past {most:,} rows, a running balance is not checked.", "超过 {most:,} 行的表不核对余额。"
        findings.table_notes.append(note("balance", en, zh, most=MOST_ROWS_CHECKED))
    _add_misreading(findings, sheet, table, statement, stated)
    return findings


def _lines(table: TableRows) -> Iterator[Line]:
    return chain.from_iterable(map(lines_of, table.blocks()))


def _totals_of(statement: Statement, table: TableRows) -> TotalsFindings:
    """Sums such as 本月合计 are checked as any totals are. A balance is the sum of nothing."""
    marks, lines = statement.marks, [entry.line for entry in statement.entries]
    sums = [line for line in lines if marks.get(line.number) == "sum"]

    def records() -> Iterator[Block]:
        yield block_of(line for line in lines if line.number not in marks)

    findings = TotalsFindings()
    if table.has_suspects or sums:
        unmarked = replace(table, blocks=records, named_totals=[*table.named_totals, *sums])
        findings = find_totals(unmarked, [*statement.sheet.choices.keep_rows, *statement.proven_rows])
    names = {column.index: column.name for column in table.columns}
    for line in (line for line in lines if line.number in marks):
        findings.left_out[line.number] = "total" if marks[line.number] == "sum" else "statistic"
        for at, cell in line.filled.items():
            if mark_of(cell):
                findings.labels.setdefault(names[at], {})[as_text(cell)] = "total"
    return findings


def _add_misreading(
    findings: TotalsFindings, sheet: Sheet, table: TableRows, statement: Statement | None, stated: Sequence[Stated]
) -> None:
    if not (provenance := sheet.provenance):
        return
    unsure = {}
    if provenance.unsure:
        lines = [*_lines(table), *table.named_totals]
        records = [line for line in lines if line.number not in findings.left_out]
        totals = [line for line in lines if findings.left_out.get(line.number) == "total"]
        confirmed = confirmed_by_totals(records, totals, table.columns, stated)
        confirmed |= statement.confirmed_cells() if statement else set()
        findings.unsure = unsure = unsure_cells(provenance, records, table.columns, confirmed)
        findings.table_notes += confirmation(provenance, table.columns, confirmed)
    findings.doubts += misreading_doubts(provenance, table.columns, unsure)
