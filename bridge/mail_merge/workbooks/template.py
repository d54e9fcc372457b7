"""A sheet with placeholders, and its cells filled in from one record."""

import re
from collections.abc import Iterator, Sequence

from bridge.cells.address import OPEN, address
from bridge.cells.number_formats import epoch
from bridge.cells.values import LONGEST_TEXT, NUMBER, Cell, format_of, plain_type, with_format
from bridge.export.copies.copy import Copy
from bridge.export.copies.original import Original, SourceRow
from bridge.export.copies.placement import Lines, Placement
from bridge.export.export import Export
from bridge.language import Language, has_chinese, some
from bridge.mail_merge import errors
from bridge.mail_merge.records import Records
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.queries.figures import measure_result
from bridge.tables.sheet import choose_sheet
from bridge.word.templates.placeholders import PLACEHOLDER, Values
from bridge.workbook.errors import TextTooLong
from bridge.workbook.finish import has_own_page_setup, widths_of
from bridge.workbook.looks import Row as Record
from bridge.workbook.rows import DATE_FORMATS, Row, StoredCell, as_stored, value_xml
from bridge.workbook.sheet_names import is_same_sheet
from bridge.workbook.sizes import width_needed
from bridge.workbook.styles import GENERAL, TEXT, Format
from bridge.workbook.workbook import Workbook, is_xlsx_inside, open_workbook
from bridge.workspace.kinds import is_secret

_WITH_SHEET = re.compile(r"(?is)(.+\.xl[st][xm])#(.+)")
_READ_ROW_NUMBERS = ("INDIRECT", "ROW", "ADDRESS", "CELL")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Template:
    def __init__(self, name: str, export: Export, records: Records) -> None:
        path, wanted = found.groups() if (found := _WITH_SHEET.fullmatch(name)) else (name, None)
        file, self._records = export.destination.workspace.file(path), records
        if is_secret(str(file)):
            raise errors.SecretTemplate(name=file)
        if not is_xlsx_inside(file.path):
            raise errors.NotAnExcelTemplate(name=file)
        with open_workbook(file.path, export.job) as book:
            sheet = _sheet_to_fill(book, wanted, records)
        if any(
            each.file == file and (each.sheet is None or is_same_sheet(each.sheet, sheet)) for each in export.portions
        ):
            raise errors.OverTheTemplate(name=file)
        self.files, self.original = [file], Original(file.path, sheet, export.job)
        texts = {
            (row, column): value
            for row in self.original.row_numbers
            for column, value in self.original.values(row).items()
            if isinstance(value, str)
        }
        self._formulas = {
            (row, column): each.tokens
            for row in self.original.row_numbers
            for column, each in self.original.row(row).formulas.items()
        }
        self._texts = {
            cell: text for cell, text in texts.items() if PLACEHOLDER.search(text) and cell not in self._formulas
        }
        self.placeholders = [name for text in self._texts.values() for name in PLACEHOLDER.findall(text)]
        self._language: Language = "zh" if has_chinese(*texts.values()) else "en"
        self.height = self._last_row()
        self.columns = Lines(range(1, self.original.last_column + 1), self.original.last_column)
        self.has_own_page = has_own_page_setup(self.original.sheet)
        self.other_sheets = self._sheets_read()
        self._formats = [look.number_format for look in measure_result(export.answer, records.rows)]
        self._merges = {(area.top, area.left): area for area in self.original.sheet.merges()}
        self._widen_for_numbers()
        right = max([self.original.last_column, *(area.right for area in self._merges.values())])
        widths = widths_of(self.original.sheet, right)
        self._rooms = {cell: self._room_at(*cell, widths) for cell in self._texts}

    def check_can_be_stacked(self) -> None:
        """Lower on the sheet, a formula that goes by a row's number would read another record's cells."""
        first = Placement(Lines(range(1, self.height + 1)), self.columns)
        for cell, tokens in self._formulas.items():
            if any(each.function in _READ_ROW_NUMBERS for each in tokens) or not first.formula(tokens):
                raise errors.CannotBeStacked(cell=address(*cell))

    def fill(self, copy: Copy, at: int, top: int | None) -> tuple[Placement, list[Row]]:
        """From `top` on, or without one, as the whole sheet."""
        last = self.height if top else max(self.height, self.original.last_row)
        placement = Placement(Lines(range(1, last + 1), None if top else last, top or 1), self.columns)
        copy.placements.append(placement)
        rows = [self.original.row(number) for number in placement.rows.kept]
        record = self._records.rows[at]
        for (row, column), text in self._texts.items():
            stored = rows[row - 1].row
            has_set_height = stored.attributes.get("customHeight") in ("1", "true")
            if filled := self._fill_cell(stored.cells[column], text, record):
                self._keep_in_view(stored.cells[column], filled, (row, column), may_wrap=not has_set_height)
            if not has_set_height:
                stored.attributes.pop("ht", "")  # So that it is fitted to the new text.
        for source in rows:
            _put_formulas(source, copy, placement)
            if top and not self._is_printed(source.row.number):
                source.row.attributes["hidden"] = "1"
        return placement, [source.row for source in rows]

    def _is_printed(self, row: int) -> bool:
        areas = self.original.print_areas
        return not areas or any(area.top <= row <= area.bottom for area in areas)

    def _fill_cell(self, cell: StoredCell, text: str, record: Record) -> str:
        """Gives the text that it then holds, if it is no number or date."""
        if (typed := self._typed(text, cell.style, record)) is not None:
            value, style = typed
            cell.restyle(style)
            stored = as_stored(value, epoch(self.original.is_1904))
            cell.hold(*value_xml("" if stored is None else stored))
            return ""
        values = self._records.values(record, self._language)
        filled = PLACEHOLDER.sub(lambda found: values(found["name"]), text)
        if len(filled) > LONGEST_TEXT:
            raise TextTooLong(column=text)
        is_rich = filled and "<r>" in cell.content
        cell.hold(*((_filled_runs(cell.content, values), "inlineStr") if is_rich else value_xml(filled)))
        return filled

    def _keep_in_view(self, cell: StoredCell, text: str, place: tuple[int, int], *, may_wrap: bool) -> None:
        """A text that would be cut off wraps, or shrinks where its row can't grow."""
        styles, room = self.original.styles, self._rooms.get(place)
        if room and not styles.text_layout(cell.style).wraps and width_needed(text, cell.style, styles) > room:
            fit = Format(wrap=True) if may_wrap and place not in self._merges else Format(shrink=True)
            cell.restyle(styles.changed(cell.style, fit))

    def _room_at(self, row: int, column: int, widths: Sequence[float]) -> float | None:
        """The width up to the next cell that holds something. None where a text may run on freely."""
        if merge := self._merges.get((row, column)):
            return sum(widths[column - 1 : merge.right])
        cells, values = self.original.row(row).row.cells, self.original.values(row)
        if self.original.styles.ruled_sides(cells[column].style):
            return widths[column - 1]
        taken = [each for each in cells if each > column and (each in values or (row, each) in self._formulas)]
        return sum(widths[column - 1 : min(taken) - 1]) if taken else None

    def _typed(self, text: str, style: int, record: Record) -> tuple[Cell, int] | None:
        """The number or date for a cell that is only a placeholder, with its style. None where the cell gets text."""
        found = PLACEHOLDER.fullmatch(text.strip())
        if not found or (at := self._records.place_of_value(found["name"])) is None:
            return None
        value, styles = record[at], self.original.styles
        if isinstance(value, str) or as_stored(value, epoch(self.original.is_1904)) is None:
            return None
        if styles.number_format(style) in (GENERAL, TEXT):
            is_number = isinstance(value, NUMBER) and not isinstance(value, bool)
            code = (
                format_of(value)
                or DATE_FORMATS.get(plain_type(type(value)))
                or (self._formats[at] if is_number else GENERAL)
            )
            style = styles.changed(style, Format(number_format=code))
        return value, style

    def _widen_for_numbers(self) -> None:
        """A number or a date that is too wide for its column shows as ####."""
        sheet, styles = self.original.sheet, self.original.styles
        widths, wider = widths_of(sheet, self.original.last_column), dict[int, float]()
        merged = {(area.top, area.left) for area in self._merges.values() if area.width > 1}
        for (row, column), text in self._texts.items():
            own = self.original.row(row).row.cells[column].style
            for value, style in filter(None, (self._typed(text, own, record) for record in self._records.rows)):
                needed = width_needed(with_format(value, styles.number_format(style)), style, styles)
                if (row, column) not in merged and 0 < widths[column - 1] < needed:
                    wider[column] = max(wider.get(column, 0), round(needed, 1))
        sheet.set_widths(wider)

    def _last_row(self) -> int:
        """Of the form: the last that holds or shows anything. Rows that only have a font or a height are not of it."""
        original = self.original
        ruled = (
            row
            for row in original.row_numbers
            if original.values(row)
            or any(original.styles.ruled_sides(cell.style) for cell in original.row(row).row.cells.values())
        )
        areas = (area for area in (*original.sheet.merges(), *original.print_areas) if area.bottom < OPEN)
        return max([*ruled, *(row for row, _ in self._formulas), *(area.bottom for area in areas)])

    def _sheets_read(self) -> list[str]:
        """By its formulas. One that reads this sheet in turn would go by the placeholders, not by a record."""
        names, own = self.original.names, self.original.name
        read = {
            sheet
            for tokens in self._formulas.values()
            for each in tokens
            if each.sheet
            for sheet in names.sheets_meant(each.sheet)
        }
        waiting, seen = list(read), set(read)
        with self.original.opened() as book:
            while waiting:
                runs = book.formulas[sheet].runs if (sheet := waiting.pop()) in book.worksheets else []
                further = {
                    each.sheet
                    for run in runs
                    for each in names.resolved(run.text, sheet, run.top, run.column)
                    if each.kind == "area" and not each.is_external
                }
                if own in further or sheet == own:
                    raise errors.TemplateIsReadBack(sheet=sheet)
                waiting += (new := set(filter(None, further)) - seen)
                seen |= new
        return [sheet for sheet in names.sheets if sheet in read]


def _sheet_to_fill(book: Workbook, wanted: str | None, records: Records) -> str:
    """The one that has placeholders, or of several, the one that is named."""
    visible = {name: name not in book.hidden_sheets for name in book.worksheets}
    names = (
        [choose_sheet(book.path.name, wanted, visible)[0]] if wanted else [name for name in visible if visible[name]]
    )
    marked = [name for name in names if any(map(PLACEHOLDER.search, _texts_on(book, name)))]
    if not marked:
        raise errors.NoPlaceholders(columns=some(records.columns, 50))
    if marked[1:]:
        raise errors.SeveralTemplates(sheets=some(marked), example=f"{book.path.name}#{marked[0]}")
    return marked[0]


def _texts_on(book: Workbook, sheet: str) -> Iterator[str]:
    return (cell for row in book.cell_reader.rows(book.chunks(sheet)) for cell in row if isinstance(cell, str))


def _put_formulas(source: SourceRow, copy: Copy, placement: Placement) -> None:
    for column, formula in source.formulas.items():
        array, cell = (
            formula.array and placement.area(formula.array),
            (placement.rows.nearest(source.row.number), column),
        )
        source.put_formula(column, placement.formula(formula.tokens) or formula.tokens, array, keeps_result=False)
        copy.to_calculate.add(cell)
        if any(each.sheet and not each.is_external for each in formula.tokens):
            copy.reading_other_sheets.add(cell)


def _filled_runs(content: str, values: Values) -> str:
    """Text in several fonts. A value takes the font in which its placeholder begins."""
    root = xml.parse(content)
    runs = [*xml.find_all(root, "t"), *xml.find_all(root, "r", "t")]
    whole, pieces = "".join(run.text or "" for run in runs), [run.text or "" for run in runs]
    letters, owners = list(whole), [at for at, piece in enumerate(pieces) for _ in piece]
    for found in PLACEHOLDER.finditer(whole):
        letters[found.start() : found.end()] = [escape_controls(values(found["name"])), *[""] * (len(found[0]) - 1)]
    for at, run in enumerate(runs):
        run.text = "".join(letter for letter, owner in zip(letters, owners, strict=True) if owner == at)
        run.set(_XML_SPACE, "preserve")
    return xml.canonical(root).decode()
