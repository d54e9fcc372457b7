"""Undo and redo, each as one more edit."""

import stat
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from bridge.job import Job, Meter
from bridge.language import Text, some, well_formed
from bridge.workspace.journal.edit import NEW_FOLDER, Edit
from bridge.workspace.journal.journal import Journal
from bridge.workspace.journal.permissions import with_owner_access
from bridge.workspace.journal.records import Item, Obstacle, Record, Turn
from bridge.workspace.journal.reversal import Reversal
from bridge.workspace.journal.steps import Step, Version, lineage
from bridge.workspace.journal.store import Store


def can_reverse(journal: Journal, item: Item) -> bool:
    """Whether the item's earliest version is saved. One in between that was never saved is skipped."""
    earliest = next((step.before for _, step in item.steps_to_reverse() if not step.is_move), None)
    return earliest is None or journal.store.can_restore(earliest)


def is_still_blocked(journal: Journal, item: Item) -> bool:
    """Whether the last try left it alone, and nothing has happened to it since."""
    return item.obstacle is not None and item.obstacle.found == _found_at(journal, item)


def reverse(
    journal: Journal, change_id: int, item_ids: Collection[int] | None, *, undo: bool, job: Job, spares_doubtful: bool
) -> list[Text]:
    """Undo or redo some items of a change, or all. An item counts as reversed only if that really happens to it."""
    with journal.writing(job):
        record = journal.records.record(change_id)
        chosen = (item for item in record.items if item.is_undone != undo and (item_ids is None or item.id in item_ids))
        items = [item for item in chosen if can_reverse(journal, item)]
        later = later_changes(journal, change_id, items) if undo else {}
        doubtful = [item for item in items if undo and spares_doubtful and item.may_be_users and item.id not in later]
        free = _without([*doubtful, *(item for item in items if item.id in later)], items)
        # After `gzip film`, with no copy of the film, taking film.gz away would lose it altogether.
        removes_nothing = undo and item_ids is None and any(item.is_gone_unsaved for item in record.items)
        plan = partial(Reversal, removes_nothing=removes_nothing, keeps_last_copies=undo and spares_doubtful)
        done, notes = _carry_out(journal, record, free, plan, job) if free else (set(), [])
        if left := [item for item in items if item.id not in done]:
            obstacles = {item.id: Obstacle(_found_at(journal, item), later.get(item.id)) for item in left}
            journal.records.set_obstacles(obstacles)
        return [*_notes_on_later_changes(journal, items, later), *_notes_on_doubtful(doubtful), *notes]


def later_changes(journal: Journal, change_id: int, items: Sequence[Item]) -> dict[int, int]:
    """By item, the change that has to be undone first. Where both only edited a file, both versions can be kept."""
    first_later_steps: dict[str, tuple[int, Step]] = {}
    for later, step in journal.records.steps_after(change_id):
        if step.before and not step.is_folder:
            first_later_steps.setdefault(step.source, (later, step))
    found = {}
    for item in items:
        if item.after and not item.is_folder and item.name in first_later_steps:
            later, step = first_later_steps[item.name]
            if step.is_move or item.before is None or item.first.source != item.last.target:
                found[item.id] = later
    return found


def _without(held: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    """The items, except the held ones and the folders that lead to them."""
    ids = {item.id for item in held}
    folders = {folder for item in held for name in (item.first.source, item.last.target) for folder in lineage(name)}
    return [item for item in items if item.id not in ids and not (item.is_folder and item.first.source in folders)]


def _carry_out(
    journal: Journal, record: Record, items: Sequence[Item], plan: Callable[[Edit, Store], Reversal], job: Job
) -> tuple[set[int], list[Text]]:
    """Return the items that were reversed, and the notes."""
    steps = [step for item in items for _, step in item.steps_to_reverse()]
    copied = sum(one.size for step in steps if not step.is_move for one in (step.before, step.after) if one)
    label = Text("Redoing", "正在重做") if items[0].is_undone else Text("Undoing", "正在撤销")
    leftovers = Turn(f"{record.id} {time.time_ns()}", record.title)  # For what a failure might leave half done.
    names = {name.rpartition("/")[0] if step.is_move else name for step in steps for name in (step.source, step.target)}
    done: set[int] = set()
    with with_owner_access(journal.workspace.root, names) as modes:
        with journal.editing(leftovers, Meter(job, label, copied or len(steps)), reversing=done) as edit:
            for name, mode in modes.items():
                if node := edit.tree.find(name):
                    node.version = node.version._replace(mode=mode)
            reversal = plan(edit, journal.store)
            notes = reversal.plan(items)
            done |= reversal.reversed_among(items)
        _update_modes(modes, edit)
    return done, notes


def _found_at(journal: Journal, item: Item) -> Version | None:
    with suppress(OSError):
        return Version.at(str(journal.workspace.root / item.name))
    return None


def _notes_on_later_changes(journal: Journal, items: Sequence[Item], later: Mapping[int, int]) -> Iterator[Text]:
    for change_id in sorted(set(later.values())):
        names = some(well_formed(item.name) for item in items if later.get(item.id) == change_id)
        title = journal.records.record(change_id).title
        yield Text(
            f"Not undone: {names.en}. A later change, “{title}”, went on from there and has to be undone first.",
            f"未撤销：{names.zh}。之后的改动“{title}”又处理过，需要先撤销那一次。",
        )


def _notes_on_doubtful(items: Sequence[Item]) -> Iterator[Text]:
    if items:
        names = some(sorted(well_formed(item.name) for item in items))
        yield Text(
            f"Kept: {names.en}. This may be your own work, saved while the command ran or afterwards.",
            f"已保留：{names.zh}。这可能是你在命令运行期间或之后自己保存的内容。",
        )


def _update_modes(modes: dict[str, int], edit: Edit) -> None:
    """Turn the modes that were opened up into those that the edit means to leave."""
    folders = (step for operation in edit.operations if (step := operation.step).is_folder)
    for name in {*modes, *(step.target for step in folders if step.after and ~step.after.mode & stat.S_IRWXU)}:
        if (node := edit.tree.find(name)) and node.version.kind in ("file", "folder") and node.version != NEW_FOLDER:
            modes[name] = node.version.mode
        else:
            modes.pop(name, None)
