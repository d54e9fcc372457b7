"""The workbook that the engine is given: only the cells concerned, in the plainest XML.

The user's own file would do worse. The engine can't load every one, and would read all of it for a single formula."""

import io
from collections import defaultdict
from collections.abc import Iterator, Mapping
from html import escape
from zipfile import ZipFile

from bridge.calculation.source import SheetLayout
from bridge.cells.address import Area, address, prefix_for
from bridge.cells.region import Position
from bridge.cells.values import ERROR_CODES, Cell, Fault
from bridge.formulas.names import Names
from bridge.formulas.runs import FormulaKind
from bridge.formulas.tokens import tokens_of
from bridge.ooxml.dynamic_arrays import DYNAMIC_ARRAY_METADATA
from bridge.ooxml.escapes import escaped
from bridge.ooxml.package import CONTENT_TYPES, RELATIONSHIPS

HELPER_SHEET = "Deskhand helpers"
NAMES_SHEET = "Deskhand names"
"""Lists each defined name and structured reference beside its cells, for INDIRECT."""

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"


class EngineInput:
    def __init__(self, names: Names, *, is_1904: bool) -> None:
        self._sheets, self._names, self._is_1904 = [*names.sheets, HELPER_SHEET, NAMES_SHEET], names, is_1904
        self._cells: dict[str, dict[int, dict[int, str]]] = {sheet: defaultdict(dict) for sheet in self._sheets}
        self.layouts: dict[str, SheetLayout] = defaultdict(SheetLayout)
        for row, (name, cells) in enumerate(_named_ranges(names), 1):
            self.add_values({(NAMES_SHEET, row, 1): name, (NAMES_SHEET, row, 2): cells})

    def add_values(self, values: Mapping[Position, Cell]) -> None:
        for (sheet, row, column), value in values.items():
            self._cells[sheet][row][column] = _value_xml(value)

    def add_formula(self, position: Position, text: str, kind: FormulaKind, fills: Area | None = None) -> None:
        sheet, row, column = position
        cells = fills if fills and kind == "array" else address(row, column)
        start = {
            "plain": "><f>",
            "array": f'><f t="array" ref="{cells}">',
            "dynamic": f' cm="1"><f t="array" ref="{cells}">',
        }[kind]
        self._cells[sheet][row][column] = f"{start}{escape(text, quote=False)}</f>"

    def as_file(self) -> bytes:
        sheets = {f"worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(self._sheets, 1)}
        kinds = dict.fromkeys(sheets, "worksheet") | {"metadata.xml": "sheetMetadata"}
        types = "".join(
            f'<Override PartName="/xl/{part}" ContentType="{_CONTENT}.{kind}+xml"/>'
            for part, kind in (kinds | {"workbook.xml": "sheet.main"}).items()
        )
        with ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr(CONTENT_TYPES, f'<Types xmlns="{_PACKAGE}/content-types">{types}</Types>')
            archive.writestr("_rels/.rels", _relationships({"xl/workbook.xml": "officeDocument"}))
            archive.writestr("xl/_rels/workbook.xml.rels", _relationships(kinds))
            archive.writestr("xl/workbook.xml", self._workbook_xml())
            archive.writestr("xl/metadata.xml", DYNAMIC_ARRAY_METADATA)
            for part, sheet in sheets.items():
                archive.writestr(f"xl/{part}", self._sheet_xml(sheet))
        return file.getvalue()

    def _workbook_xml(self) -> str:
        sheets = "".join(
            f'<sheet name="{escape(name)}" sheetId="{number}" r:id="rId{number}"/>'
            for number, name in enumerate(self._sheets, 1)
        )
        # For a LAMBDA that is called by its name.
        names = "".join(_name_xml(name, scope, text) for (scope, name), text in self._names.defined.items())
        return (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{RELATIONSHIPS}"><workbookPr date1904="{self._is_1904:d}"/>'
            f"<sheets>{sheets}</sheets><definedNames>{names}</definedNames></workbook>"
        )

    def _sheet_xml(self, sheet: str) -> str:
        cells, layout = self._cells[sheet], self.layouts[sheet]
        rows = []
        for row in sorted({*cells, *layout.hidden_rows}):
            rows.append(f'<row r="{row}" hidden="1">' if row in layout.hidden_rows else f'<row r="{row}">')
            rows += [f'<c r="{address(row, column)}"{xml}</c>' for column, xml in sorted(cells[row].items())]
            rows.append("</row>")
        # A table blocks a spill as merged cells do, and the engine knows that only of those.
        blocks = [*layout.merges, *(table.area for table in self._names.tables_on(sheet))]
        merges = "".join(f'<mergeCell ref="{area}"/>' for area in blocks)
        content = f"<sheetData>{''.join(rows)}</sheetData><mergeCells>{merges}</mergeCells>"
        return f'<worksheet xmlns="{_MAIN}">{content}</worksheet>'


def _named_ranges(names: Names) -> Iterator[tuple[str, str]]:
    """A sheet's own name is listed with that sheet, and also without, after those of the whole workbook."""
    for (scope, name), text in sorted(names.defined.items(), key=lambda each: each[0][0] is not None):
        if [token.kind for token in tokens_of(text)] == ["area"]:
            sheets = names.sheets[int(scope) : int(scope) + 1] if scope else []
            prefixes = [prefix for sheet in sheets for prefix in (prefix_for(sheet), f"{sheet}!")]
            yield from ((prefix + name, text) for prefix in (*prefixes, ""))
    for table in names.tables:
        columns = [f"[{column}]" for column in table.columns]
        parts = ["[#All]", "[#Data]", "[#Headers]", "[#Totals]"]
        for specifier in ("", *columns, *parts, *(f"[{part},{column}]" for part in parts for column in columns)):
            if cells := table.cells(specifier, 0):
                yield table.name + specifier, prefix_for(table.sheet) + cells


def _name_xml(name: str, scope: str | None, formula: str) -> str:
    on_sheet = f' localSheetId="{scope}"' if scope else ""
    return f'<definedName name="{escape(name)}"{on_sheet}>{escape(formula)}</definedName>'


def _relationships(kinds: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{part}"/>'
        for number, (part, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_PACKAGE}/relationships">{links}</Relationships>'


def _value_xml(value: Cell) -> str:
    """What follows the cell's address."""
    match value:
        case str():
            return f' t="inlineStr"><is><t xml:space="preserve">{escaped(value)}</t></is>'
        case bool():
            return f' t="b"><v>{value:d}</v>'
        case Fault():
            return f' t="e"><v>{value.text if value.text in ERROR_CODES.values() else "#VALUE!"}</v>'
    return f"><v>{value}</v>"
