"""The process is killed at each step of a change, of its undo, and of the recovery from that."""

import shutil
import sys
from itertools import count

import pytest

from tests.support.crashes import is_killed

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork"),
]

FEWEST_STEPS = 4  # Begin, write down the plan, rename, finish.
FILES = {"a.txt": "A", "b.txt": "B", "may/c.txt": "C", "june/may/c.txt": "old C"}
ORGANIZING = [
    {"action": "delete", "source": "b.txt"},
    {"action": "move", "source": "a.txt", "destination": "b.txt"},
    {"action": "zip", "source": "may", "destination": "a.zip"},
    {"action": "unzip", "source": "old.zip"},
]
CHANGES = {
    "create": ("write_file", {"path": "x/new.txt", "content": "N"}),
    "edit": ("edit_file", {"path": "a.txt", "old": "A", "new": "N"}),
    "workbook": ("write_excel", {"path": "n.xlsx", "data": [{"n": 1}]}),
    "delete": ("delete_file", {"path": "a.txt"}),
    "copy": ("copy_file", {"source": "may", "destination": "june"}),
    "move over": ("move_file", {"source": "a.txt", "destination": "b.txt"}),
    "move a folder": ("move_file", {"source": "may", "destination": "x/y"}),
    "merge folders": ("move_file", {"source": "may", "destination": "june"}),
    "organize": ("organize_files", {"steps": ORGANIZING}),
    "command": ("execute_command", {"command": "rm -r may; mv a.txt may; echo N > b.txt"}),
}


class Rig:
    """A workspace and its journal, which can be put back as they were at a mark."""

    def __init__(self, desk, spare):
        self.desk, self._spare, self._places = desk, spare, (desk.root, desk.home / "undo")

    def mark(self, name):
        for number, place in enumerate(self._places):
            shutil.rmtree(self._spare / f"{name}{number}", ignore_errors=True)
            shutil.copytree(place, self._spare / f"{name}{number}")

    def back_to(self, name):
        for number, place in enumerate(self._places):
            shutil.rmtree(place)
            shutil.copytree(self._spare / f"{name}{number}", place)

    def crashes(self, work, name="start"):
        self.mark(name)
        for step in count(1):
            if not is_killed(step, work):
                return
            yield step
            self.back_to(name)

    def recover_and_undo(self):
        for change in self.desk.changes():
            if change.can_undo:
                assert self.desk.undo(change.id) == []
        return self.desk.tree()


@pytest.fixture(params=CHANGES.values(), ids=CHANGES)
def change(request, desk):
    name, arguments = request.param
    desk.write(FILES)
    shutil.make_archive(desk.root / "old", "zip", desk.root / "may")

    def change():
        result = desk.tool(name, approve="allow", **arguments)
        assert result["ok"], result

    change()  # Loads what the tool imports, so that each child need not.
    desk.undo()
    shutil.rmtree(desk.home / "undo")
    desk.changes()
    return change


@pytest.fixture
def rig(desk, tmp_path):
    return Rig(desk, tmp_path)


def test_a_change_that_is_killed_at_any_step_comes_back(desk, rig, change):
    before = desk.tree()
    trees = [rig.recover_and_undo() for _ in rig.crashes(change)]
    assert len(trees) >= FEWEST_STEPS
    assert trees == [before] * len(trees)


@pytest.mark.parametrize("direction", ["undo", "redo"])
def test_an_undo_or_redo_that_is_killed_at_any_step_is_all_or_nothing(desk, rig, change, direction):
    before = desk.tree()
    change()
    after = desk.tree()
    if direction == "redo":
        desk.undo()
    for step in rig.crashes(getattr(desk, direction)):
        state = desk.changes()[0].state
        assert desk.tree() == {"done": after, "undone": before}[state], step
        assert rig.recover_and_undo() == before, step
    assert step >= FEWEST_STEPS


def killed_recoveries(desk, rig, work, is_worth_it):
    """The tree after each way of being killed in `work` and again in the recovery."""
    for _ in rig.crashes(work):
        if is_worth_it():
            yield from (rig.recover_and_undo() for _ in rig.crashes(desk.changes, "crashed"))


@pytest.mark.slow
def test_a_recovery_that_is_killed_at_any_step_is_finished_by_the_next(desk, rig, change):
    """Once for each state that a crash can leave the user's files in."""
    before, seen = desk.tree(), []

    def is_new():
        state = {name: held[2:] for name, held in desk.tree().items() if ".deskhand-" not in name}
        return state not in seen and not seen.append(state)

    trees = list(killed_recoveries(desk, rig, change, is_new))
    seen.clear()
    trees += killed_recoveries(desk, rig, desk.undo, is_new)
    assert len(trees) > 5
    assert trees == [before] * len(trees)


def test_a_file_that_the_user_edits_between_the_crash_and_the_recovery_keeps_both_versions(desk, rig):
    desk.write({"a.txt": "A"})
    desk.changes()
    for _ in rig.crashes(lambda: desk.tool("write_file", approve="allow", path="a.txt", content="N")):
        if desk.files()["a.txt"] == "N":
            break
    desk.write({"a.txt": "mine"})
    assert len(desk.changes()) == 1
    desk.undo()
    assert desk.files() == {"a.txt": "mine", "a (restored).txt": "A"}


def test_a_file_that_windows_had_moved_aside_to_replace_it_comes_back(desk, rig):
    desk.write({"a.txt": "A"})
    desk.changes()
    for _ in rig.crashes(lambda: desk.tool("edit_file", path="a.txt", old="A", new="N")):
        if desk.files()["a.txt"] == "N":
            break
    (desk.root / "a.txt").unlink()
    assert (desk.changes(), desk.files()) == ([], {"a.txt": "A"})
