"""Two workbooks, sheet by sheet and cell by cell."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from bridge.cells.address import address, column_letters
from bridge.cells.values import NOT_CALCULATED, Value
from bridge.comparison.differences import Change, Comparison, Difference
from bridge.comparison.equality import as_reported, same
from bridge.comparison.pairing import Pairing, is_same_formula
from bridge.comparison.sheets import HeldSheet, Source, has_formulas, sheets_of, with_progress
from bridge.job import Job
from bridge.notes import Note, note, warning
from bridge.queries.sources.reference import Reference

_UNKNOWN = NOT_CALCULATED.text


def compare_by_cell(a: Reference, b: Reference, job: Job) -> Comparison:
    sources = Source(a, job), Source(b, job)
    with_formulas = all(map(has_formulas, sources))
    olds, news = (list(sheets_of(source, with_formulas=with_formulas)) for source in sources)
    pairings = [Pairing(old, new, job) for old, new in _paired_sheets(olds, news)]
    by_old_name = {(pairing.old.name or "").lower(): pairing for pairing in pairings}
    comparison, paired = Comparison(), {sheet for pairing in pairings for sheet in (pairing.old, pairing.new)}
    comparison.take_in(_whole_sheets("sheet removed", [sheet for sheet in olds if sheet not in paired]))
    comparison.take_in(_whole_sheets("sheet added", [sheet for sheet in news if sheet not in paired]))
    for pairing in pairings:
        old, new = pairing.old.name, pairing.new.name
        if old != new and olds[1:] and news[1:]:
            comparison.take_in([Difference("sheet renamed", sheet=new, before=old, after=new)])
        found = _Sheets(pairing, by_old_name).differences(job)
        comparison.take_in(replace(difference, sheet=new or old) for difference in found)
    comparison.notes += dict.fromkeys(_notes(pairings, sources, with_formulas))
    return comparison


def _paired_sheets(olds: list[HeldSheet], news: list[HeldSheet]) -> Iterator[tuple[HeldSheet, HeldSheet]]:
    """By name. Of the rest, those that begin alike, or the only two that hold anything."""
    unpaired = {(sheet.name or "").lower(): sheet for sheet in news}
    twins = {old: unpaired.pop(name) for old in olds if (name := (old.name or "").lower()) in unpaired}
    strangers = [sheet for sheet in unpaired.values() if sheet.rows]
    for old in (sheet for sheet in olds if sheet.rows and sheet not in twins):
        is_only = sum(bool(sheet.rows) for sheet in olds + news) == 2
        if new := next((sheet for sheet in strangers if is_only or _begin_alike(old, sheet)), None):
            twins[old] = new
            strangers.remove(new)
    return ((old, twins[old]) for old in olds if old in twins)


def _begin_alike(old: HeldSheet, new: HeldSheet) -> bool:
    is_same_header = bool(old.headings) and old.headings == new.headings
    return is_same_header or next(iter(old.rows.values())) == next(iter(new.rows.values()))


def _whole_sheets(change: Change, sheets: list[HeldSheet]) -> Iterator[Difference]:
    return (Difference(change, sheet=sheet.name) for sheet in sheets if sheet.rows)


def _notes(pairings: list[Pairing], sources: tuple[Source, Source], with_formulas: bool) -> Iterator[Note]:
    if not with_formulas and any(pairing.old.name or pairing.new.name for pairing in pairings):
        en = "Only values were compared. Formulas are too when both files are .xlsx or .xlsm."
        yield note("values_only", en, "只比较了值。两个文件都是 .xlsx 或 .xlsm 时才会比较公式。")
    for pairing in pairings:
        where = pairing.new.name or sources[1].reference.file
        if list(pairing.columns.values()) != sorted(pairing.columns.values()):
            en = "In {where}, the columns are in another order. They were matched by heading."
            yield note("column_order", en, "{where} 中列的顺序不同，已按列名对应。", where=where)
        if pairing.moved:
            en = "In {where}, rows are in another order. If order does not matter, compare again with a key."
            zh = "{where} 中行的顺序不同。如果顺序无关紧要，可以指定按哪一列对应，再比较一次。"
            yield note("row_order", en, zh, where=where)
        for sheet, source in zip((pairing.old, pairing.new), sources, strict=True):
            if any(_UNKNOWN in sheet.rows[row] for row in sheet.formulas):
                en = "{file} has formulas that are not yet calculated, so their results are unknown."
                yield warning(
                    "not_calculated", en, "{file} 中有尚未计算的公式，其结果未知。", file=source.reference.file
                )


@dataclass(frozen=True)
class _Sheets:
    pairing: Pairing
    by_old_name: Mapping[str, Pairing]

    def differences(self, job: Job) -> Iterator[Difference]:
        old, new, rows = self.pairing.old, self.pairing.new, self.pairing.rows
        yield from self._whole_columns()
        came_from = {now: was for was, now in rows.items()}
        removed = sorted(
            ((self.pairing.row_now(row, is_end=False), row) for row in old.rows if row not in rows), reverse=True
        )
        for row in with_progress(new.rows, new.rows, job):
            while removed and removed[-1][0] <= row:
                yield _whole_row("removed", old, removed.pop()[1])
            if (was := came_from.get(row)) is None:
                yield _whole_row("added", new, row)
                continue
            if was in self.pairing.moved:
                yield Difference("moved", cell=f"{row}:{row}", was_at=f"{was}:{was}")
            yield from self._cells(was, row)
        yield from (_whole_row("removed", old, row) for _, row in reversed(removed))

    def _whole_columns(self) -> Iterator[Difference]:
        old, new, columns = self.pairing.old, self.pairing.new, self.pairing.columns
        sides: list[tuple[Change, HeldSheet, set[int]]] = [
            ("column removed", old, set(columns)),
            ("column added", new, set(columns.values())),
        ]
        for change, sheet, paired in sides:
            for at in sorted(sheet.headings.keys() - paired):
                yield Difference(change, cell=":".join([column_letters(at + 1)] * 2), column=sheet.headings[at])

    @cached_property
    def _columns(self) -> list[tuple[int | None, int | None]]:
        """The pairs, and on its own each column that has neither a partner nor a heading to report it by."""
        old, new, paired = self.pairing.old, self.pairing.new, self.pairing.columns
        gone = set(range(old.width)) - paired.keys() - old.headings.keys()
        come = set(range(new.width)) - set(paired.values()) - new.headings.keys()
        return [*paired.items(), *((at, None) for at in sorted(gone)), *((None, to) for to in sorted(come))]

    def _cells(self, was: int, row: int) -> Iterator[Difference]:
        old, new = self.pairing.old, self.pairing.new
        is_title = was < old.header_row and row < new.header_row
        for at, to in [(at, at) for at in range(max(old.width, new.width))] if is_title else self._columns:
            values = old.value(was, at), new.value(row, to)
            formulas = old.formula(was, at), new.formula(row, to)
            if change := self._change(*values, *formulas):
                places = [address(*place) for place in _places((was, at), (row, to))]
                values = as_reported(*values)
                heading = new.headings.get(to) if to is not None and row > new.header_row else None
                yield Difference(
                    change,
                    cell=places[-1],
                    was_at=places[0] if places[0] != places[-1] else None,
                    column=heading,
                    before=values[0],
                    after=values[1],
                    formula_before=formulas[0],
                    formula_after=formulas[1],
                )

    def _change(self, before: Value, after: Value, was: str | None, now: str | None) -> Change | None:
        if not (was or now):
            return None if same(before, after) else "changed"
        if not (was and now and is_same_formula(was, now, self.pairing, self.by_old_name)):
            return "formula changed"
        return None if _UNKNOWN in (before, after) or same(before, after) else "recalculated"


def _places(*places: tuple[int, int | None]) -> Iterator[tuple[int, int]]:
    return ((row, column + 1) for row, column in places if column is not None)


def _whole_row(change: Change, sheet: HeldSheet, row: int) -> Difference:
    held = ((at, sheet.formula(row, at) or cell) for at, cell in enumerate(sheet.rows[row]))
    cells = {address(row, at + 1): cell for at, cell in held if cell is not None}
    before, after = (cells, None) if change == "removed" else (None, cells)
    return Difference(change, cell=f"{row}:{row}", before=before, after=after)
