"""The tables that a chat draws on, and where their private cells stand in a tool's result."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.models.prompt import Json
from bridge.privacy.headings import Headings
from bridge.privacy.known import Known
from bridge.privacy.ledger import Exposure
from bridge.privacy.sheets import Layout, Study, study
from bridge.protocol.privacy import Kind
from bridge.tables.address import Area, column_letters, sheet_and_cells
from bridge.tables.formats.detect import open_sheet
from bridge.tables.query.reference import Reference
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_document, is_open_table, is_recording, is_table
from bridge.workspace.listing import tables_named_in, visible_files

MOST_UNASKED_TABLES = 100
MOST_UNASKED_BYTES = 2 * 10**6
_MOST_LOOKED_AT = 5000
_UNREADABLE = (DeskhandError, OSError)


def is_learnt_from(name: str) -> bool:
    return is_table(name) or is_document(name) or is_recording(name)


def _small_tables(workspace: Workspace) -> Iterator[str]:
    """The nearest that are quick to read. A message may name a person before it names any file."""
    room = MOST_UNASKED_BYTES
    names = map(workspace.name_of, islice(visible_files(workspace), _MOST_LOOKED_AT))
    for name in islice(filter(is_open_table, names), MOST_UNASKED_TABLES):
        with suppress(OSError):
            if (size := (workspace.root / name).stat().st_size) <= room:
                room -= size
                yield name


class Sources:
    def __init__(self, workspace: Workspace, headings: Headings, known: Known, job: Job) -> None:
        self.headings = headings
        self._workspace, self._known, self._job = workspace, known, job
        self._learnt: list[Study] = []

    def learn(self, names: Iterable[str]) -> list[Study]:
        """A file that can't be read is passed over, as no tool gets anything out of it either."""
        studies = []
        for name in names:
            with suppress(*_UNREADABLE):
                studies.append(self._study(self._workspace.file(name)))
        return studies

    def learn_unasked(self) -> list[Study]:
        """No fault in a file that nobody asked for may end the turn."""
        studies = []
        for name in _small_tables(self._workspace):
            try:
                studies += self.learn([name])
            except Exception:
                logging.getLogger(__name__).exception("A table could not be learnt")
        return studies

    def learn_named(self, text: str) -> list[Study]:
        return self.learn(tables_named_in(self._workspace, text))

    def exposure(self, arguments: Json, traced_sql: str | None, facts: Json, files_read: list[str]) -> Exposure:
        try:
            if "changed" in facts:
                return self._of_edit(traced_sql, [*files_read, facts["path"]])
            if traced_sql is not None:
                return self._of_query(traced_sql, facts, is_saved=bool(arguments.get("save_as")))
            if "cells" in facts or ("rows" in facts and "path" in arguments):
                return self._of_sheet(arguments, facts)
            studies = [self._study(self._workspace.file(name)) for name in files_read if is_learnt_from(name)]
            studies += self.learn_named(str(arguments.get("command", "")))
            columns = _by_place(map(self.headings.kind_of, facts.get("columns", []) if "rows" in facts else []))
            has_marks = any(found.has_marks for found in studies) or "VALUE" in columns.values()
            return Exposure(has_marks=has_marks, columns=columns, places=_places(studies))
        except _UNREADABLE:
            # The file has gone since, so nothing says which columns are not marked.
            width = max(map(len, facts.get("rows") or facts.get("cells") or [[]]))
            is_doubtful = bool(self.headings.marks)
            named = _by_place(map(self.headings.kind_of, facts.get("columns", [])))
            return Exposure(has_marks=is_doubtful, columns=named | _by_place(["VALUE"] * width * is_doubtful))

    def _of_edit(self, sql: str | None, files: list[str]) -> Exposure:
        studies = [self._study(self._workspace.file(name)) for name in files]
        is_marked = any(found.has_marks for found in studies) or (
            sql and self._of_query(sql, {}, is_saved=False).has_marks
        )
        return Exposure(has_marks=bool(is_marked), places=_places(studies))

    def _of_sheet(self, arguments: Json, facts: Json) -> Exposure:
        file = self._workspace.file(str(arguments["path"]))
        reference = Reference(file, facts.get("sheet"), encoding=arguments.get("encoding"))
        if "cells" in facts:
            layout, area = self._layout(reference), Area.parse(sheet_and_cells(str(arguments["range"]))[1])
            columns = {at + 1 - area.left: kind for at, kind in layout.private.items() if at + 1 >= area.left}
            return Exposure(
                has_marks=_has_marks(layout), columns=columns, first_row=max(0, layout.first_row - area.top)
            )
        header_row = arguments.get("header_row")
        layout = self._layout(replace(reference, header_row=None if header_row is None else int(header_row)))
        by_name = _by_name(layout)
        found = (by_name.get(name.lower()) or self.headings.kind_of(name) for name in facts["columns"])
        return Exposure(has_marks=_has_marks(layout), columns=_by_place(found))

    def _of_query(self, sql: str, facts: Json, *, is_saved: bool) -> Exposure:
        from bridge.privacy.lineage import MARKED_CONSTANT, Lineage
        from bridge.tables.query.syntax import references_in, tree_of

        read: dict[str, Kind | None] = {}
        for reference in references_in(sql, self._workspace, self._job):
            for name, kind in _by_name(self._layout(reference)).items():
                read[name] = kind if kind == "VALUE" else read.get(name) or kind
        names, has_marks = facts.get("columns", []), "VALUE" in read.values() or MARKED_CONSTANT in sql
        lineage = (tree := tree_of(sql)) and Lineage(tree, read, self.headings)
        if has_marks and not (lineage and lineage.is_traceable):
            found = Exposure(has_marks=True, is_traced=False, columns=_by_place(["VALUE"] * len(names)))
            marked = [name for name in names if name.lower() not in read]
        else:
            columns = _by_place(lineage.of_result(names) if lineage else map(self.headings.kind_of, names))
            found = Exposure(has_marks=has_marks, columns=columns)
            marked = [names[at] for at, kind in columns.items() if kind == "VALUE"]
        return found.but(passed_on=[name for name in marked if is_saved and not self.headings.mark_in(name)])

    def _layout(self, reference: Reference) -> Layout:
        found = self._study(reference.file)
        is_usual = reference.area is None and reference.header_row is None and reference.encoding is None
        name = reference.sheet or next(iter(found.layouts))
        if is_usual and name in found.layouts:
            return found.layouts[name]
        sheet = open_sheet(reference.file.path, self._job, reference.sheet, reference.encoding)
        top = reference.area.top if reference.area else 1
        layout = found.learn(reference.table_in(sheet), self.headings, self._job, reference.header_row, top)
        self._known.update(found.known)
        return layout

    def _study(self, file: Place) -> Study:
        found = study(file, self.headings, self._job)
        if not any(found is earlier for earlier in self._learnt):
            self._learnt.append(found)
            self._known.update(found.known)
        return found


def _has_marks(layout: Layout) -> bool:
    return "VALUE" in layout.private.values()


def _places(studies: list[Study]) -> dict[str, Kind]:
    layouts = (each for found in studies for each in found.layouts.items())
    places = [
        (f"{name or ''}!{column_letters(at + 1)}", kind) for name, each in layouts for at, kind in each.private.items()
    ]
    return dict(sorted(places, key=lambda place: place[1] == "VALUE"))


def _by_name(layout: Layout) -> dict[str, Kind | None]:
    return {name.lower(): layout.private.get(at) for at, name in layout.names.items()}


def _by_place(found: Iterable[Any]) -> dict[int, Kind]:
    return {at: kind for at, kind in enumerate(found) if kind}
