"""Weighing the doubts on a query's tables against what the query does with them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

import duckdb

from bridge.notes import Note, Phrase, about, joined, phrase, quoted
from bridge.tables.doubts import ROWS, Doubt, Remedy, Use, remedy
from bridge.tables.query import errors
from bridge.tables.query.nodes import text_of
from bridge.tables.query.pattern_doubts import column_doubts, combined_units
from bridge.tables.query.reference import with_option
from bridge.tables.query.relations import Comparison, Origin
from bridge.tables.query.statement import TableName
from bridge.tables.query.trace import Trace
from bridge.tables.query.view import Part, View

if TYPE_CHECKING:
    from bridge.tables.query.repeats import Repeat

_MOST_TOLD = 6
_WITH_OR_WITHOUT = (
    remedy("totals=keep", "to have such rows too", "保留这类行"),
    remedy("totals=drop", "to do without them", "不要这类行"),
)
_AGGREGATES = frozenset(("sum", "avg", "mean", "median", "min", "max", "stddev", "quantile_cont"))
_NAMES_A_LEVEL = re.compile(r"(?i)级|\blevel\b|\bdepth\b")


@dataclass(frozen=True)
class _Found:
    view: View
    part: Part | None
    doubt: Doubt
    column: str

    @property
    def is_accepted(self) -> bool:
        choices = self.view.parts[0].reference.choices
        names = [self.column, *(self.doubt.columns if self.column == ROWS else ())]
        return any(map(choices.takes_as_is, names))

    def told(self) -> Phrase:
        """With the table's name as it would be for each way out."""
        ways = (
            phrase(
                "{name} {purpose}",
                "{name}（{purpose}）",
                name=with_option(self.view.name, self._placed(each)),
                purpose=each.purpose,
            )
            for each in self.doubt.remedies
        )
        en, zh = "{cause} Name the table {ways}.", "{cause}请把表名写成 {ways}。"
        return phrase(en, zh, cause=self.as_note().wording, ways=joined(ways, ", or ", "，或 "))

    def as_note(self) -> Note:
        told = self.doubt.as_note("warning")
        return about(self.part, told) if self.part and self.view.parts[1:] else told

    def _placed(self, each: Remedy) -> Phrase:
        """Rows are one table's."""
        option, _, rows = each.option.en.partition("=")
        if not (self.part and self.view.parts[1:] and option in ("skip_rows", "keep_rows")):
            return each.option
        return phrase(*[f"{option}={{table}}:{rows}"] * 2, table=self.view.name_of(self.part))


def vet(
    trace: Trace, views: Mapping[TableName, View], database: duckdb.DuckDBPyConnection, *, is_copy: bool
) -> list[Note]:
    """Refuse a query that a doubt could harm. Those that the caller has accepted come back as warnings."""
    doubts = [(table, part, doubt) for table in views for part, doubt in _doubts(table, views, trace, database)]
    found = [
        _Found(views[table], part, doubt, column)
        for table, part, doubt in doubts
        if (doubt.harms_a_copy or not is_copy) and (column := _harmed(doubt, table, trace))
    ]
    if told := list(dict.fromkeys(each.told() for each in found if not each.is_accepted)):
        more = [phrase("Join options with &.", "多个选项用 & 连接。")] if told[1:] else []
        rest = (
            [phrase("There are {rest:,} more.", "另有 {rest:,} 处。", rest=len(told) - _MOST_TOLD)]
            if told[_MOST_TOLD:]
            else []
        )
        raise errors.InDoubt(doubts=joined([*told[:_MOST_TOLD], *rest, *more]))
    accepted = phrase("It was taken as it is, as asked.", "已按要求照现有内容计算。")
    # What would spoil a copy also misleads on the screen, but looking is never stopped.
    shown = [
        _Found(views[table], part, doubt, column).as_note()
        for table, part, doubt in doubts
        if doubt.harms_a_copy and not _harmed(doubt, table, trace)
        if (column := _harmed(replace(doubt, harms=("shown",)), table, trace))
    ]
    return [*(replace(each, wording=joined([each.wording, accepted])) for each in map(_Found.as_note, found)), *shown]


def totals_asked_for(trace: Trace, views: Mapping[TableName, View]) -> set[TableName]:
    """The tables from which a query wants just the rows that it names, of which some were left out as totals."""
    reads = [each.relation.table for select in trace.selects for each in select.inputs]
    return {
        origin.table
        for comparison in trace.comparisons
        if comparison.is_required and comparison.node["type"] in ("COMPARE_EQUAL", "COMPARE_IN")
        # A subquery in between might have added such rows up.
        if all(column.source and column.source[0].relation.table for _, column in comparison.operands if column)
        for origin, _ in _left_out_but_named(comparison, views)
        if reads.count(origin.table) == 1
    }


def _doubts(
    table: TableName, views: Mapping[TableName, View], trace: Trace, database: duckdb.DuckDBPyConnection
) -> Iterator[tuple[Part | None, Doubt]]:
    view = views[table]
    for at, part in enumerate(view.parts):
        names = (
            {column.fields[at].name: name for name, column in view.own.items() if at in column.fields}
            if part.table.doubts
            else {}
        )
        for doubt in part.table.doubts:
            yield part, replace(doubt, columns=tuple(names.get(name, name) for name in doubt.columns))
    yield from ((None, doubt) for doubt in column_doubts(view))
    yield from ((None, doubt) for doubt in combined_units(table, views, trace.combined))
    yield from ((None, doubt) for doubt in _parents_filtered_for(table, view, trace))
    for comparison in trace.comparisons:
        for origin, label in _left_out_but_named(comparison, {table: view}):
            yield None, _left_out(origin, label)
    used = {
        origin.column
        for origin, use in trace.uses
        if origin.table == table and use in ("counted", "calculated", "saved")
    }
    if view.parts[1:] and used and not trace.groups_by(table, view.origins):
        from bridge.tables.query.repeats import repeats

        found = repeats(view, used, database)
        yield from ((None, each.doubt(view)) for each in found if not _is_filtered_out(each, table, view, trace))


def _harmed(doubt: Doubt, table: TableName, trace: Trace) -> str | None:
    """A column by whose use the doubt could change the answer."""
    uses: list[tuple[Origin, Use]] = [(origin, use) for origin, use in trace.uses if origin.table == table]
    if any(origin.column in doubt.unless_using and use != "shown" for origin, use in uses):
        return None
    origins = [origin for origin, use in uses if use in doubt.harms and origin.under.isdisjoint(doubt.unless_under)]
    if any(origin.column in doubt.unless_parted_by for origin, _ in uses):
        is_parted = trace.picks_by(table, doubt.unless_parted_by) or trace.groups_by(table, doubt.unless_parted_by)
        origins = [] if is_parted else [origin for origin in origins if origin.under & _AGGREGATES]
    harmed = {origin.column for origin in origins}
    return next((column for column in doubt.columns if column in harmed), None)


def _left_out_but_named(comparison: Comparison, views: Mapping[TableName, View]) -> Iterator[tuple[Origin, str]]:
    """A pattern such as 华东% is not after 华东小计, but one may well be after a parent or a part."""
    is_pattern = comparison.node.get("function_name") in ("~~", "~~*")
    if not (is_pattern or comparison.node["type"] in ("COMPARE_EQUAL", "COMPARE_IN")) or comparison.is_negated:
        return
    texts = [text for node, _ in comparison.operands if (text := text_of(node))]
    origins = [
        origin for _, column in comparison.operands if column for origin in column.origins if origin.table in views
    ]
    for origin in origins if texts else ():
        parts = [part for part in views[origin.table].parts if not part.reference.choices.totals]
        labels = {label: role for part in parts for label, role in part.table.labels.get(origin.column, {}).items()}
        for label, role in labels.items():
            if label in texts or (is_pattern and role != "total" and _is_like(label, texts[0])):
                yield origin, label


def _parents_filtered_for(table: TableName, view: View, trace: Trace) -> Iterator[Doubt]:
    """A filter such as length(code) = 4 or level = 1 may be after the very rows that were left out."""
    named = (
        column
        for each in trace.comparisons
        if any(text_of(node) for node, _ in each.operands)
        for _, column in each.operands
        if column
    )
    filtered = {origin.column for origin in trace.filtered_by if origin.table == table}
    filtered -= {origin.column for column in named for origin in column.origins}
    for part in (part for part in view.parts if not part.reference.choices.totals):
        parents = {
            name: label
            for name, labels in part.table.labels.items()
            for label, role in reversed(labels.items())
            if role == "parent"
        }
        for name in sorted(filtered) if parents else ():
            if name in parents or _NAMES_A_LEVEL.search(name):
                cause = phrase(
                    "The query filters by “{name}”, but rows that sum others, such as {label}, were left out.",
                    "查询按“{name}”列筛选，但{label}这类汇总其他行的行未计入。",
                    name=name,
                    label=quoted(parents[column := name if name in parents else min(parents)], column),
                )
                yield Doubt("left_out", cause, _WITH_OR_WITHOUT, (name,))


def _is_like(text: str, pattern: str) -> bool:
    return fnmatchcase(text.casefold(), pattern.casefold().replace("[", "[[]").replace("%", "*").replace("_", "?"))


def _left_out(origin: Origin, label: str) -> Doubt:
    cause = phrase(
        "The query looks for {label} in “{name}”, but that row was left out, so that nothing is counted twice.",
        "查询在“{name}”列中查找{label}，但为免重复计算，该行未计入。",
        label=quoted(label, origin.column),
        name=origin.column,
    )
    return Doubt("left_out", cause, _WITH_OR_WITHOUT, (origin.column,), ("matched",))


def _is_filtered_out(repeat: "Repeat", table: TableName, view: View, trace: Trace) -> bool:
    """Whether a condition on source_file or source_sheet tells the part from all those that it repeats."""
    texts = [
        text.strip("%*").casefold()
        for comparison in trace.comparisons
        if any(
            origin.table == table and origin.column in view.origins
            for _, column in comparison.operands
            if column
            for origin in column.origins
        )
        for node, _ in comparison.operands
        if (text := text_of(node))
    ]
    is_named = [any(text in str(view.parts[at]).casefold() for text in texts) for at in (repeat.part, *repeat.others)]
    picks_by_name = any(
        each.node["type"] in ("COMPARE_EQUAL", "COMPARE_IN") and each.is_required for each in trace.comparisons
    )
    return (any(is_named) and is_named[0] not in is_named[1:]) or (picks_by_name and any(is_named) and not is_named[0])
