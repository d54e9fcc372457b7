"""Two tables' rows, matched by the columns that identify them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

from bridge.job import Job
from bridge.language import count, some
from bridge.tables.comparing import errors
from bridge.tables.comparing.differences import Change, Comparison, Difference
from bridge.tables.comparing.likeness import namesakes, same, settler
from bridge.tables.comparing.sources import Source, with_progress
from bridge.tables.query.reference import Reference
from bridge.tables.values import Value, heading_key

Row = tuple[Value, ...]
Key = tuple[str, ...]


@dataclass(frozen=True)
class _Side:
    names: list[str]
    key_at: list[int]
    groups: dict[Key, list[Row]]
    notes: list[str]

    def key_of(self, row: Row) -> dict[str, Value]:
        return {self.names[at]: row[at] for at in self.key_at}

    def whole(self, change: Change, row: Row) -> Difference:
        cells = {
            name: cell for at, (name, cell) in enumerate(zip(self.names, row, strict=True)) if at not in self.key_at
        }
        before, after = (cells, None) if change == "removed" else (None, cells)
        return Difference(change, self.key_of(row), before=before, after=after)


def compare_by_key(a: Reference, b: Reference, key: Sequence[str], job: Job) -> Comparison:
    old, new = _load(a, key, job), _load(b, key, job)
    shared = namesakes(enumerate(old.names), enumerate(new.names))
    comparison = Comparison([new.names[at] for at in new.key_at])
    gone, come = set(range(len(old.names))) - shared.keys(), set(range(len(new.names))) - set(shared.values())
    comparison.take_in(Difference("column removed", column=old.names[at]) for at in sorted(gone))
    comparison.take_in(Difference("column added", column=new.names[at]) for at in sorted(come))
    keys, doubtful = dict.fromkeys([*old.groups, *new.groups]), []
    for each in with_progress(keys, keys, job):
        before, after = old.groups.get(each, []), new.groups.get(each, [])
        if before[1:] or after[1:] or not any(each):
            doubtful.append(" ".join(each).strip() or "(blank)")
        elif before and after:
            comparison.take_in(_changed(new, before[0], after[0], shared))
            continue
        comparison.take_in(old.whole("removed", row) for row in _lacking(before, after, shared))
        comparison.take_in(new.whole("added", row) for row in _lacking(after, before, _inverse(shared)))
    rows_a, rows_b = (sum(map(len, side.groups.values())) for side in (old, new))
    unchanged = rows_a - comparison.counts["removed"] - comparison.counts["changed"]
    comparison.facts = {"rows_a": rows_a, "rows_b": rows_b, "unchanged": unchanged, "repeated_keys": len(doubtful)}
    if doubtful:
        comparison.notes.append(
            f"Repeated or blank: {count(len(doubtful), 'key')} ({some(doubtful).en}). Of those rows, identical ones "
            "count as unchanged and the rest as removed or added. To match them, add a column to the key."
        )
    comparison.notes += dict.fromkeys(old.notes + new.notes)
    return comparison


def _load(reference: Reference, key: Sequence[str], job: Job) -> _Side:
    source = Source(reference, job)
    table = source.table(sheet := source.open(reference.sheet))
    names = [column.name for column in table.columns]
    key_at = list(dict.fromkeys(at for name in key for at in _key_columns(name, names, reference)))
    settlers = [settler(column) for column in table.columns]
    groups: dict[Key, list[Row]] = {}
    with closing(table.records()) as records:
        for record in records:
            row = tuple([settle(cell) for settle, cell in zip(settlers, record, strict=True)])
            groups.setdefault(_texts(row, key_at), []).append(row)
    notes = list(table.notes)
    if reference.sheet is None and sheet.siblings[1:]:
        notes.insert(0, f"Only the sheet {sheet.name} was compared, of {', '.join(sheet.siblings)}.")
    return _Side(names, key_at, groups, [f"{reference.file}: {note}" for note in notes])


def _key_columns(wanted: str, names: list[str], reference: Reference) -> list[int]:
    """Models also write a key of several columns as one text."""
    keys = list(map(heading_key, names))
    parts = [wanted] if heading_key(wanted) in keys else [part.strip(' "') for part in re.split("[,，、+]", wanted)]
    for part in parts:
        if heading_key(part) not in keys:
            raise errors.NoSuchKey(name=reference.file, column=part, columns=some(names, 50))
    return [names.index(part) if part in names else keys.index(heading_key(part)) for part in parts]


def _changed(new: _Side, before: Row, after: Row, shared: Mapping[int, int]) -> Iterator[Difference]:
    if differing := {
        new.names[to]: (before[at], after[to]) for at, to in shared.items() if not same(before[at], after[to])
    }:
        yield Difference(
            "changed",
            new.key_of(after),
            before={name: was for name, (was, _) in differing.items()},
            after={name: now for name, (_, now) in differing.items()},
        )


def _lacking(rows: list[Row], others: list[Row], shared: Mapping[int, int]) -> Iterator[Row]:
    """The rows that have no twin among the others. Each twin serves once."""
    twins = Counter(_texts(other, list(shared.values())) for other in others)
    for row in rows:
        twins[texts := _texts(row, list(shared))] -= 1
        if twins[texts] < 0:
            yield row


def _inverse(shared: Mapping[int, int]) -> dict[int, int]:
    return {to: at for at, to in shared.items()}


def _texts(row: Row, columns: Sequence[int]) -> Key:
    """As text, since one file may hold as a code what the other holds as a number."""
    return tuple(["" if row[at] is None else str(row[at]) for at in columns])
