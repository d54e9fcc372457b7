"""The files that a chat draws on, and all that is learnt from them."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from bridge.documents.tables.opening import open_table
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text
from bridge.passwords.unlocking import unlocking
from bridge.privacy.files.derived_columns import DerivedColumns
from bridge.privacy.files.headings import Headings
from bridge.privacy.files.sheets import FileFindings, Layout, findings_in
from bridge.privacy.text.masker import Masker
from bridge.queries.sources.reference import Reference
from bridge.workspace.folder import Place, Workspace
from bridge.workspace.kinds import is_open_table, is_recording, is_table, reads_as_document
from bridge.workspace.listing import tables_named_in, visible_files

MOST_UNASKED_TABLES = 1000
MOST_UNASKED_BYTES = 30 * 10**6
UNREADABLE = (DeskhandError, OSError)
_MOST_LOOKED_AT = 20_000
_BYTES_WORTH_A_BAR = 2 * 10**6
_LEARNING = Text("Looking for personal data in the folder's tables", "正在查找文件夹表格中的个人信息")


def is_learnt_from(name: str) -> bool:
    return is_table(name) or reads_as_document(name) or is_recording(name)


@dataclass(frozen=True)
class Source:
    name: str
    layouts: dict[str | None, Layout]
    has_marks: bool
    """Whether it holds private amounts, or anything else that a query could disguise."""


class Sources:
    def __init__(
        self, workspace: Workspace, headings: Headings, masker: Masker, derived: DerivedColumns, job: Job
    ) -> None:
        self.workspace, self.headings, self.derived, self.job = workspace, headings, derived, job
        self.knows_every_table = True
        self._masker = masker
        self._learnt: dict[int, FileFindings] = {}
        self._versions: dict[str, dict[int, Source]] = {}  # By file, and then by its findings.

    def learn(self, names: Iterable[str]) -> list[Source]:
        """A file that can't be read is passed over, as no tool gets anything out of it either."""
        sources = []
        for name in names:
            with suppress(*UNREADABLE):
                sources.append(self.source(self.workspace.file(name)))
        return sources

    def learn_named(self, text: str) -> list[Source]:
        return self.learn(tables_named_in(self.workspace, text))

    def learn_unasked(self) -> list[str]:
        """A message may name a person before it names any file. Gives the tables that were learnt."""
        names = list(map(self.workspace.name_of, islice(visible_files(self.workspace), _MOST_LOOKED_AT)))
        tables = list(filter(is_open_table, names))
        sizes, done = self._within_the_limits(tables), 0
        self.knows_every_table = len(sizes) == len(tables) and len(names) < _MOST_LOOKED_AT
        total = sum(sizes.values())
        for name, size in sizes.items():
            if total > _BYTES_WORTH_A_BAR:
                self.job.progress(_LEARNING, done, total)
            done += size
            try:
                self.learn([name])
            except Exception:  # No fault in a file that nobody asked for may end the turn.
                logging.getLogger(__name__).exception("A table could not be learnt")
        for part in {part for name in names for part in name.split("/")}:
            self._masker.learn_label(part)
        return list(sizes)

    def source(self, file: Place) -> Source:
        found = self._findings_in(file)
        layouts = self.derived.layouts_of(found)
        for layout in layouts.values():
            self._masker.known.amounts.update(*(layout.amounts.get(at, ()) for at in layout.marked))
        has_marks = any(layout.marked for layout in layouts.values())
        if not layouts or reads_as_document(file.name):
            has_marks = has_marks or bool(found.known.amounts)
        self._versions.setdefault(str(file), {})[id(found)] = source = Source(file.name, layouts, has_marks)
        return source

    def versions_of(self, file: Place) -> list[Source]:
        """As it is now, and as it was earlier in this turn. An edit may have moved or deleted what made it private."""
        self.source(file)
        return list(self._versions[str(file)].values())

    def layout(self, reference: Reference) -> Layout:
        file, layouts = reference.file, self.source(reference.file).layouts
        is_usual = reference.area is None and reference.header_row is None and reference.encoding is None
        name = reference.sheet or ("1" if reads_as_document(file.name) else next(iter(layouts)))
        if is_usual and name in layouts:
            return layouts[name]
        sheet, found = open_table(file, self.job, reference.sheet, reference.encoding), self._findings_in(file)
        top = reference.area.top if reference.area else 1
        layout = found.learn(reference.table_in(sheet), file.name, self.headings, self.job, reference.header_row, top)
        self._take_in(found)
        usual = layouts.get(sheet.name, layout)
        decisions = layout.decisions | {at: usual.decisions[at] for at in usual.marked}
        return self.derived.applied_to(replace(layout, decisions=decisions))

    def _within_the_limits(self, tables: list[str]) -> dict[str, int]:
        """The nearest first, with their sizes."""
        sizes, room = {}, MOST_UNASKED_BYTES
        for name in tables[:MOST_UNASKED_TABLES]:
            with suppress(OSError):
                if (size := (self.workspace.root / name).stat().st_size) <= room:
                    sizes[name], room = size, room - size
        return sizes

    @unlocking(may_ask=False)
    def _findings_in(self, file: Place) -> FileFindings:
        found = findings_in(file, self.headings, self.job)
        if id(found) not in self._learnt:
            self._learnt[id(found)] = found
            self._take_in(found)
        return found

    def _take_in(self, found: FileFindings) -> None:
        self._masker.known.update(found.known)
        self._masker.impersonal.update(found.impersonal)
        self.derived.learn(found)
        for label in found.labels:
            self._masker.learn_label(label)
