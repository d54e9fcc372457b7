"""Words sought in the names and contents of many files."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice

from bridge.cells.address import address
from bridge.documents.cache import DocumentCache
from bridge.documents.errors import InTheCloud
from bridge.documents.excerpts import lines_of
from bridge.documents.matching import Haystack, folded
from bridge.errors import DeskhandError, explain
from bridge.job import Job
from bridge.language import Text, some
from bridge.passages.document import Document, Location, Passage
from bridge.passages.text import cells_of, run_on
from bridge.passwords.unlocking import unlocking
from bridge.workspace import kinds
from bridge.workspace.errors import NotText
from bridge.workspace.file_status import is_in_the_cloud
from bridge.workspace.folder import Place

MOST_MATCHES = 100
_QUOTED = 240  # Characters, about.
# A quotation is cut only between clauses: private mode can't recognise half a name or number.
_CLAUSE = re.compile(r".{1,1000}?(?:$|[。；，、！？\t]|[.;,!?|] )|.{1,1000}[ ,;]|.{1,1000}")
_IN_NAME = Text("file name", "文件名")


@dataclass(frozen=True)
class Match:
    file: Place
    place: Text
    text: str
    offset: int | None = None
    """The lines that read_file would have to skip."""

    @property
    def is_in_contents(self) -> bool:
        return self.place is not _IN_NAME


@dataclass
class Findings:
    matches: list[Match] = field(default_factory=list)
    files_matching: int = 0
    truncated: bool = False
    unreadable: dict[Place, Text] = field(default_factory=dict)
    by_name_only: int = 0
    """Pictures, archives and whatever else has no text."""


class Search:
    def __init__(self, text: str, cache: DocumentCache, job: Job) -> None:
        self._needle, self._cache, self._job = folded(text), cache, job
        self._findings = Findings()

    @unlocking(may_ask=False)
    def through(self, files: Sequence[Place]) -> Findings:
        """Where there are too many matches, each file gets its share."""
        findings, label, holding = self._findings, Text("Searching", "正在搜索"), []
        for done, file in enumerate(files):
            self._job.progress(label, done, len(files))
            if self._holds(file, is_alone=len(files) == 1):
                holding.append(file)
        named = [file for file in files if self._needle in folded(file.path.name)]
        findings.files_matching = len({*named, *holding})
        names = named[: max(MOST_MATCHES // 2, MOST_MATCHES - len(holding))]
        findings.matches = [Match(file, _IN_NAME, str(file).rpartition("/")[2]) for file in names]
        quoted = holding[: MOST_MATCHES - len(names)]
        findings.truncated = len(names) + len(quoted) < len(named) + len(holding)
        for done, file in enumerate(quoted):
            self._quote(file, (MOST_MATCHES - len(findings.matches)) // (len(quoted) - done))
        return findings

    def _holds(self, file: Place, *, is_alone: bool) -> bool:
        if not kinds.may_hold_text(file.path.name):
            self._findings.by_name_only += 1
            return False
        try:
            holds, scans = self._cache.find_in_kept(file, self._needle) or self._read(file, is_alone)
        except NotText:
            self._findings.by_name_only += 1
            return False
        except Exception as error:  # No one file may end the search.
            self._findings.unreadable[file] = explain(error).text
            return False
        if scans:
            pages = some(map(str, scans), 10)
            self._findings.unreadable[file] = Text(
                f"Page {pages.en}: a scan, with no text layer.", f"第 {pages.zh} 页是扫描件，没有文字层。"
            )
        return holds

    def _read(self, file: Place, is_alone: bool) -> tuple[bool, list[int]]:
        if not is_alone and is_in_the_cloud(file.path):  # Or a search would download the whole drive.
            raise InTheCloud(name=file)
        document = self._cache.read(file, self._job.quietly())
        holds = self._needle in Haystack(passage.text for passage in document.in_reading_order).text
        return holds, document.scans

    def _quote(self, file: Place, most: int) -> None:
        self._job.check()
        with suppress(DeskhandError, OSError):  # It has gone or changed this very moment.
            found = list(islice(self._matches(file, self._cache.read(file, self._job.quietly())), most + 1))
            self._findings.matches += found[:most]
            self._findings.truncated |= len(found) > most

    def _matches(self, file: Place, document: Document) -> Iterator[Match]:
        passages, seen = document.in_reading_order, set()
        lines = list(lines_of(document)) if kinds.is_document(file.name) else []
        offsets = {line.location: at for at, line in reversed(list(enumerate(lines)))}
        for span in Haystack(passage.text for passage in passages).spans(self._needle):
            first, text = passages[span.start], self._quotation(passages[span.start : span.stop])
            if not (first.is_in_margin and text in seen):
                seen.add(text)
                offset = first.location.line - 1 if first.location.line else offsets.get(first.location)
                yield Match(file, self._location(first).text, text, offset)

    def _quotation(self, passages: list[Passage]) -> str:
        clauses = _CLAUSE.findall(reduce(run_on, (passage.text for passage in passages)))
        span = next(Haystack(clauses).spans(self._needle), range(1))
        start, stop = span.start, span.stop
        while len("".join(clauses[start:stop])) < _QUOTED and stop - start < len(clauses):
            start, stop = max(start - 1, 0), min(stop + 1, len(clauses))
        before, after = "…" if start > 0 else "", "…" if stop < len(clauses) else ""
        return before + "".join(clauses[start:stop]).strip() + after

    def _location(self, passage: Passage) -> Location:
        """A sheet's row is narrowed to the cell."""
        location = passage.location
        if not location.row or location.table:
            return location
        columns = next(Haystack(cells_of(passage.text)).spans(self._needle), range(1))
        return location._replace(cell=address(location.row, columns.start + 1))
