"""Renaming the columns of an Excel table, by writing over its headings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from bridge.cells.address import address
from bridge.cells.values import as_text
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import BadHeading
from bridge.formulas.names import ExcelTable, in_brackets
from bridge.formulas.relocation import Relocation
from bridge.formulas.runs import Formula
from bridge.formulas.tokens import Token
from bridge.ooxml import xml
from bridge.workbook.changes import LiteralText
from bridge.workbook.features.excel_tables import (
    LONGEST_HEADING,
    columns_of_table,
    is_filled_by_a_query,
    stored_heading,
)
from bridge.workbook.writer import WorkbookWriter

_COLUMN = re.compile(r"\[(?!#)((?:[^\[\]']|'.)+)\]", re.DOTALL)
_ESCAPED = re.compile(r"'(.)", re.DOTALL)


@dataclass(frozen=True)
class _Renaming(Relocation):
    table: ExcelTable
    headings: Mapping[int, str]
    """The new ones, by their place in the table."""

    def reference(self, token: Token, sheet: str) -> Token:
        name, bracket, rest = token.text.partition("[")
        if token.kind != "table" or token.is_external or name.lower() != self.table.name.lower():
            return token
        new = {self.table.columns[at].lower(): in_brackets(heading) for at, heading in self.headings.items()}
        renamed = _COLUMN.sub(lambda found: new.get(_ESCAPED.sub(r"\1", found[1]).lower(), found[0]), bracket + rest)
        return token._replace(text=name + renamed)

    def rename_columns(self, writer: WorkbookWriter) -> None:
        columns = columns_of_table(writer.package.xml(self.table.part))
        for at, heading in self.headings.items():
            columns[at].set("name", stored_heading(heading))


def rename_headings(edit: EditContext) -> None:
    """For those that wait to be written. Those that a pivot table or a query names are left to be refused."""
    tables = [each for each in edit.editor.names.tables if each.has_header and each.sheet in edit.editor.changes]
    renamings = [_Renaming(table, headings) for table in tables if (headings := _take_new_headings(edit, table))]
    for renaming in renamings:
        edit.current()
        edit.editor.relocate(renaming, renaming.rename_columns)
        area = renaming.table.area
        edit.current()
        for at, heading in renaming.headings.items():
            edit.changes(renaming.table.sheet).put(area.top, area.left + at, [[LiteralText(heading)]])


def _take_new_headings(edit: EditContext, table: ExcelTable) -> dict[int, str]:
    changes, header = edit.changes(table.sheet), replace(table.area, bottom=table.area.top)
    given = {column - header.left: changes.contents[row][column] for row, column in changes.given_in(header)}
    texts = {at: "" if isinstance(each, Formula) else as_text(each) for at, each in given.items()}
    new = {at: text for at, text in texts.items() if text != table.columns[at]}
    if not new or is_filled_by_a_query(edit.editor.writer, table) or _feeds_a_pivot_table(edit.editor.writer, table):
        return {}
    names = [new.get(at, old).lower() for at, old in enumerate(table.columns)]
    for at, text in new.items():
        if not 0 < len(text) <= LONGEST_HEADING or names.count(text.lower()) > 1:
            raise BadHeading(name=table.name, cell=address(header.top, header.left + at))
        changes.withdraw(header.top, header.left + at)
    return new


def _feeds_a_pivot_table(writer: WorkbookWriter, table: ExcelTable) -> bool:
    caches = map(writer.package.xml, writer.package.linked(writer.source.part, "pivotCacheDefinition"))
    sources = (each for cache in caches for each in xml.find_all(cache, "cacheSource", "worksheetSource"))
    return any(each.get("name", "").partition("[")[0].lower() == table.name.lower() for each in sources)
