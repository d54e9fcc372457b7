"""New documents, from Markdown or from a template."""

from typing import TYPE_CHECKING, Annotated, Any

from bridge.agent.tool import Plan, Result, tool
from bridge.job import Job
from bridge.language import Text, count, some
from bridge.notes import Note, listed, note
from bridge.protocol.views import TextView
from bridge.settings.values import Settings
from bridge.tools.decks import OneDeck, Queries, QueriesAreForSlides, deck_plan
from bridge.tools.results.files import written_file
from bridge.tools.results.tables import QUERY_FACTS, answer_result
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Derive, Write
from bridge.workspace.folder import Place, Workspace

if TYPE_CHECKING:
    from bridge.mail_merge.sources import MarkdownSource

_FILES_LISTED = 20
_MOST_PER_PAGE = 100

_FACTS = QUERY_FACTS | {"documents": Fact.PLAIN, "files_saved": Fact.PLAIN, "saved": Fact.SAVED, "slides": Fact.PLAIN}


@tool(Text("Write a document", "生成文档"), returns=_FACTS, drop_rank=2)
def write_document(
    workspace: Workspace,
    settings: Settings,
    job: Job,
    path: Annotated[str, "With sql, out/{column}.docx makes a file each", Holds.OUTPUT],
    markdown: Annotated[str | None, r"With ![](chart.png), \newpage, [TOC], <center>, <right>", Holds.CONTENT] = None,
    template: Annotated[str | None, "Or the user's .docx with placeholders", Holds.TEMPLATE] = None,
    sql: Annotated[str | None, "A SELECT with a column for each placeholder", Holds.QUERY] = None,
    group_by: Annotated[str | None, "A column whose rows share one document", Holds.COLUMN] = None,
    style: Annotated[str | None, "business, gb9704 (公文), or a file whose look to follow", Holds.TEMPLATE] = None,
    per_page: Annotated[int, "Records to a page"] = 1,
    queries: Queries = None,
) -> Plan[Any]:
    """Write a new Word file, PDF or slides from Markdown, or fill a template once for each row of a query.
    Never retype figures: give sql, and write {{column}} in the text. A table row such as | {{item}} | {{amount}} |
    repeats for each row of the result, or of the group; get totals with sum(x) OVER (). Money and dates are
    formatted for you, and {{金额大写}} spells out the column 金额; for a percentage use printf('%.1f%%', x).
    A .pptx path makes a slide of each ##; explain_steps(['slides', 'word']) has charts, headers and more."""
    from bridge.conversion.new_documents import Saving
    from bridge.mail_merge.errors import NeedsQuery, PerPageNeedsOneFile
    from bridge.mail_merge.file_names import FileNames
    from bridge.mail_merge.merge import Merge
    from bridge.mail_merge.sources import MarkdownSource, source_of
    from bridge.queries.answer import ask

    if path.lower().endswith(".pptx"):
        if group_by or per_page != 1 or "{" in path:
            raise OneDeck
        file, looks = workspace.new_file(path), list(filter(None, (template, style)))
        return deck_plan(file, markdown, looks, sql, queries or [], job, _replacing([file]))
    if queries:
        raise QueriesAreForSlides
    source = source_of(markdown, template, style, workspace)
    naming = FileNames.parse(path, workspace, source.look or source.file)
    if per_page != 1 and (naming.placeholders or not sql or not 1 < per_page <= _MOST_PER_PAGE):
        raise PerPageNeedsOneFile(most=_MOST_PER_PAGE)
    if not sql:
        if group_by or naming.placeholders or not isinstance(source, MarkdownSource):
            raise NeedsQuery
        return _as_it_stands(source, naming.file, job)

    answer = ask(sql, workspace, job, "write")
    merge, saving = Merge(source, answer, naming, group_by, per_page, job), Saving(job)
    files, documents = merge.files, len(merge.groups)
    notes = [*_replacing(files), *merge.notes()]

    def report(_: object) -> Result:
        saved = {
            "documents": documents,
            "files_saved": len(files),
            "saved": list(map(written_file, files[:_FILES_LISTED])),
        }
        facts = (written_file(files[0]) if len(files) == 1 else {}) | saved
        return answer_result(answer, _wrote(files, documents), settings, job, facts, [*notes, *saving.notes])

    return Plan(saving.around(merge.action(saving)), report)


def _as_it_stands(source: "MarkdownSource", file: Place, job: Job) -> Plan[int]:
    from bridge.conversion.new_documents import as_saved

    document, notes = as_saved(source.document(job), file, job)
    notes, shown = [*_replacing([file]), *notes], TextView(text=source.text)
    if "{{" in source.text:
        notes.append(
            note("placeholders", "Without sql, placeholders were written as they stand.", "没有查询，占位符保持原样。")
        )
    result = Result(_wrote([file], 1), written_file(file), shown, notes=notes or None)
    return Plan(Derive(source.files, Write(file, lambda target: target.write(document), shown)), lambda _: result)


def _wrote(files: list[Place], documents: int) -> Text:
    if not files:
        return Text("No rows, so no document was written", "查询没有结果，未生成文档")
    names = some(map(str, files), 1)
    en, zh = (f" · {count(documents, 'document')}", f" · 共 {documents:,} 份") if documents > len(files) else ("", "")
    return Text(f"Wrote {names.en}{en}", f"已生成 {names.zh}{zh}")


def _replacing(files: list[Place]) -> list[Note]:
    en, zh = "Already there, and replaced (undo brings back the old): {names}.", "已替换原有文件（可撤销）：{names}。"
    return [note("replaced", en, zh, names=listed(there))] if (there := [file for file in files if file.exists]) else []
