"""The differences between documents. The screen has each passage before and after, with its changed words marked."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from bridge.document_editing.edit import Report
from bridge.documents.comparison.revisions import Change, Revision
from bridge.documents.comparison.words import marked, unmarked
from bridge.language import Language, Text
from bridge.protocol.views import TextView

MOST_SHOWN = 2000
_CHANGES: dict[Change, Text] = {
    "added": Text("Added", "新增"),
    "removed": Text("Removed", "删除"),
    "changed": Text("Changed", "修改"),
    "renumbered": Text("Renumbered", "编号变化"),
    "moved": Text("Moved", "移动"),
    "unsure": Text("To check", "待核对"),
}
_CUT = Text(f"Only the first {MOST_SHOWN:,} differences are shown.", f"仅显示前 {MOST_SHOWN:,} 处差异。")


def revisions_view(revisions: Sequence[Revision], language: Language) -> TextView:
    lines = [line for revision in revisions[:MOST_SHOWN] for line in _lines(revision, language)]
    if len(revisions) > MOST_SHOWN:
        lines.append(f"@ {_CUT[language]}")
    return TextView(kind="revisions", text="\n".join(lines))


def files_view(reports: Mapping[str, Report], language: Language) -> TextView:
    """Of an edit. One that changed no words, as of margins or page numbers, shows its notes."""
    changes = ((name, change) for name, report in reports.items() for change in report.changes)
    shown = list(islice(changes, MOST_SHOWN + 1))
    if not shown:
        notes = dict.fromkeys(told.text[language] for report in reports.values() for told in report.notes)
        return TextView(text="\n".join(notes))
    lines = [
        line
        for name, change in shown[:MOST_SHOWN]
        for line in _lines(change, language, name if len(reports) > 1 else "")
    ]
    return TextView(kind="redline", text="\n".join([*lines, *(f"@ {_CUT[language]}" for _ in shown[MOST_SHOWN:])]))


def _lines(revision: Revision, language: Language, file: str = "") -> Iterator[str]:
    places = dict.fromkeys(location.text[language] for location in (revision.was_at, revision.now_at) if location)
    yield unmarked("@ " + " · ".join(filter(None, [_CHANGES[revision.change][language], file, " → ".join(places)])))
    sides = revision.before, revision.after
    before, after = marked(*sides) if all(sides) else map(unmarked, sides)
    yield from (f"{sign} {' '.join(text.splitlines())}" for sign, text in (("-", before), ("+", after)) if text)


def revision_facts(revision: Revision) -> dict[str, str]:
    """`place` is in the newer file, unless the passage was removed."""
    places = [location.text.en for location in (revision.now_at, revision.was_at) if location]
    sides = dict(zip(("place", "was_at"), places, strict=False)) | {"before": revision.before, "after": revision.after}
    return {"change": revision.change} | {name: value for name, value in sides.items() if value}
