"""A workbook's formulas, defined names and Excel tables, read into the data that `formulas` works on."""

from collections.abc import Iterable, Mapping

from bridge.cells.address import Area, column_number
from bridge.formulas.names import ExcelTable, Names
from bridge.formulas.runs import WHAT_IF_TABLE, Run, SharedFormula, SheetFormulas
from bridge.ooxml.escapes import unescape_controls
from bridge.ooxml.package import Link, Package
from bridge.ooxml.xml import Element, find_all, required
from bridge.workbook.shared_strings import unescape_xml
from bridge.workbook.sheet_xml import DISTRUSTED, FORMULA_CELL, attributes_of, last_row_in, without_results


def read_formulas(
    chunks: Iterable[str], last_wanted: int | None = None, *, distrusts_zeros: bool = False
) -> SheetFormulas:
    """Of one sheet, down to at least the row `last_wanted`."""
    found = SheetFormulas()
    latest: dict[str, tuple[Run, str | None]] = {}  # By column, with the shared formula that its last cell had.
    for chunk in chunks:
        cells = FORMULA_CELL.findall(chunk) if "<f" in chunk else []
        for letters, digits, of_cell, details, text in cells:
            row, given = int(digits), attributes_of(details)
            if DISTRUSTED in details:
                found.distrusted.append((row, column_number(letters)))
            above, index_above = latest.get(letters, (None, None))
            run = above if above and above.bottom == row - 1 and not above.array else None
            index = given.get("si")
            if run and index and index == index_above and not text:
                run.bottom = row
            elif new := _run(found, row, column_number(letters), given, unescape_xml(text), attributes_of(of_cell)):
                if run and not new.array and run.kind == new.kind and run.at(row) == new.text:
                    run.bottom = row
                else:
                    found.runs.append(run := new)
                latest[letters] = run, index
        found.last_row = last_row_in(chunk) or found.last_row
        found.without_results += without_results(chunk, zeros_too=distrusts_zeros)
        if last_wanted and found.last_row >= last_wanted:
            break
    return found


def read_names(package: Package, root: Element, sheets: Mapping[str, Link]) -> Names:
    """`root` is that of the workbook's main part."""
    return Names(
        sheets=[required(sheet, "name") for sheet in find_all(root, "sheets", "sheet")],
        defined={
            (each.get("localSheetId"), required(each, "name").lower()): each.text or ""
            for each in find_all(root, "definedNames", "definedName")
        },
        tables=[
            _table(package.xml(part), sheet, part)
            for sheet, link in sheets.items()
            for part in package.linked(link.part, "table")
        ],
    )


def _run(
    found: SheetFormulas, row: int, column: int, given: dict[str, str], text: str, cell: dict[str, str]
) -> Run | None:
    """None for a cell that an array formula elsewhere fills."""
    area = Area.parse(given["ref"]) if "ref" in given else Area(row, column, row, column)
    if given.get("t") == "dataTable":
        return Run(column, row, row, WHAT_IF_TABLE, area, "array")
    if given.get("t") == "array" and text:
        return Run(column, row, row, text, None if area.is_one_cell else area, "dynamic" if "cm" in cell else "array")
    if (index := given.get("si")) and text:
        found.shared[index] = SharedFormula(row, column, text, area)
    elif index in found.shared:
        text = found.shared[index].at(row, column)
    return Run(column, row, row, text) if text else None


def _table(table: Element, sheet: str, part: str) -> ExcelTable:
    return ExcelTable(
        name=table.get("displayName") or table.get("name", ""),
        sheet=sheet,
        part=part,
        area=Area.parse(required(table, "ref")),
        columns=[unescape_controls(required(each, "name")) for each in find_all(table, "tableColumns", "tableColumn")],
        has_header=table.get("headerRowCount") != "0",
        has_totals=table.get("totalsRowCount", "0") != "0",
    )
