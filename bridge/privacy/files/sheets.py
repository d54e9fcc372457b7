"""Learning from a file's tables which columns are private, and what those hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from bridge.cells.address import OPEN, Area
from bridge.cells.recognition import kind_of
from bridge.cells.values import Cell, as_text
from bridge.documents.scans.cache import RecognizedPages
from bridge.errors import DeskhandError
from bridge.formulas.tokens import Token, edges_of, tokens_of
from bridge.job import Job
from bridge.privacy.files.columns import Decision, decide_all, may_be_a_category
from bridge.privacy.files.documents import known_in
from bridge.privacy.files.forms import Field, are_one_persons, fields_in, in_sentences
from bridge.privacy.files.headings import Headings, is_category, is_pay
from bridge.privacy.files.sheet_cells import CAPTION, HEAD_ROWS, SheetCells, texts_among
from bridge.privacy.text.impersonal import Impersonal
from bridge.privacy.text.known_values import KnownValues
from bridge.privacy.text.names import holds_a_name, looks_like_a_name
from bridge.privacy.text.normalizing import amount_in
from bridge.privacy.text.vocabulary import is_ordinary
from bridge.protocol.privacy import Kind
from bridge.tables.columns.column import Column
from bridge.tables.find import FoundTable, find_table
from bridge.tables.formats.detect import open_sheet
from bridge.tables.sheet import Sheet
from bridge.workbook.pivot_parts import figure_sources
from bridge.workbook.workbook import open_workbook
from bridge.workspace.file_status import check_present, stamp
from bridge.workspace.folder import Place
from bridge.workspace.kinds import is_recording, reads_as_document

_FILES_REMEMBERED = 2000
_DIGITS_OF_A_NUMBER = 7
ANY_COLUMN = (None, -1)
"""Among the sources of a formula whose text does not tell which columns it reads."""
_COUNTING = ("COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "ROW", "ROWS")


@dataclass(frozen=True)
class Layout:
    """One reading of a sheet. Columns go by their place on it, from 0."""

    sheet: str | None
    names: dict[int, str]
    decisions: dict[int, Decision]
    first_row: int
    amounts: dict[int, set[str]]
    """The first of each column of amounts, by which a copy of a private one can be told."""
    with_figures: frozenset[int]
    """The columns that hold any number or date, as a form's do among its labels."""

    @property
    def private(self) -> dict[int, Kind]:
        return {at: decision.kind for at, decision in self.decisions.items() if decision.kind}

    @property
    def marked(self) -> list[int]:
        """The columns of which even a sum or a comparison is private."""
        return [at for at, decision in self.decisions.items() if decision.kind == "VALUE"]


@dataclass
class FileFindings:
    layouts: dict[str | None, Layout] = field(default_factory=dict)
    known: KnownValues = field(default_factory=KnownValues)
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
        table = find_table(sheet.within(head), header_row)
        cells, usual = SheetCells(sheet, table, headings, job), self.layouts.get(sheet.name)
        captions = sheet.provenance.captions if sheet.provenance else ()
        is_about_pay = any(map(is_pay, [file, sheet.name or "", *cells.title_texts, *captions]))
        has_header = _is_a_header(table, cells, headings)
        decisions = decide_all(table.columns, cells, headings, has_header=has_header, is_about_pay=is_about_pay)
        if usual:
            decisions |= {at: _reread(each, decisions.get(at)) for at, each in usual.decisions.items()}
        else:
            decisions |= self._learn_fields(table, cells, headings, has_header=has_header, is_about_pay=is_about_pay)
            self.labels.add(sheet.name or "")
            self._note_formulas(sheet, head)
        self._learn_headings(table, has_header=has_header)
        for column in table.columns:
            self._learn_cells(column, decisions[column.index], cells)
        amounts = {
            column.index: set(_amounts(column, cells.first_of(column.index)))
            for column in table.columns
            if column.kind == "number" and decisions[column.index].kind in (None, "VALUE")
        }
        names = {column.index: column.name for column in table.columns}
        with_figures = frozenset(at for at in names if any(map(_is_a_figure, cells.first_of(at))))
        layout = Layout(sheet.name, names, decisions, table.header.body_start, amounts, with_figures)
        self.layouts.setdefault(sheet.name, layout)
        return layout

    def _learn_headings(self, table: FoundTable, *, has_header: bool) -> None:
        """Where some are people's names, as on a rota, any that is unknown may be one."""
        has_people = any(map(holds_a_name, table.header.labels.values()))
        for column in table.columns:
            is_a_letter = column.index not in table.header.labels
            if is_a_letter or (has_header and is_ordinary(column.name)):
                self.impersonal.add_heading(column.name, is_certain=True)
            elif has_header and not has_people:
                self.impersonal.add_heading(column.name, is_certain=False)
            else:
                self.labels.add(column.name)

    def _learn_cells(self, column: Column, decision: Decision, cells: SheetCells) -> None:
        in_records, elsewhere = cells.in_records[column.index], cells.elsewhere[column.index]
        if decision.kind:
            # Of a footer that happens to stand in this column, the ordinary words may be read.
            for cell in in_records | {cell for cell in elsewhere if not CAPTION.search(as_text(cell))}:
                for text in {as_text(cell), as_text(column.convert(cell))}:
                    self.known.add(text, decision.kind, even_if_ordinary=decision.reason == "marked")
        elif decision.reason == "chosen":
            for cell in in_records | elsewhere:
                self.impersonal.add_chosen(as_text(column.convert(cell)))
        else:
            for text in texts_among(in_records):
                if decision.reason == "category" and may_be_a_category(text, column.name):
                    self.impersonal.add_category(text)
                else:
                    self.labels.add(text)
            self.labels.update(texts_among(elsewhere))

    def _learn_fields(
        self, table: FoundTable, cells: SheetCells, headings: Headings, *, has_header: bool, is_about_pay: bool
    ) -> dict[int, Decision]:
        """Such as 户名 | 钱多多. Gives the columns in which they are private amounts."""
        for line in cells.titles + cells.remarks:
            self.labels.update(texts_among(line.cells))
            for value, kind in in_sentences(line, headings):
                self.known.add(value, kind)
        around = list(fields_in(cells.titles + cells.remarks, headings))
        within = list(fields_in([*(() if has_header else table.header.lines), *cells.first_lines], headings))
        has_people = any(map(looks_like_a_name, table.header.labels.values()))
        is_personal = is_about_pay or has_people or are_one_persons(around + within, headings)
        for each in around + within:
            if is_personal or not (each.is_an_amount or is_pay(each.label)):
                self.known.add(each.value, each.kind)
        return {each.column: Decision("VALUE", "sensitive") for each in within if is_personal and each.is_an_amount}

    def learn_workbook(self, path: Path) -> None:
        """Ranges and tables may be named after people. A pivot table's figures follow from a column as a formula's
        do, whatever they are headed."""
        with suppress(DeskhandError), open_workbook(path) as workbook:
            self.labels.update(name for _, name in workbook.names.defined if not name.startswith("_xl"))
            self.labels.update(table.name for table in workbook.names.tables)
            for (sheet, column), source in figure_sources(workbook):
                read = (source[0], source[1] - 1) if source else ANY_COLUMN
                self.formula_sources.setdefault((sheet, column - 1), set()).add(read)

    def _note_formulas(self, sheet: Sheet, head: Area) -> None:
        if not sheet.scan_formulas:
            return
        for run in sheet.scan_formulas(head.bottom).runs:
            tokens = tokens_of(run.text)
            if run.area.overlaps(head) and not (tokens and tokens[0].function in _COUNTING):
                read = set(columns_read(tokens, sheet.name))
                for column in range(run.area.left - 1, run.area.right):
                    self.formula_sources.setdefault((sheet.name, column), set()).update(read)


def columns_read(tokens: Iterable[Token], sheet: str | None) -> Iterator[tuple[str | None, int]]:
    for token in tokens:
        is_a_name = token.kind in ("name", "table") and token.text.upper() not in ("TRUE", "FALSE")
        if token.kind == "area" and (columns := edges_of(token.text, "columns")):
            yield from ((token.sheet or sheet, at) for at in range(min(columns) - 1, max(columns)))
        elif token.kind == "area" or is_a_name or token.function in ("INDIRECT", "OFFSET", "ANCHORARRAY"):
            yield ANY_COLUMN


def _is_a_header(table: FoundTable, cells: SheetCells, headings: Headings) -> bool:
    """What was taken for one may be the first record of a list, or the first line of a form."""
    labels, lines = table.header.labels, table.header.lines
    if any(map(_is_filled_in, fields_in(lines, headings))):
        return False
    if any(label in cells.in_records[at] and not is_ordinary(label) for at, label in labels.items()):
        return False
    named = [label for label in labels.values() if headings.kind_of(label) or is_category(label)]
    if any(column.kind != "text" and column.index in labels for column in table.columns):
        # Years or the days of a month may head most columns, but one figure among texts is a record's.
        return bool(named) or not any(0 < 2 * len(line.values) <= len(line.filled) for line in lines)
    # A record may say 经理 or 一车间 too.
    if any(map(looks_like_a_name, list(labels.values())[:1])):
        return False
    return bool(named) and 2 * len({*named, *filter(is_ordinary, labels.values())}) >= len(labels)


def _is_filled_in(field: Field) -> bool:
    """Whether what follows a label is its value, and not the next heading."""
    is_a_number = sum(map(str.isdigit, field.value)) >= _DIGITS_OF_A_NUMBER
    return field.is_a_name or (is_a_number and field.kind != "NAME" and not is_pay(field.label))


def _reread(usual: Decision, now: Decision | None) -> Decision:
    """For a column that is read under another name. What was cleared stays so, but nothing more is."""
    if now is None or (usual.kind and now.kind != "VALUE"):
        return usual
    return Decision(None, "ordinary") if now.reason == "unknown" and usual.reason in ("category", "chosen") else now


def _is_a_figure(cell: Cell) -> bool:
    return cell != "" and kind_of(cell) != "text"


def _amounts(column: Column, cells: Iterable[Cell]) -> Iterator[str]:
    return filter(None, (amount_in(as_text(column.convert(cell))) for cell in cells))


_studies: dict[tuple[Path, object], tuple[object, FileFindings]] = {}


def findings_in(file: Place, headings: Headings, job: Job) -> FileFindings:
    """What is private in a file's sheets, or in a document. Kept until the file or the user's choices change."""
    # A scan says more with each page that is recognized.
    recognized = len(RecognizedPages(file).numbers()) if reads_as_document(file.name) else 0
    key, seen = (file.path, (headings.marks, headings.sent)), (stamp(file.path), recognized)
    earlier = _studies.pop(key, None)
    found = earlier[1] if earlier and earlier[0] == seen else _studied(file, headings, job)
    _studies[key] = seen, found
    if len(_studies) > _FILES_REMEMBERED:
        _studies.pop(next(iter(_studies)), None)
    return found


def _studied(file: Place, headings: Headings, job: Job) -> FileFindings:
    if reads_as_document(file.name) or is_recording(file.name) or file.path.suffix.lower() == ".md":
        return FileFindings(known=known_in(file, headings, job))
    check_present(path := file.path)
    found, first = FileFindings(), open_sheet(path, job)
    found.learn(first, file.name, headings, job)
    if first.scan_formulas:
        found.learn_workbook(path)
    for name in first.siblings:
        if name != first.name:
            with suppress(DeskhandError):  # Then no tool can read that sheet either.
                found.learn(open_sheet(path, job, name), file.name, headings, job)
    return found
