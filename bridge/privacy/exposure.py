"""Where private cells stand in a tool's result, and in the files that the tool wrote."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bridge.cells.address import Area, column_letters, sheet_and_cells
from bridge.models.prompt import Json
from bridge.privacy.arguments import keys_over_marked, restored_sql
from bridge.privacy.ledger import Exposure
from bridge.privacy.lineage import MARKED_CONSTANT, Lineage
from bridge.privacy.sheets import Layout
from bridge.privacy.sources import UNREADABLE, Source, Sources, is_learnt_from
from bridge.privacy.spelling import amount_in
from bridge.privacy.tokens import Issued, Tokens
from bridge.protocol.entries import ToolRun
from bridge.protocol.privacy import Kind
from bridge.queries.reference import Reference


@dataclass(frozen=True)
class Examination:
    sources: Sources
    tokens: Tokens
    run: ToolRun
    facts: Json
    arguments: Json
    written: Json
    """The arguments as the model wrote them, with its tokens."""

    def exposure(self) -> Exposure:
        try:
            found = self._by_tool()
        except UNREADABLE:
            found = self._without_its_files()
        keys = [key for value in self.written.values() for key in keys_over_marked(value, self.tokens)]
        if keys and "columns" in self.facts:
            self.sources.derived.remember(self.facts["columns"], keys)
        is_an_extension = self.facts.keys() == {"ok", "output"} and self.run.name != "delegate"
        return found.but(is_derived=is_an_extension and bool(self._marked_arguments()))

    def _by_tool(self) -> Exposure:
        facts = self.facts
        if "changed" in facts:
            return self._of_edit()
        if isinstance(self.written.get("sql"), str):
            return self._of_query()
        if "cells" in facts or ("rows" in facts and "path" in self.arguments):
            return self._of_sheet()
        sources = self._sources(filter(is_learnt_from, self.run.files_read))
        sources += self.sources.learn_named(str(self.arguments.get("command", "")))
        columns = _by_place(map(self.sources.headings.kind_of, facts.get("columns", []) if "rows" in facts else []))
        found = _of_files(sources)
        return found.but(has_marks=found.has_marks or "VALUE" in columns.values(), columns=columns)

    def _without_its_files(self) -> Exposure:
        """They have gone since, so nothing says which columns are ordinary."""
        width = max(map(len, self.facts.get("rows") or self.facts.get("cells") or [[]]))
        return Exposure(has_marks=bool(width or self.sources.headings.marks), columns=_by_place(["VALUE"] * width))

    def _of_edit(self) -> Exposure:
        [edited] = self._sources([self.facts["path"]])
        has_sql = isinstance(self.written.get("sql"), str)
        read, lineage = self._traced_query() if has_sql else ({}, None)
        from_query = has_sql and self._has_marks(read) and (lineage is None or lineage.gives_marked_values)
        given = {amount_in(token.value) or token.value for token in self._marked_arguments()}
        for change in self.facts["changed"]:
            after = amount_in(str(change.get("after"))) or change.get("after")
            layout = edited.layouts.get(change.get("sheet"))
            if layout and (after in given or (from_query and isinstance(change.get("after"), int | float))):
                name = layout.names.get(Area.parse(change["cell"]).left - 1)
                self.sources.derived.remember(layout.names.values(), [name] if name else [])
        found = _of_files(self._sources([*self.run.files_read, self.facts["path"]]))
        return found.but(has_marks=found.has_marks or from_query)

    def _of_sheet(self) -> Exposure:
        arguments, file = self.arguments, self.sources.workspace.file(str(self.arguments["path"]))
        reference = Reference(file, self.facts.get("sheet"), encoding=arguments.get("encoding"))
        if "cells" in self.facts:
            layout, area = self.sources.layout(reference), Area.parse(sheet_and_cells(str(arguments["range"]))[1])
            columns = {at + 1 - area.left: kind for at, kind in layout.private.items() if at + 1 >= area.left}
            return _of_layout(layout).but(columns=columns, first_row=max(0, layout.first_row - area.top))
        header_row = arguments.get("header_row")
        layout = self.sources.layout(replace(reference, header_row=None if header_row is None else int(header_row)))
        by_name = _by_name(layout)
        return _of_layout(layout).but(columns=_by_place(by_name.get(name.lower()) for name in self.facts["columns"]))

    def _of_query(self) -> Exposure:
        (read, lineage), names = self._traced_query(), self.facts.get("columns", [])
        found = Exposure(has_marks=self._has_marks(read), names={name: kind for name, kind in read.items() if kind})
        if lineage:
            kinds = lineage.of_result(names)
            marked = [name for name, kind in zip(names, kinds, strict=True) if kind == "VALUE"]
        elif found.has_marks:
            kinds, found = ["VALUE"] * len(names), found.but(is_traced=False)
            marked = [name for name in names if name.lower() not in read]
        else:
            kinds, marked = [read.get(name.lower()) for name in names], []
        if self.arguments.get("save_as"):
            self.sources.derived.remember(names, (name for name in marked if not self.sources.headings.kind_of(name)))
        split_by = str(self.arguments.get("split_by", "")).lower()
        split = next((kind for name, kind in zip(names, kinds, strict=True) if name.lower() == split_by), None)
        return found.but(columns=_by_place(kinds), split=split)

    def _traced_query(self) -> tuple[dict[str, Kind | None], Lineage | None]:
        """The columns that it reads, and their way to its result if that can be followed."""
        from bridge.queries.syntax import references_in, tree_of

        read: dict[str, Kind | None] = {}
        for reference in references_in(sql := self._sql(), self.sources.workspace, self.sources.job):
            for name, kind in _by_name(self.sources.layout(reference)).items():
                read[name] = kind if kind == "VALUE" else read.get(name) or kind
        lineage = Lineage(tree, read, self.sources.headings) if (tree := tree_of(sql)) else None
        return read, lineage if lineage and (lineage.is_traceable or not self._has_marks(read)) else None

    def _sql(self) -> str:
        marked = Issued("TEXT", MARKED_CONSTANT)
        return restored_sql(self.written["sql"], self.tokens, lambda token: marked if token.kind == "VALUE" else token)

    def _has_marks(self, read: dict[str, Kind | None]) -> bool:
        return "VALUE" in read.values() or MARKED_CONSTANT in self._sql()

    def _marked_arguments(self) -> list[Issued]:
        tokens = self.tokens.within(json.dumps(self.written, ensure_ascii=False))
        return [token for token in tokens if token.kind == "VALUE"]

    def _sources(self, names: Iterable[str]) -> list[Source]:
        return [self.sources.source(self.sources.workspace.file(name)) for name in names]


def _of_files(sources: Sequence[Source]) -> Exposure:
    layouts = [each for source in sources for each in source.layouts.items()]
    columns = [(sheet, layout, at, kind) for sheet, layout in layouts for at, kind in layout.private.items()]
    columns.sort(key=lambda column: column[-1] == "VALUE")  # Where two files disagree, the stricter comes last.
    return Exposure(
        has_marks=any(source.has_marks for source in sources),
        places={f"{sheet or ''}!{column_letters(at + 1)}": kind for sheet, _, at, kind in columns},
        names={layout.names[at].lower(): kind for _, layout, at, kind in columns if at in layout.names},
    )


def _of_layout(layout: Layout) -> Exposure:
    names = {name: kind for name, kind in _by_name(layout).items() if kind}
    return Exposure(has_marks=bool(layout.marked), names=names)


def _by_name(layout: Layout) -> dict[str, Kind | None]:
    private = layout.private
    return {name.lower(): private.get(at) for at, name in layout.names.items()}


def _by_place(kinds: Iterable[Kind | None]) -> dict[int, Kind]:
    return {at: kind for at, kind in enumerate(kinds) if kind}
