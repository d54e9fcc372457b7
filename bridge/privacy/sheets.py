"""Learning from a file's tables which columns are private, and what those hold."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.privacy.columns import Decision, decide
from bridge.privacy.documents import after_labels, known_in
from bridge.privacy.headings import Headings, is_category, is_pay
from bridge.privacy.impersonal import Impersonal
from bridge.privacy.known import Known
from bridge.privacy.names import holds_a_name, names_in
from bridge.privacy.sheet_cells import CAPTION, HEAD_ROWS, SheetCells, texts_among
from bridge.privacy.spelling import amount_in
from bridge.privacy.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind
from bridge.tables.address import OPEN, Area, column_number
from bridge.tables.column import Column
from bridge.tables.formats.detect import open_sheet
from bridge.tables.formulas.tokens import tokens_of
from bridge.tables.lines import Line
from bridge.tables.sheet import Sheet
from bridge.tables.survey import Survey, survey
from bridge.tables.values import Cell, as_text
from bridge.workspace.condition import check_present, stamp
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_document, is_recording

_FILES_REMEMBERED = 2000
_LONGEST_LABEL = 40
_COUNTING = ("COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "ROW", "ROWS")


@dataclass(frozen=True)
class Layout:
    """One reading of a sheet. Columns go by their place on it, from 0."""

    names: dict[int, str]
    decisions: dict[int, Decision]
    first_row: int
    amounts: dict[int, set[str]]
    """The first of each column of amounts, by which a copy of a private one can be told."""

    @property
    def private(self) -> dict[int, Kind]:
        return {at: decision.kind for at, decision in self.decisions.items() if decision.kind}

    @property
    def marked(self) -> list[int]:
        """The columns of which even a sum or a comparison is private."""
        return [at for at, decision in self.decisions.items() if decision.kind == "VALUE"]


@dataclass
class Study:
    layouts: dict[str | None, Layout] = field(default_factory=dict)
    known: Known = field(default_factory=Known)
    impersonal: Impersonal = field(default_factory=Impersonal)
    labels: set[str] = field(default_factory=set)
    """Titles, footers and the like, of which only ordinary words may leave."""
    formula_sources: dict[tuple[str | None, int], set[tuple[str | None, int]]] = field(default_factory=dict)
    """By sheet and column, the columns that its formulas read."""

    def learn(
        self, sheet: Sheet, file: str, headings: Headings, job: Job, header_row: int | None = None, top: int = 1
    ) -> Layout:
        """A column stays private when it is read from another row on, and so under another name."""
        head = Area(1, 1, (header_row or top) + HEAD_ROWS, OPEN)
        table = survey(sheet.within(head), header_row)
        cells, usual = SheetCells(sheet, table, job), self.layouts.get(sheet.name)
        titles = [file, sheet.name or "", *(as_text(cell) for line in cells.titles for cell in line.cells)]
        decisions = _decisions(table, cells, headings, is_about_pay=any(map(is_pay, titles)))
        if usual:
            decisions |= {at: _reread(each, decisions.get(at)) for at, each in usual.decisions.items()}
        else:
            decisions |= _under_other_headers(cells, decisions, headings) | self._learn_details(cells, headings)
            self.labels.add(sheet.name or "")
            self._note_formulas(sheet, head)
        self._learn_headings(table, headings)
        for column in table.columns:
            self._learn_cells(column, decisions[column.index], cells)
        amounts = {
            column.index: set(_amounts(column, cells.first_of(column.index)))
            for column in table.columns
            if column.kind == "number" and decisions[column.index].kind in (None, "VALUE")
        }
        names = {column.index: column.name for column in table.columns}
        layout = Layout(names, decisions, table.header.body_start, amounts)
        self.layouts.setdefault(sheet.name, layout)
        return layout

    def _learn_headings(self, table: Survey, headings: Headings) -> None:
        """What was taken for a header may be the first record of a list without one, or a row of people's names."""
        labels = table.header.labels
        is_named = {at: bool(headings.kind_of(label) or is_category(label)) for at, label in labels.items()}
        is_over_figures = any(column.kind != "text" and column.index in labels for column in table.columns)
        # Years or the days of a month may head most columns, but one figure among texts is a record's.
        is_a_record = any(0 < 2 * len(line.values) <= len(line.filled) for line in table.header.lines)
        is_a_header = (is_over_figures and not is_a_record) or any(is_named.values())
        for column in table.columns:
            is_certain = is_named.get(column.index) or is_ordinary(column.name)
            if is_a_header and (is_certain or not holds_a_name(column.name)):
                self.impersonal.add_heading(column.name, is_certain=bool(is_certain))
            else:
                self.labels.add(column.name)

    def _learn_cells(self, column: Column, decision: Decision, cells: SheetCells) -> None:
        in_records, elsewhere = cells.in_records[column.index], cells.elsewhere[column.index]
        if decision.kind:
            # Of a footer that happens to stand in this column, the ordinary words may be read.
            for cell in in_records | {cell for cell in elsewhere if not CAPTION.search(as_text(cell))}:
                for text in {as_text(cell), as_text(column.convert(cell))}:
                    self.known.add(text, decision.kind)
        elif decision.reason == "chosen":
            for cell in in_records | elsewhere:
                self.impersonal.add_chosen(as_text(column.convert(cell)))
        else:
            for text in texts_among(in_records):
                if not (decision.reason == "category" and self.impersonal.add_category(text)):
                    self.labels.add(text)
            self.labels.update(texts_among(elsewhere))

    def _learn_details(self, cells: SheetCells, headings: Headings) -> dict[int, Decision]:
        """Those around a table, such as 户名 | 钱多多, and all of a small form such as a payslip.

        Gives the form's columns that hold private amounts."""
        for line in (details := cells.titles + cells.captions):
            texts = list(texts_among(line.cells))
            self.labels.update(texts)
            for text in (*texts, " ".join(map(as_text, line.filled.values()))):
                for value, kind in after_labels(text, headings):
                    self.known.add(value, kind)
            for text in texts:
                for start, end, kind in names_in(text):
                    self.known.add(text[start:end], kind)
        in_the_table = list(_beside_labels(cells.form, headings))
        amounts = [pair for pair in in_the_table if pair.kind == "VALUE" and amount_in(pair.value)]
        # A budget has a line for wages too, but only one, and names nobody.
        is_form = bool(amounts) and (len(in_the_table) > 1 or bool(headings.mark_in(amounts[0].label)))
        for pair in [*_beside_labels(details, headings), *(in_the_table if is_form else ())]:
            self.known.add(pair.value, pair.kind)
        return {pair.column: Decision("VALUE", "sensitive") for pair in amounts if is_form}

    def _note_formulas(self, sheet: Sheet, head: Area) -> None:
        for _, column, formula in sheet.scan_formulas(head.bottom).within(head) if sheet.scan_formulas else ():
            tokens = tokens_of(formula)
            for token in tokens if not tokens or tokens[0].function not in _COUNTING else ():
                if token.kind == "area" and (letters := re.findall("[A-Z]+", token.text.upper())):
                    read = range(column_number(letters[0]) - 1, column_number(letters[-1]))
                    sources = self.formula_sources.setdefault((sheet.name, column - 1), set())
                    sources.update((token.sheet or sheet.name, at) for at in read)


@dataclass(frozen=True)
class _Pair:
    label: str
    column: int
    value: str
    kind: Kind


def _beside_labels(lines: Iterable[Line], headings: Headings) -> Iterator[_Pair]:
    for line in lines:
        for (_, label), (column, cell) in pairwise(line.filled.items()):
            kind = isinstance(label, str) and len(label) <= _LONGEST_LABEL and headings.kind_of(label)
            value = as_text(cell)
            is_a_label = headings.kind_of(value) or CAPTION.search(value) or (value.isalpha() and is_ordinary(value))
            if kind and not is_a_label:
                yield _Pair(as_text(label), column, value, kind)


def _decisions(table: Survey, cells: SheetCells, headings: Headings, *, is_about_pay: bool) -> dict[int, Decision]:
    kinds = [headings.kind_of(column.name) for column in table.columns]
    is_payroll = is_about_pay and "VALUE" not in kinds and ("NAME" in kinds or "ID" in kinds)
    decisions = {}
    for column in table.columns:
        held = cells.in_records[column.index] or cells.elsewhere[column.index]
        texts = list(map(as_text, held)) if column.kind == "text" else []
        decisions[column.index] = decide(column, texts, headings, is_payroll=is_payroll)
    return decisions


def _under_other_headers(cells: SheetCells, first: dict[int, Decision], headings: Headings) -> dict[int, Decision]:
    """A range or a query can run through both tables, so a column that is private in either is so in both."""
    labels = [(at, as_text(cell)) for line in cells.other_headers for at, cell in line.filled.items()]
    named = ((at, headings.kind_of(label)) for at, label in labels if len(label) <= _LONGEST_LABEL)
    return {
        at: Decision(kind, "sensitive" if kind == "VALUE" else "personal")
        for at, kind in named
        if kind == "VALUE" or (kind and at in first and not first[at].kind)
    }


def _reread(usual: Decision, now: Decision | None) -> Decision:
    """For a column that is read under another name. What was cleared stays so, but nothing more is."""
    if now is None or (usual.kind and now.kind != "VALUE"):
        return usual
    return Decision(None, "ordinary") if now.reason == "unknown" and usual.reason in ("category", "chosen") else now


def _amounts(column: Column, cells: Iterable[Cell]) -> Iterator[str]:
    return filter(None, (amount_in(as_text(column.convert(cell))) for cell in cells))


_studies: dict[tuple[Path, object], tuple[object, Study]] = {}


def study(file: Place, headings: Headings, job: Job) -> Study:
    """Of all its sheets, or of a document. It is made again only once the file or the user's choices have changed."""
    key, seen = (file.path, (headings.marks, headings.sent)), stamp(file.path)
    earlier = _studies.pop(key, None)
    found = earlier[1] if earlier and earlier[0] == seen else _studied(file, headings, job)
    _studies[key] = seen, found
    if len(_studies) > _FILES_REMEMBERED:
        _studies.pop(next(iter(_studies)), None)
    return found


def _studied(file: Place, headings: Headings, job: Job) -> Study:
    if is_document(file.name) or is_recording(file.name) or file.path.suffix.lower() == ".md":
        return Study(known=known_in(file, headings, job))
    check_present(path := file.path)
    found, first = Study(), open_sheet(path, job)
    found.learn(first, file.name, headings, job)
    for name in first.siblings:
        if name != first.name:
            with suppress(DeskhandError):  # Then no tool can read that sheet either.
                found.learn(open_sheet(path, job, name), file.name, headings, job)
    return found
