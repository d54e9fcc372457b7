"""Taking changes back, and going round what the user has done since."""

import os
import shutil
import sys

import pytest

from bridge.job import Job, Stopped
from bridge.workspace.journal import errors
from tests.support.model_server import calls, says
from tests.support.sheets import Cell, sheet_of

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs bash, links or permissions")


@pytest.fixture(autouse=True)
def office(desk):
    desk.write({"a.txt": "A", "b.txt": "B", "may/c.txt": "C", "may/deep/d.txt": "D"})
    (desk.root / "empty").mkdir()
    desk.turn_id = "one turn"


def shell(desk, command):
    desk.perform("execute_command", command=command)


def listed(desk):
    return [(file.action, file.moved_from, file.path) for file in desk.changes()[0].files]


CALLS = {
    "create": ("write_file", {"path": "x/y/new.txt", "content": "N"}),
    "overwrite": ("write_file", {"path": "a.txt", "content": "N"}),
    "edit": ("edit_file", {"path": "a.txt", "old": "A", "new": "N"}),
    "workbook": ("write_excel", {"path": "n.xlsx", "data": [{"n": 1}]}),
    "copy over": ("copy_file", {"source": "a.txt", "destination": "b.txt"}),
    "copy a folder": ("copy_file", {"source": "may", "destination": "x/june"}),
    "move over": ("move_file", {"source": "a.txt", "destination": "b.txt"}),
    "move a folder": ("move_file", {"source": "may", "destination": "empty"}),
    "respell": ("move_file", {"source": "may", "destination": "May"}),
    "delete": ("delete_file", {"path": "may/deep/d.txt"}),
    "delete a folder": ("delete_file", {"path": "empty"}),
}


@pytest.mark.parametrize(("name", "arguments"), CALLS.values(), ids=CALLS)
def test_every_tool_is_undone_and_redone_exactly_across_restarts(desk, name, arguments):
    before = desk.tree()
    desk.perform(name, **arguments)
    after = desk.tree()
    assert after != before
    for _ in range(2):
        desk.close()
        assert (desk.undo(), desk.tree()) == ([], before)
        assert (desk.redo(), desk.tree()) == ([], after)


@POSIX
@pytest.mark.parametrize(
    "command",
    [
        "rm -r *",
        "mv may june; mv a.txt june/deep",
        "mv a.txt t; mv b.txt a.txt; mv t b.txt",
        "rm -r may; echo file > may",
        "mv a.txt t; mkdir a.txt; mv t a.txt/inner",
        "rm -r may; ln -s empty may",
        "chmod 600 a.txt; chmod 700 may; touch -d 2020-01-01 b.txt",
        "cp -p a.txt was; printf Z > a.txt; touch -r was a.txt; rm was",
        "echo half > a.txt; exit 1",
        "git init -q . && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a",
    ],
)
def test_a_command_is_undone_and_redone_exactly(desk, command):
    before = desk.tree()
    shell(desk, command)
    after = desk.tree()
    assert after != before
    assert (desk.undo(), desk.tree()) == ([], before)
    assert (desk.redo(), desk.tree()) == ([], after)


@POSIX
def test_a_command_that_is_stopped_can_be_undone_as_far_as_it_got(desk):
    before, job = desk.tree(), Job(lambda *_: None)
    desk.events = type("Stopper", (list,), {"append": lambda _, event: event.entry.view and job.stop.set()})()
    with pytest.raises(Stopped):
        desk.tool("execute_command", approve="allow", job=job, command="rm a.txt; echo begun; sleep 60")
    desk.undo()
    assert desk.tree() == before


@POSIX
def test_a_command_that_only_looks_is_no_change(desk):
    shell(desk, "cat a.txt; touch t; rm t")
    assert desk.changes() == []


@POSIX
def test_what_the_user_saved_while_deciding_is_what_undo_brings_back(desk):
    shell(desk, "true")
    desk.tool("execute_command", approve=lambda _: desk.write({"a.txt": "M"}) or "allow", command="rm a.txt")
    desk.undo()
    assert desk.files()["a.txt"] == "M"


def test_a_turn_is_listed_by_what_it_came_to(desk):
    desk.perform("write_file", path="a.txt", content="N")
    desk.perform("move_file", source="a.txt", destination="x/z.txt")
    desk.perform("write_file", path="passing.txt", content="")
    desk.perform("delete_file", path="passing.txt")
    desk.perform("delete_file", path="empty")
    desk.perform("edit_file", path="b.txt", old="B", new="N")
    assert listed(desk) == [("changed", None, "b.txt"), ("deleted", None, "empty/"), ("moved", "a.txt", "x/z.txt")]


def test_one_file_of_a_turn_can_be_undone_and_then_the_rest(desk):
    before = desk.tree()
    desk.perform("move_file", source="may", destination="june")
    desk.perform("write_file", path="june/c.txt", content="N")
    desk.undo(path="june/c.txt")
    assert desk.files() == {"a.txt": "A", "b.txt": "B", "may/c.txt": "C", "june/deep/d.txt": "D"}
    assert desk.changes()[0].state == "partly_undone"
    desk.undo()
    assert desk.tree() == before


def test_turns_are_undone_newest_first_and_redone_oldest_first(desk):
    for desk.turn_id in "123":
        desk.perform("write_file", path="a.txt", content=desk.turn_id)
    seen = [(step(), desk.files()["a.txt"])[1] for step in [desk.undo] * 3 + [desk.redo] * 3]
    assert seen == list("21A123")
    with pytest.raises(errors.NothingToRedo):
        desk.redo()


@pytest.mark.parametrize("name", ["copy_file", "move_file"])
def test_a_file_that_the_user_added_stays_where_it_is(desk, name):
    before = desk.files()
    desk.perform(name, source="may", destination="june")
    desk.write(mine := {"mine.txt": "M", "june/deep/mine.txt": "M"})
    desk.undo()
    assert desk.files() == before | mine


def test_both_versions_are_kept_of_a_file_that_the_user_edited_since(desk):
    desk.perform("write_file", path="a.txt", content="1")
    desk.perform("write_file", path="a.txt", content="2")
    written = (desk.root / "a.txt").stat()
    desk.write({"a.txt": "M"})
    os.utime(desk.root / "a.txt", ns=(written.st_atime_ns, written.st_mtime_ns))
    edited = desk.files()
    [note] = desk.undo()
    assert "a (restored).txt" in note
    assert desk.files() == edited | {"a (restored).txt": "A"}
    desk.redo()
    assert desk.files()["a.txt"] == "M"


def test_a_new_file_that_the_user_edited_since_stays(desk):
    desk.perform("write_file", path="x/new.txt", content="N")
    desk.write({"x/new.txt": "M"})
    assert desk.undo() == ["x/new.txt was changed since, so it stays."]
    assert desk.files()["x/new.txt"] == "M"


def test_a_file_comes_back_beside_one_that_has_taken_its_name(desk):
    desk.perform("delete_file", path="a.txt")
    desk.perform("move_file", source="b.txt", destination="z.txt")
    desk.write({"a.txt": "MA", "b.txt/inner": "MB"})
    assert len(desk.undo()) == 2
    assert {"a.txt": "MA", "a (restored).txt": "A", "b (restored).txt": "B"}.items() <= desk.files().items()


def test_a_moved_file_goes_back_with_the_users_edits_and_a_missing_one_is_named(desk):
    desk.perform("move_file", source="may", destination="june")
    desk.write({"june/c.txt": "M"})
    (desk.root / "june/deep/d.txt").unlink()
    os.utime(desk.root / "june/c.txt", (0, 0))
    assert sorted(desk.undo()) == [
        "june/c.txt was changed since, and went back to may/c.txt as it is.",
        "june/deep/d.txt is no longer there, so it was not moved back.",
    ]
    assert desk.files() == {"a.txt": "A", "b.txt": "B", "may/c.txt": "M"}


@POSIX
def test_undo_never_writes_through_a_link_that_has_replaced_a_folder(desk, tmp_path):
    desk.perform("delete_file", path="may/deep/d.txt")
    desk.perform("write_file", path="may/c.txt", content="N")
    shutil.move(desk.root / "may", outside := tmp_path / "outside")
    (desk.root / "may").symlink_to(outside)
    desk.undo()
    assert [path.read_text() for path in outside.rglob("*.txt")] == ["N"]
    assert [(desk.root / "may (restored)" / name).read_text() for name in ("c.txt", "deep/d.txt")] == ["C", "D"]


def test_a_stopped_undo_changes_nothing(desk):
    desk.perform("move_file", source="may", destination="june")
    after, job = desk.tree(), Job(lambda *_: (desk.root / "may/deep/d.txt").exists() and job.stop.set())
    with pytest.raises(Stopped):
        desk.undo(job=job)
    assert (desk.tree(), [change.state for change in desk.changes()]) == (after, ["done"])


def test_a_file_that_changed_since_the_model_read_it_is_not_written_over(desk, model):
    write = {"path": "a.txt", "content": "N"}
    model.will(calls("read_file", path="a.txt"), calls("delete_file", path="b.txt"), calls("write_file", **write))
    model.will(calls("read_file", path="a.txt"), calls("write_file", **write), calls("write_file", **write), says("OK"))

    def approve(request):
        return "allow" if request.command == "write a.txt" else desk.write({"a.txt": "mine"}) or "deny"

    desk.turn("Go", approve=approve)
    states = [entry.state for entry in desk.entries() if entry.kind == "tool"]
    assert states == ["done", "denied", "failed", "done", "done", "done"]


def test_what_the_user_wrote_in_the_middle_of_a_turn_comes_back(desk):
    desk.perform("write_file", path="draft.txt", content="N")
    desk.write({"draft.txt": "mine"})
    desk.perform("delete_file", path="draft.txt")
    desk.undo()
    assert desk.files()["draft.txt"] == "mine"


def test_a_formula_that_was_typed_over_with_its_own_result_shows_on_the_card(desk):
    desk.write({"a.xlsx": sheet_of([100], [200], [Cell(300, "=SUM(A1:A2)")])})
    desk.tool("edit_excel", path="a.xlsx", cells={"A3": 300})
    [change] = desk.changes()
    with desk.history() as history:
        [shown] = history.differences(change.id, [change.files[0].id]).values()
    assert (shown.lines.splitlines()[-2:], shown.note) == (["-Data: 300 (=SUM(A1:A2))", "+Data: 300"], None)
