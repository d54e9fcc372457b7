"""Exact answers from tables: the model writes the query, and the engine does the arithmetic."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator

from bridge.agent.tool import Plan, Result, tool
from bridge.cells.values import spell
from bridge.job import Job
from bridge.language import Text, count, some
from bridge.notes import Note
from bridge.settings.values import Settings
from bridge.tools.results.files import written_file
from bridge.tools.results.tables import QUERY_FACTS, answer_result
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Consult
from bridge.workspace.folder import Workspace

if TYPE_CHECKING:
    from bridge.export.export import Contents, Export
    from bridge.queries.answer import Answer

_FILES_LISTED = 200

_FACTS = QUERY_FACTS | {"files_saved": Fact.PLAIN, "saved": Fact.SAVED}


def _one_as_a_list(totals: object) -> object:
    return [totals] if isinstance(totals, str) and totals.lower() not in ("true", "false", "") else totals


@tool(
    Text("Query tables", "查询表格"),
    purpose="answer",
    returns=_FACTS,
    basic_rank=7,
    extras=["title", "totals", "template", "strips"],
)
def query_tables(
    workspace: Workspace,
    settings: Settings,
    job: Job,
    sql: Annotated[str, "One SELECT", Holds.QUERY],
    save_as: Annotated[
        str | None, "Writes every row of the result to a.xlsx, a.xlsx#Sheet or a.csv", Holds.OUTPUT
    ] = None,
    split_by: Annotated[
        str | None,
        "A column: a file or sheet for each value, with save_as like out/{value}.xlsx or a.xlsx#{value}. "
        "SELECT * keeps the sheet's look and totals",
        Holds.SPLIT_COLUMN,
    ] = None,
    title: Annotated[str | None, "Above the saved table, or each strip", Holds.TEXT] = None,
    totals: Annotated[
        bool | list[str], "A total row: true, or the columns to add", Holds.COLUMN, BeforeValidator(_one_as_a_list)
    ] = False,
    template: Annotated[
        str | None,
        "An .xlsx with {{column}} placeholders, filled for each row. save_as may hold {column}",
        Holds.TEMPLATE,
    ] = None,
    strips: Annotated[
        bool, "Payslips (工资条): each row under its own header, or in the template, many to a page"
    ] = False,
) -> Plan[Any]:
    """Work out totals, counts and lists over all rows of spreadsheets, with DuckDB SQL that selects FROM a quoted file
    name. A table is 'a.xlsx', 'a.xlsx#Sheet', 'folder/*.xlsx' (columns matched by name, plus source_file), 'a.xlsx#*'
    (plus source_sheet), 'inbox/*/.headers.csv' (lists mail) or 'a.pdf#2' (any document's or scan's second table).
    Titles and total rows are left out and columns are typed; if the notes show a wrong guess, add '?header_row=3',
    '?range=A3:F50' or '?totals=keep' to the name. A query that could be wrong fails, and names the option that settles
    it. Put column names in double quotes. source_row is a record's row number. fill_color(column) and
    font_color(column) equal 'green', 'none' or 'FF0000'. '?cells=B2:H9' gives a record for each cell (cell, letter,
    text, number). To put a result in a file, give save_as; never retype its rows."""
    from bridge.queries.answer import ask

    if not (save_as or split_by or template or strips or totals):
        answer = ask(sql, workspace, job)
        return Plan(Consult(answer.files), lambda _: answer_result(answer, _queried(answer), settings, job, {}, []))

    from bridge.export.destination import Destination
    from bridge.export.export import Export
    from bridge.mail_merge.errors import TotalOfForms

    has_forms = bool(template or strips)
    if has_forms and totals:
        raise TotalOfForms
    destination = Destination.parse(save_as, split_by, workspace, may_name_records=has_forms)
    export = Export(sql, destination, job, totals, wants_records=has_forms)
    contents = _contents(export, title or "", template, strips, totals)

    def report(notes: list[list[Note]]) -> Result:
        return answer_result(export.answer, _wrote(export), settings, job, _saved(export), export.notes(notes))

    return Plan(export.action(contents), report)


def _contents(export: "Export", title: str, template: str | None, strips: bool, totals: bool | list[str]) -> "Contents":
    if template or strips:
        from bridge.mail_merge.workbooks.forms import Forms

        return Forms(export, template, title, as_strips=strips)
    if export.destination.split_by:
        from bridge.export.split.parts import contents_of_split

        return contents_of_split(export, title, totals)
    from bridge.export.tables import Tables

    return Tables(export, title)


def _queried(answer: "Answer") -> Text:
    names, total = some(map(str, answer.files), 2), answer.rows.total
    return Text(f"Queried {names.en} · {count(total, 'row')}", f"已查询 {names.zh} · {total:,} 行")


def _wrote(export: "Export") -> Text:
    files, total = list(dict.fromkeys(str(portion.file) for portion in export.portions)), export.answer.rows.total
    if not files:
        return _queried(export.answer)
    en, zh = (count(len(files), "file"), f"{len(files):,} 个文件") if len(files) > 1 else (files[0], files[0])
    return Text(f"Wrote {en} · {count(total, 'row')}", f"已写入 {zh} · {total:,} 行")


def _saved(export: "Export") -> dict[str, object]:
    saved = [
        written_file(portion.file)
        | ({"sheet": portion.sheet} if portion.sheet else {})
        | ({} if portion.value is None else {"value": spell(portion.value)})
        | {"rows": portion.rows}
        for portion in export.portions[:_FILES_LISTED]
    ]
    return {"files_saved": len({portion.file for portion in export.portions}), "saved": saved}
