"""A comparison of documents on the screen: each passage before and after, with the words that differ marked."""

from collections.abc import Iterator, Sequence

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
}
_CUT = Text(f"Only the first {MOST_SHOWN:,} differences are shown.", f"仅显示前 {MOST_SHOWN:,} 处差异。")


def revisions_view(revisions: Sequence[Revision], language: Language) -> TextView:
    lines = [line for revision in revisions[:MOST_SHOWN] for line in _lines(revision, language)]
    if len(revisions) > MOST_SHOWN:
        lines.append(f"@ {_CUT[language]}")
    return TextView(kind="revisions", text="\n".join(lines))


def _lines(revision: Revision, language: Language) -> Iterator[str]:
    places = dict.fromkeys(location.text[language] for location in (revision.was_at, revision.now_at) if location)
    yield unmarked(f"@ {_CHANGES[revision.change][language]} · {' → '.join(places)}")
    sides = revision.before, revision.after
    before, after = marked(*sides) if all(sides) else map(unmarked, sides)
    yield from (f"{sign} {text}" for sign, text in (("-", before), ("+", after)) if text)
