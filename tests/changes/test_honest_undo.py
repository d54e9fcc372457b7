"""Undo never claims what it did not do, and never takes what the user made."""

import json
import os
import subprocess
import sys
import time

import pytest

from bridge.job import Job
from bridge.workspace.commands.mentions import mentions_of
from bridge.workspace.journal import attribution
from tests.support.command_line import DESKHAND
from tests.support.waiting import eventually

needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="needs bash")
FILES = {"a.txt": "A", "b.txt": "B", "may/c.txt": "C"}


@pytest.fixture(autouse=True)
def office(desk):
    desk.write(FILES)


def undo_everything(desk, change_id):
    with desk.history() as history:
        return history.reverse(change_id, None, undo=True, job=Job(), everything=True)


def states(desk):
    return [change.state for change in reversed(desk.changes())]


MOVE, MOVE_ON = ("move_file", {"source": "may", "destination": "x"}), ("move_file", {"source": "x", "destination": "y"})
CREATE = "write_file", {"path": "x/c.txt", "content": "C"}
EDIT, DELETE = ("edit_file", {"path": "x/c.txt", "old": "C", "new": "N"}), ("delete_file", {"path": "x/c.txt"})
PAIRS = {
    "moved twice": (MOVE, MOVE_ON),
    "moved, then edited": (MOVE, EDIT),
    "moved, then deleted": (MOVE, DELETE),
    "made, then moved": (CREATE, MOVE_ON),
    "made, then edited": (CREATE, EDIT),
    "made, then deleted": (CREATE, DELETE),
    "edited, then moved": (("edit_file", {"path": "may/c.txt", "old": "C", "new": "N"}), MOVE),
}


@pytest.mark.parametrize("is_at_once", [True, False])
@pytest.mark.parametrize("turns", PAIRS.values(), ids=PAIRS)
def test_a_change_that_a_later_one_went_on_from_stays_undoable_and_can_go_with_it(desk, turns, is_at_once):
    before = desk.tree()
    for tool, arguments in turns:
        desk.perform(tool, **arguments)
    after = desk.tree()
    [note] = desk.undo(1)
    assert f"A later change, “{turns[1][0]}”" in note
    assert (desk.tree(), states(desk), desk.changes()[1].undo_first) == (after, ["done", "done"], [2])
    assert not (undo_everything(desk, 1) if is_at_once else desk.undo() + desk.undo())
    assert (desk.tree(), states(desk)) == (before, ["undone", "undone"])


def test_the_command_line_fails_on_a_change_that_is_held_back_and_names_the_way_round(desk):
    for source, destination in ("a", "x"), ("x", "y"), ("y", "z"):
        desk.perform("move_file", source=f"{source}.txt", destination=f"{destination}.txt")
    desk.perform("write_file", path="unrelated.txt", content="U")
    held = desk.command("undo", "1")
    assert (held.returncode, "(undone)" in held.stdout, "deskhand undo 1 --all" in held.stderr) == (1, False, True)
    assert desk.command("undo", "1", "--all").returncode == 0
    assert desk.files() == FILES | {"unrelated.txt": "U"}


def test_the_files_that_no_later_change_touched_come_back(desk):
    desk.perform("organize_files", steps=[{"action": "move", "source": "*.txt", "destination": "x/"}])
    desk.perform("move_file", source="x/a.txt", destination="y/")
    desk.undo(1)
    assert (sorted(desk.files()), states(desk)) == (["b.txt", "may/c.txt", "y/a.txt"], ["partly_undone", "done"])


def test_a_file_that_the_user_moved_away_is_not_called_undone_and_comes_back_once_it_is_there(desk):
    desk.perform("write_file", path="earlier.txt", content="E")
    desk.perform("move_file", source="a.txt", destination="x.txt")
    (desk.root / "x.txt").rename(desk.root / "mine.txt")
    assert (desk.command("undo").returncode, states(desk)) == (1, ["done", "done"])
    with desk.history() as history:
        assert history.next_to_undo() == 1  # The user has been told, so it does not block the way.
    (desk.root / "mine.txt").rename(desk.root / "x.txt")
    assert (desk.undo(), states(desk), desk.files()["a.txt"]) == ([], ["done", "undone"], "A")


@pytest.mark.parametrize("by_hand", [lambda path: path.write_text("mine"), lambda path: path.rename(f"{path}.old")])
def test_a_new_file_that_undo_leaves_is_not_called_undone(desk, by_hand):
    desk.perform("write_file", path="new.txt", content="N")
    by_hand(desk.root / "new.txt")
    files = desk.files()
    assert (len(desk.undo()), desk.files(), states(desk)) == (1, files, ["done"])


def test_a_redo_that_finds_nothing_to_move_is_not_called_done(desk):
    desk.perform("move_file", source="a.txt", destination="x.txt")
    desk.perform("move_file", source="x.txt", destination="y.txt")
    desk.undo(), desk.undo()
    assert (len(desk.redo(2)), states(desk)) == (1, ["undone", "undone"])
    assert (desk.redo(), desk.redo(), desk.files()["y.txt"]) == ([], [], "A")


def run_while_saving(desk, command, by_hand):
    """The command waits, after doing its work, until the user has saved."""

    class User(list):
        def append(self, event):
            if event.entry.view and not self:
                super().append(event)
                desk.write(by_hand | {"saved": ""})

    desk.events = User()
    desk.perform("execute_command", command=f"{command}; echo on; until test -e saved; do sleep 0.05; done; rm saved")


@needs_bash
@pytest.mark.parametrize(
    ("command", "is_long"),
    [
        ("echo N > a.txt; cat b.txt > may/made.txt", False),
        ("for n in $(seq 3); do touch made$n.txt; done; mv a.txt 'a (1).txt'", False),
        ("rm -r may/* a*", False),
        ("cp -r may backup; cp b.txt copy.txt", False),
        ("tar czf may.tgz may", True),
        ("sed -i s/A/N/ a.txt; gzip -k a.txt; git init -q .", True),
    ],
)
def test_what_the_user_saves_during_a_command_is_kept_unless_they_say_so(desk, monkeypatch, command, is_long):
    monkeypatch.setattr(attribution, "BRIEF_NS", 0 if is_long else 10**18)
    run_while_saving(desk, command, mine := {"b.txt": "mine", "may/notes.txt": "mine"})
    [note] = desk.undo()
    assert note.startswith("Kept: b.txt, may/notes.txt.")
    assert (desk.files(), states(desk)) == (FILES | mine, ["partly_undone"])
    assert desk.undo(1, path="b.txt") == []
    assert (undo_everything(desk, 1), desk.files()) == ([], FILES)


@needs_bash
def test_a_workbook_that_is_open_in_office_may_be_the_users_though_the_command_names_it(desk):
    desk.write({"a.xlsx": "old", "~$a.xlsx": "lock"})
    run_while_saving(desk, "cksum a.xlsx > sum.txt", {"a.xlsx": "mine"})
    desk.undo()
    assert desk.files() == FILES | {"a.xlsx": "mine", "~$a.xlsx": "lock"}


@needs_bash
def test_nothing_that_is_saved_after_a_crash_in_a_command_is_taken(desk):
    command = "sed -i s/./N/ a.txt b.txt; rm may/c.txt; touch made.txt; until test -e stop; do sleep 0.05; done"
    call = [*DESKHAND, "tool", "execute_command", json.dumps({"command": command}), "--approve", "all"]
    with subprocess.Popen(call, cwd=desk.root, stdout=subprocess.DEVNULL) as deskhand:
        try:
            assert eventually(lambda: (desk.root / "made.txt").exists())
            [heartbeat] = desk.home.glob("undo/*/heartbeat")
            assert eventually(lambda: heartbeat.stat().st_mtime > (desk.root / "made.txt").stat().st_mtime)
        finally:
            deskhand.kill()
    time.sleep(0.6)  # The end of a command is known to within half a second.
    desk.write(mine := {"b.txt": "mine", "new/old letter.txt": "mine", "stop": ""})
    os.utime(desk.root / "new/old letter.txt", (0, 0))
    (desk.root / "empty").mkdir()
    assert desk.command("undo").returncode == 0
    assert (desk.files(), (desk.root / "empty").is_dir()) == (FILES | mine, True)


@pytest.mark.parametrize(
    ("command", "shell", "is_complete"),
    [
        ("cp a b && echo x >> c", "bash", True),
        ("cp -r a/. .", "bash", False),
        ("touch $name", "bash", False),
        ("echo $(python3 make.py)", "bash", False),
        ("Copy-Item a b; Start-Sleep 5", "powershell", True),
        ("Get-Content a > b", "powershell", False),
        ("[IO.File]::WriteAllText('a', 'x')", "powershell", False),
    ],
)
def test_a_command_is_taken_at_its_word_only_if_it_can_write_nothing_else(command, shell, is_complete):
    assert mentions_of(command, shell).is_complete == is_complete


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("ruined")])
def test_a_copy_that_is_all_that_is_left_of_its_original_stays_until_it_is_undone_by_name(desk, harm):
    desk.perform("copy_file", source="a.txt", destination="spare.txt")
    harm(desk.root / "a.txt")
    assert desk.undo() == ["spare.txt stays, since a.txt, of which it is a copy, has changed or gone."]
    [change] = desk.changes()
    assert (desk.files()["spare.txt"], change.state) == ("A", "done")
    desk.undo(change.id, "spare.txt")
    assert "spare.txt" not in desk.files()


def test_undoing_an_edit_to_a_file_that_the_user_renamed_says_that_it_keeps_the_change(desk):
    desk.perform("edit_file", path="a.txt", old="A", new="edited")
    (desk.root / "a.txt").rename(desk.root / "z.txt")
    [note] = desk.undo()
    assert "that file still has the change" in note
    assert (desk.files()["a.txt"], desk.files()["z.txt"]) == ("A", "edited")
