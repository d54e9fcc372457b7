"""Planning an undo or a redo: the steps in reverse, going round whatever the user has changed since."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from bridge.language import Text, well_formed
from bridge.workspace.file_status import check_not_in_use
from bridge.workspace.journal.edit import NEW_FOLDER, Edit
from bridge.workspace.journal.identity import is_same_time
from bridge.workspace.journal.records import Item
from bridge.workspace.journal.steps import Step, Version
from bridge.workspace.journal.store import Store


class Reversal:
    def __init__(self, edit: Edit, store: Store, *, removes_nothing: bool, keeps_last_copies: bool) -> None:
        self._edit, self._store = edit, store
        self._removes_nothing, self._keeps_last_copies = removes_nothing, keeps_last_copies
        # By item: what is there instead of an unsaved version.
        self._passed_over: dict[int | None, Version | None] = {}
        self._beside: dict[int | None, tuple[str, str]] = {}  # By item: the name that was taken, and the one it got.
        self._folders_beside: dict[str, str] = {}
        self._notes: dict[int | None, Text] = {}
        self._full_folders: dict[int | None, str] = {}

    def plan(self, items: Sequence[Item]) -> list[Text]:
        """Return what the user should know."""
        steps = [(number, item.id, step) for item in items for number, step in item.steps_to_reverse()]
        for _, item_id, step in sorted(steps, reverse=True):
            self._edit.item = item_id
            if step.is_move:
                self._move_back(step)
            elif step.is_folder:
                self._put_folder_back(self._through_renamed_folders(step.source), step.before, step.after)
            elif original := self._lost_original(step):
                self._note(
                    f"{step.target} stays, since {original}, of which it is a copy, has changed or gone.",
                    f"{step.target} 是 {original} 的副本，而原文件已被改动或不在原处，因此保留。",
                )
            else:
                self._put_file_back(step.source, step.before, step.after)
        parents = {step.target.rpartition("/")[0] for _, _, step in steps}
        for item, name in self._full_folders.items():
            if name not in parents:  # Otherwise the notes on its files explain it.
                self._notes[item] = Text(
                    f"{name}/ holds other files now, so it stays.", f"{name}/ 中现在有其他文件，因此保留。"
                )
        return [Text(well_formed(note.en), well_formed(note.zh)) for note in self._all_notes()]

    def reversed_among(self, items: Sequence[Item]) -> set[int]:
        """Those for which the plan takes a step, and the folders that are as they should be without one."""
        acted_on = {step.item for operation in self._edit.operations for step in operation.steps}
        return {
            item.id for item in items if item.id in acted_on or (item.is_folder and item.id not in self._full_folders)
        }

    def _lost_original(self, step: Step) -> str:
        """If the step made a copy whose original has since changed or gone, the original's name."""
        if not (self._keeps_last_copies and step.authorship and step.after and step.before is None):
            return ""
        original, holds = step.authorship.copy_of, self._edit.holds
        return original if original and holds(step.target, step.after) and not holds(original, step.after) else ""

    def _move_back(self, step: Step) -> None:
        name = self._where_is(step.target)
        if (found := self._edit.tree.find(name)) is None or found.is_folder:
            self._note(f"{name} is no longer there, so it was not moved back.", f"{name} 已不在原处，因此没有移回。")
        else:
            check_not_in_use(Path(found.location))
            self._edit.move(name, place := self._free_place(step.source))
            if step.after and _differs(found.version, step.after) and self._edit.item not in self._passed_over:
                self._note(
                    f"{name} was changed since, and went back to {place} as it is.",
                    f"{name} 之后被改动过，已原样移回 {place}。",
                )

    def _put_file_back(self, recorded: str, wanted: Version | None, left: Version | None) -> None:
        edit, name = self._edit, self._where_is(recorded)
        found, left = edit.tree.find(name), self._passed_over.pop(edit.item, left)
        if wanted and not self._store.can_restore(wanted):
            self._passed_over[edit.item] = left
        elif found and left and edit.holds(name, left) and self._removes_nothing and name == recorded:
            if wanted:
                edit.restore(self._free_place(recorded), wanted)
            self._note(
                f"{name} stays, since it may be all that is left of a file that could not be saved.",
                f"{name} 可能是某个未能备份的文件仅存的内容，因此保留。",
            )
        elif found and left and edit.holds(name, left):
            check_not_in_use(Path(found.location))
            if wanted:
                edit.restore(name, wanted)
            else:
                edit.remove(name)
        elif wanted and not edit.holds(name, wanted):
            edit.restore(self._free_place(recorded), wanted)
            if left and not found:
                self._note(
                    f"{name} was no longer there, so its earlier version was put back under that name. "
                    "If it was renamed or moved, that file still has the change.",
                    f"{name} 已不在原处，因此以原名恢复了之前的版本。如果它被改名或移走，那个文件中的改动仍在。",
                )
        elif found and not wanted:
            self._note(f"{name} was changed since, so it stays.", f"{name} 之后被改动过，因此保留。")
        elif wanted:
            self._note(f"{name} is as it should be already.", f"{name} 已是应有的样子，无需改动。")
        else:
            self._note(f"{name} is no longer there, so it was not removed.", f"{name} 已不在原处，因此没有移除。")

    def _put_folder_back(self, name: str, wanted: Version | None, left: Version | None) -> None:
        found = self._edit.tree.find(name)
        if not (found and found.is_folder):
            if wanted and not left:
                self._folder(name, wanted)
        elif wanted is None and not found.children():
            self._edit.remove(name)
        elif wanted is None:
            self._full_folders[self._edit.item] = name
        elif left and wanted not in (found.version, NEW_FOLDER):
            self._edit.set_mode(name, wanted)

    def _where_is(self, name: str) -> str:
        taken, instead = self._beside.get(self._edit.item, ("", ""))
        return instead if taken == name else self._through_renamed_folders(name)

    def _through_renamed_folders(self, name: str) -> str:
        if not (name and self._folders_beside):
            return name
        above, _, leaf = name.rpartition("/")
        name = _joined(self._through_renamed_folders(above), leaf)
        return self._folders_beside.get(name, name)

    def _free_place(self, name: str) -> str:
        """`name`, or one beside it where that is taken."""
        above, _, leaf = name.rpartition("/")
        place = _joined(self._folder(above), leaf)
        self._beside.pop(self._edit.item, None)
        if self._edit.tree.find(place):
            self._beside[self._edit.item] = name, (place := self._unused(place))
        return place

    def _folder(self, name: str, version: Version = NEW_FOLDER) -> str:
        """Make sure of a folder, under another name if a file or a link has this one."""
        if name:
            above, _, leaf = name.rpartition("/")
            name = _joined(self._folder(above), leaf)
            if (found := self._edit.tree.find(name)) and not found.is_folder:
                name = self._folders_beside.setdefault(name, self._unused(name))
            self._edit.make_folder(name, version)
        return name

    def _unused(self, name: str) -> str:
        path = PurePosixPath(name)
        marks = (f" (restored{f' {number}' if number > 1 else ''})" for number in count(1))
        names = (str(path.with_name(f"{path.stem[:60]}{mark}{path.suffix}")) for mark in marks)
        return next(name for name in names if not self._edit.tree.find(name))

    def _note(self, en: str, zh: str) -> None:
        self._notes.setdefault(self._edit.item, Text(en, zh))

    def _all_notes(self) -> Iterator[Text]:
        yield from self._notes.values()
        for taken, instead in (*self._beside.values(), *self._folders_beside.items()):
            if self._edit.tree.find(instead):
                yield Text(
                    f"What is now called {taken} stays. The other version is beside it, as {instead}.",
                    f"现在的 {taken} 保持不变。另一个版本已放在旁边：{instead}。",
                )


def _differs(found: Version, left: Version) -> bool:
    """The workspace may have moved to a disk that rounds times."""
    if found.kind == left.kind == "file":
        return found.size != left.size or not is_same_time(left.modified_ns, found.modified_ns)
    return not found.looks_like(left)


def _joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name
