"""History belongs to the folder, not to its path."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from bridge.workspace.journal import errors, identity, last_seen
from tests.support.crashes import is_killed

FILES = {"a.txt": "A", "b.txt": "B", "may/c.txt": "C"}
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
needs_creation_times = pytest.mark.usefixtures("creation_times")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")


@pytest.fixture
def creation_times(tmp_path):
    (folder := tmp_path / "probe").mkdir()
    before = identity.Identity.of(folder)
    os.utime(folder, (2 * 10**9, 2 * 10**9))
    if not before.created_ns or identity.Identity.of(folder) != before:
        pytest.skip("NOT TESTED: this disk does not say when a folder was created")


def renamed(folder):
    return folder.rename(folder.with_name("办公 2025"))


def filed_away(folder):
    (folder.parent / "Archive").mkdir()
    return folder.rename(folder.parent / "Archive" / folder.name)


def to_another_drive(folder):
    copy = shutil.copytree(folder, folder.parent / "E" / folder.name)
    shutil.rmtree(folder)
    return copy


def to_a_fat_stick_in_another_time_zone(folder):
    for path in (moved := to_another_drive(folder)).rglob("*"):
        seconds = int(path.stat().st_mtime) // 2 * 2 + 2 + 8 * 3600
        os.utime(path, (seconds, seconds))
    return moved


MOVES = [renamed, filed_away, to_another_drive, to_a_fat_stick_in_another_time_zone]


@pytest.fixture
def worked(desk):
    """A folder in which one file was deleted and another made."""
    desk.write(FILES)
    desk.turn_id = "turn"
    desk.perform("delete_file", path="a.txt")
    desk.perform("write_file", path="report.txt", content="R")
    return desk


@pytest.fixture(params=["ordinary", "no time created", "nothing at all"])
def disk(request, monkeypatch):
    """What a disk tells of a folder. Shares tell less than local disks."""
    if request.param != "ordinary":
        monkeypatch.setattr(identity, "_created_ns", lambda *_: 0)
    if request.param == "nothing at all":
        monkeypatch.setattr(
            identity.Identity, "of", lambda folder: identity.Identity(0, 0) if folder.exists() else None
        )


@pytest.mark.parametrize("move", MOVES)
def test_history_follows_the_folder_and_nothing_is_written_into_it(disk, worked, move):
    worked.root = move(worked.root)
    assert worked.undo() == []
    assert (worked.files(), sorted(worked.tree())) == (FILES, sorted([*FILES, "may"]))


@pytest.mark.parametrize("move", [renamed, to_another_drive])
def test_history_follows_a_folder_whose_only_file_was_deleted(desk, move):
    desk.write({"a.txt": "A"})
    desk.perform("delete_file", path="a.txt")
    desk.root = move(desk.root)
    assert desk.command("undo").returncode == 0
    assert desk.files() == {"a.txt": "A"}


@needs_creation_times
def test_history_follows_a_rename_after_the_user_has_changed_every_file(worked):
    worked.write(dict.fromkeys(worked.files(), "mine"))
    worked.root = filed_away(worked.root)
    worked.undo(path="a.txt")
    assert worked.files()["a.txt"] == "A"


def test_history_follows_a_stick_that_gets_a_new_letter_and_new_file_numbers(worked, monkeypatch):
    created_ns = identity.Identity.of(worked.root).created_ns
    worked.write(dict.fromkeys(worked.files(), "mine"))
    worked.root = to_another_drive(worked.root)
    monkeypatch.setattr(identity, "_created_ns", lambda *_: created_ns)
    assert len(worked.changes()) == 1


@pytest.mark.parametrize("move", [lambda folder: folder, renamed])
def test_history_stays_with_a_folder_whose_file_server_lets_its_time_of_creation_drift(worked, monkeypatch, move):
    monkeypatch.setattr(last_seen, "_REUSES_INODES", False)
    monkeypatch.setattr(identity, "_created_ns", lambda *_: 2 * 10**18 + 12345)
    worked.root = move(worked.root)
    assert len(worked.changes()) == 1


@needs_creation_times
@pytest.mark.parametrize("go", [*MOVES, shutil.rmtree])
def test_a_new_folder_with_the_old_name_has_no_history(worked, go):
    """After `rmtree` it usually gets the old inode number too."""
    path, moved = worked.root, go(worked.root)
    worked.write({"report.txt": "R"})
    with pytest.raises(errors.NothingToUndo):
        worked.undo()
    assert worked.files() == {"report.txt": "R"}
    assert worked.tool("write_file", path="report.txt", content="new")["error"]["code"] == "denied"
    worked.perform("write_file", path="new.txt", content="N")
    if moved:
        worked.root = moved
        assert (worked.undo(), worked.files()) == ([], FILES)
    worked.root = path
    assert [file.path for file in worked.changes()[0].files] == ["new.txt"]


def test_a_new_folder_with_the_old_name_has_none_on_any_disk(disk, worked):
    shutil.rmtree(worked.root)
    worked.write({"report.txt": "R"})
    os.utime(worked.root / "report.txt", ns=(12345, 12345))
    assert worked.changes() == []


def test_a_copy_has_no_history_and_the_original_keeps_its_own(disk, worked):
    original = worked.root
    worked.root = shutil.copytree(original, original.with_name("Copy"))
    assert worked.changes() == []
    worked.root = original
    assert len(worked.changes()) == 1


@needs_creation_times
@pytest.mark.parametrize("name", ["Copy", "Office"])
def test_a_copy_of_a_renamed_folder_has_no_history(worked, name):
    original = renamed(worked.root)
    worked.root = shutil.copytree(original, original.with_name(name))
    assert worked.changes() == []


@needs_creation_times
def test_an_original_that_turns_up_gets_its_history_back_from_a_copy(worked):
    original = filed_away(worked.root)
    copy = worked.root = shutil.copytree(original, worked.root.with_name("Copy"))
    assert len(worked.changes()) == 1  # Nothing tells this from a move to another drive.
    worked.root = original
    assert len(worked.changes()) == 1
    worked.root = copy
    assert worked.changes() == []


def test_another_folder_that_shares_one_file_with_a_vanished_one_has_no_history(worked):
    (other := worked.root.with_name("Other")).mkdir()
    shutil.copy2(worked.root / "report.txt", other)
    shutil.rmtree(worked.root)
    worked.root = other
    assert worked.changes() == []


def test_history_survives_restoring_both_the_workspace_and_the_data_folder(worked, tmp_path):
    worked.close()
    for folder in (worked.root, worked.home):
        shutil.copytree(folder, backup := tmp_path / f"backup of {folder.name}")
        shutil.rmtree(folder)
        shutil.copytree(backup, folder)
    assert (worked.undo(), worked.files()) == ([], FILES)


def test_a_damaged_note_of_where_the_folder_is_loses_no_history(worked):
    [note] = worked.home.glob("undo/*/workspace.json")
    note.write_text("{")
    assert (worked.undo(), worked.files()) == ([], FILES)


def test_an_early_journal_that_holds_only_a_deletion_follows_a_rename(desk):
    desk.write(FILES)
    desk.perform("delete_file", path="a.txt")
    [note] = desk.home.glob("undo/*/workspace.json")
    note.unlink()
    with closing(sqlite3.connect(note.with_name("journal.sqlite3"))) as journal, journal:
        journal.execute("UPDATE changes SET made = ?", [desk.root.stat().st_mtime + 0.01])  # However slow this PC is.
    desk.root = renamed(desk.root)
    assert (desk.undo(), desk.files()) == ([], FILES)


@needs_fork
@pytest.mark.parametrize("move", [renamed, to_another_drive])
def test_a_deletion_that_is_killed_midway_is_taken_back_after_a_move(desk, move):
    desk.write(files := {f"d/{number:03}.txt": str(number) for number in range(100)})

    def delete_until_most_are_gone():
        sys.setprofile(lambda *_: not os.path.lexists(desk.root / "d/020.txt") and os.kill(os.getpid(), 9))
        desk.tool("organize_files", approve="allow", steps=[{"action": "delete", "source": "d"}])

    assert is_killed(0, delete_until_most_are_gone)
    assert 0 < len(desk.files()) < 50
    desk.root = move(desk.root)
    assert (desk.changes(), desk.files()) == ([], files)


@needs_fork
def test_a_folder_that_is_renamed_while_a_command_runs_is_not_taken_for_emptied(desk):
    desk.write(FILES)
    path, moved = desk.root, []

    class Renamer(list):
        def append(self, event):
            if event.entry.view and not moved:
                moved.append(renamed(path))
                path.mkdir()
                (moved[0] / "go").touch()

    desk.events = Renamer()
    desk.perform("execute_command", command="rm a.txt; echo begun; until test -e go; do sleep 0.05; done; rm go")
    assert desk.changes() == []
    [desk.root] = moved
    assert (desk.undo(), desk.files()) == ([], FILES)
