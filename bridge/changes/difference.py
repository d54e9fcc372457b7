"""What a change did to one file, as a diff of its lines or of its rows."""

import difflib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePath

from bridge.disk import digest_of
from bridge.encoding import detect_encoding
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text, size, well_formed
from bridge.protocol.changes import Difference
from bridge.workspace.journal.edit import MOST_COMPARED_BYTES
from bridge.workspace.journal.journal import Journal
from bridge.workspace.journal.records import Item
from bridge.workspace.journal.steps import Version
from bridge.workspace.kinds import WORKBOOKS

_MOST_LINES_COMPARED = 20_000
_MOST_LINES_SHOWN = 1000
_MOST_LINE_LENGTH = 2000
_SAME = Text("The contents are the same.", "内容没有变化。")
_ONLY_FORM = Text("Only its form differs, such as line ends or formats.", "只有换行符、格式等形式上的差别。")
_CUT = Text("Only the first differences are shown.", "只显示了前面的差异。")


class _NotComparable(Exception):
    pass


def difference(journal: Journal, item: Item) -> Difference:
    before, after = item.before, item.after
    if item.is_folder:
        return Difference(lines="", note=Text("A folder.", "文件夹。"))
    if before and after and (before == after or (before.content and before.content == after.content)):
        return Difference(lines="", note=_SAME)
    try:
        old, new = _lines(journal, item.first.source, before), _lines(journal, item.last.target, after)
    except (_NotComparable, DeskhandError, OSError, UnicodeError):
        sizes = " → ".join(size(version.size) for version in (before, after) if version)
        return Difference(
            lines="", note=Text(f"{sizes}. Its contents can't be shown here.", f"{sizes}。无法在此显示内容。")
        )
    lines = list(islice(difflib.unified_diff(old, new, n=2, lineterm=""), 2, _MOST_LINES_SHOWN + 3))
    shown = well_formed("\n".join(line[:_MOST_LINE_LENGTH] for line in lines[:_MOST_LINES_SHOWN]))
    is_cut = len(lines) > _MOST_LINES_SHOWN or any(len(line) > _MOST_LINE_LENGTH for line in lines)
    if before and after and not lines:
        return Difference(lines="", note=_ONLY_FORM)
    return Difference(lines=shown, note=_CUT if is_cut else None)


def _lines(journal: Journal, name: str, version: Version | None) -> list[str]:
    if version is None:
        return []
    if version.kind == "link":
        return [f"→ {version.content}"]
    path = _contents(journal, name, version)
    if PurePath(name).suffix.lower() in WORKBOOKS:
        lines = list(islice(_rows(path), _MOST_LINES_COMPARED + 1))
    elif encoding := detect_encoding(data := path.read_bytes()):
        lines = data.decode(encoding).splitlines()
    else:
        raise _NotComparable
    if len(lines) > _MOST_LINES_COMPARED:
        raise _NotComparable
    return lines


def _contents(journal: Journal, name: str, version: Version) -> Path:
    if version.kind == "file" and version.size <= MOST_COMPARED_BYTES:
        if journal.store.can_restore(version):
            return journal.store.path_of(version)
        if digest_of(path := journal.workspace.file(name).path) == version.content:
            return path
    raise _NotComparable


def _rows(workbook: Path) -> Iterator[str]:
    from bridge.tables.read import every_row

    for sheet, row in every_row(workbook, Job()):
        cells = " | ".join("" if cell is None else str(cell) for cell in row).rstrip(" |")
        yield f"{sheet}: {cells}" if sheet else cells
