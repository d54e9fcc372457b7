"""New documents, from Markdown or from a template."""

from typing import Annotated, Any

from bridge.agent.tool import Plan, tool
from bridge.job import Job
from bridge.language import Text
from bridge.settings.values import Settings
from bridge.tools.decks import OneDeck, Queries, QueriesAreForSlides, deck_plan, is_a_deck
from bridge.tools.results.tables import QUERY_FACTS
from bridge.traits import Fact, Holds, Keywords
from bridge.word.house_styles.names import is_shipped
from bridge.workspace.folder import Workspace

_SHIPPED = Keywords(is_shipped)
_FACTS = QUERY_FACTS | {"documents": Fact.PLAIN, "files_saved": Fact.PLAIN, "saved": Fact.SAVED, "slides": Fact.PLAIN}


@tool(Text("Write a document", "生成文档"), returns=_FACTS, drop_rank=2)
def write_document(
    workspace: Workspace,
    settings: Settings,
    job: Job,
    path: Annotated[str, "With sql, out/{column}.docx makes a file each", Holds.OUTPUT],
    markdown: Annotated[str | None, r"With ![](chart.png), \newpage, [TOC], <center>, <right>", Holds.CONTENT] = None,
    template: Annotated[str | None, "Or the user's .docx with placeholders", Holds.TEMPLATE, _SHIPPED] = None,
    sql: Annotated[str | None, "A SELECT with a column for each placeholder", Holds.QUERY] = None,
    group_by: Annotated[str | None, "A column: a document for each value", Holds.COLUMN] = None,
    style: Annotated[
        str | None, "business, gb9704 (公文), or a file whose look to follow", Holds.TEMPLATE, _SHIPPED
    ] = None,
    per_page: Annotated[int, "Records to a page"] = 1,
    queries: Queries = None,
) -> Plan[Any]:
    """Write a new Word file, PDF or slides from Markdown, or fill a template once for each row of a query.
    Never retype figures: give sql, and write {{column}} in the text. A table row such as | {{item}} | {{amount}} |
    repeats for each row of the result, or of the group; get totals with sum(x) OVER (). Money and dates are
    formatted for you, and {{金额大写}} spells out the column 金额; for a percentage use printf('%.1f%%', x).
    A .pptx path makes a slide of each ##; explain_steps(['slides', 'word']) has charts, headers and more."""
    looks = list(filter(None, (template, style)))
    if is_a_deck(path, looks):
        if group_by or per_page != 1 or "{" in path:
            raise OneDeck
        return deck_plan(workspace.new_file(path), markdown, looks, sql, queries or [], job)
    if queries:
        raise QueriesAreForSlides
    from bridge.mail_merge.sources import source_of
    from bridge.tools.word_documents import merge_plan, one_document_plan

    source = source_of(markdown, template, style, workspace)
    if sql:
        return merge_plan(path, source, sql, group_by, per_page, workspace, settings, job)
    return one_document_plan(path, source, group_by, per_page, workspace, job)
