"""What the privacy panel says of each column. It comes from the decisions by which requests are masked."""

from collections.abc import Iterable

from bridge.job import Job
from bridge.privacy.files.columns import Decision
from bridge.privacy.files.derived_columns import DerivedColumns
from bridge.privacy.files.headings import Headings
from bridge.privacy.files.sources import Sources
from bridge.privacy.store import PrivacyStore
from bridge.privacy.text.masker import Masker
from bridge.privacy.text.tokens import Tokens
from bridge.protocol.privacy import PrivateColumn, PrivateColumns, PrivateTable
from bridge.settings.values import Settings
from bridge.workspace.folder import Workspace

_MOST_TABLES = 100


def columns_of(used: Iterable[str], workspace: Workspace, settings: Settings, store: PrivacyStore) -> PrivateColumns:
    """The tables that the chat has used come first. Those with the same columns, as monthly files have, are one."""
    headings = Headings(settings.marks, settings.sent_headings)
    sources = Sources(workspace, headings, Masker(Tokens([])), DerivedColumns(store), Job())
    unasked = sources.learn_unasked()
    alike: dict[tuple[object, ...], PrivateTable] = {}
    for source in sources.learn(dict.fromkeys([*used, *unasked])):
        for sheet, layout in source.layouts.items():
            decisions = [(name, layout.decisions[at]) for at, name in layout.names.items()]
            columns = [_column(name, decision, settings) for name, decision in decisions]
            name = f"{source.name} · {sheet}" if len(source.layouts) > 1 else source.name
            if columns:
                alike.setdefault(tuple(decisions), PrivateTable(names=[], columns=columns)).names.append(name)
    tables = list(alike.values())
    is_complete = sources.knows_every_table and len(tables) <= _MOST_TABLES
    return PrivateColumns(tables=tables[:_MOST_TABLES], is_complete=is_complete)


def _column(heading: str, decision: Decision, settings: Settings) -> PrivateColumn:
    marks = [mark for mark in settings.marks if Headings([mark]).mark_in(heading)]
    chosen = [each for each in settings.sent_headings if Headings(sent=[each]).is_sent(heading)]
    return PrivateColumn(
        heading=heading,
        is_sent=not decision.kind,
        is_sent_by_default=decision.is_sent_by_default if marks or chosen else not decision.kind,
        reason=decision.reason,
        choices=marks + chosen,
    )
