"""Telling whether a result is rows of one sheet as they stand, and which rows."""

from dataclasses import dataclass

from bridge.cells.address import EVERY_CELL, Area
from bridge.export.copies.original import Original, open_original
from bridge.export.copies.placement import Lines
from bridge.export.destination import column_key
from bridge.export.export import Export
from bridge.export.write import is_csv
from bridge.queries import engine
from bridge.queries.answer import ask
from bridge.queries.parsing.statement import Node, expression, sql_of, statement_of
from bridge.queries.sources.cached_table import ROW_NUMBER
from bridge.queries.sql import identifier
from bridge.tables.find import FoundTable, find_table
from bridge.tables.formats.detect import open_sheet
from bridge.workspace.kinds import reads_as_document

MOST_CELLS = 2_000_000


@dataclass(frozen=True)
class SheetRows:
    original: Original
    table: FoundTable
    numbers: list[int]
    """Of the result's rows, in the order of the portions."""
    left_out_columns: set[int]
    """Those of the table that the result lacks, and any hidden ones, from 1."""
    is_cropped: bool
    """Whether the sheet may hold other tables too."""
    area: Area | None

    def columns(self, last: int) -> Lines:
        """Those that a copy keeps, of a sheet whose cells end in column `last`."""
        within = self.area or EVERY_CELL
        end = max([last, *self.left_out_columns])
        wanted = (each for each in range(1, end + 1) if each not in self.left_out_columns)
        return Lines([each for each in wanted if within.left <= each <= within.right], end)


def is_of_a_sheet(export: Export, *, may_pick_columns: bool = False) -> bool:
    """Whether it is SELECT * of one sheet of a workbook, on its way to another."""
    tree, sources = statement_of(export.answer.sql).tree, export.answer.sources
    if not tree or len(sources) != 1 or is_csv(export.destination.name):
        return False
    [source], node = sources, tree["statements"][0]["node"]
    choices, split_by = source.reference.choices, column_key(export.destination.split_by or "")
    is_converted = (
        choices.unit
        or choices.swaps_dates
        or choices.corrections
        or any(column_key(each) != split_by for each in choices.fill_down)
    )
    is_outline = any({"parent", "part"} & set(roles.values()) for roles in source.table.labels.values())
    if is_converted or is_outline or choices.totals == "keep" or not _selects_rows(node, may_pick_columns):
        return False
    own = iter(field.name for field in source.table.fields)
    is_a_sheet = source.table.sheet is not None and not reads_as_document(source.reference.file.path.name)
    return is_a_sheet and all(name in own for name in export.answer.columns)  # In their order.


def is_too_large(export: Export) -> bool:
    """To be held in memory."""
    table = export.answer.sources[0].table
    return table.rows_read * len(table.fields) > MOST_CELLS


def sheet_rows(export: Export) -> SheetRows | None:
    """For an export that `is_of_a_sheet`. None if the sheet's look can't be read."""
    [source], job = export.answer.sources, export.job
    reference, tree = source.reference, statement_of(export.answer.sql).tree or {}
    if not (original := open_original(reference.file.path, source.table.sheet or "", job)):
        return None
    with engine.parser() as parser:
        tree["statements"][0]["node"]["select_list"].append(expression(identifier(ROW_NUMBER), parser))
        numbered = ask(
            sql_of(tree, parser), export.destination.workspace, job, "records", split_by=export.destination.split_by
        )
    sheet = open_sheet(reference.file.path, job, source.table.sheet)
    table = find_table(reference.table_in(sheet), reference.header_row)
    shown = {each.index + 1 for each in table.columns if each.name in export.answer.columns}
    last = max(each.index + 1 for each in table.columns)
    hidden = {each for each in sheet.hidden_columns if each <= last}
    has_others = any(each.kind in ("next_table", "upper_table") for each in table.notes)
    return SheetRows(
        original,
        table,
        [int(str(row[-1])) for row in numbered.rows.read(sort_by=export.split_at)],
        ({each.index + 1 for each in table.columns} | hidden) - shown,
        has_others or reference.area is not None,
        reference.area,
    )


def _selects_rows(node: Node, may_pick_columns: bool) -> bool:
    if node["type"] != "SELECT_NODE" or node["from_table"]["type"] != "BASE_TABLE" or node["cte_map"]["map"]:
        return False
    if node["group_expressions"] or node["aggregate_handling"] != "STANDARD_HANDLING":
        return False
    if node["sample"] or node["from_table"]["sample"] or any("DISTINCT" in each["type"] for each in node["modifiers"]):
        return False
    return all(
        not (item["replace_list"] or item["rename_list"] or item["columns"])
        if item["class"] == "STAR"
        else may_pick_columns and item["class"] == "COLUMN_REF" and not item["alias"]
        for item in node["select_list"]
    )
