"""The undo store: its quota, damage to it, and sharing it."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bridge.job import Job
from bridge.workspace.journal import errors, snapshot
from tests.support.command_line import DESKHAND
from tests.support.waiting import eventually

BASH = pytest.mark.skipif(sys.platform == "win32", reason="the commands are bash")
MEGABYTE = 10**6


def saved_copy(desk, content):
    [path] = [path for path in desk.home.glob("undo/*/saved-*/*") if path.read_bytes() == content]
    return path


def sql(desk, statement):
    with closing(sqlite3.connect(next(desk.home.glob("undo/*/journal.sqlite3")), isolation_level=None)) as connection:
        connection.execute(statement)


def warnings_on(card):
    return " ".join(warning.en for warning in card.warnings)


@pytest.fixture
def small_quota(monkeypatch):
    monkeypatch.setenv("UNDO_MEGABYTES", "3")


def test_a_file_that_does_not_fit_is_replaced_only_after_a_warning(desk, small_quota):
    desk.write({"large.txt": "x" * 4 * MEGABYTE})
    assert desk.tool("write_file", path="large.txt", content="N")["error"]["code"] == "denied"
    assert "can't be undone for large.txt" in warnings_on(desk.asked[0])
    assert desk.tool("write_file", approve="allow", path="large.txt", content="N")["ok"]
    [change] = desk.changes()
    assert (change.can_undo, "large.txt" in change.problem.en) == (False, True)


def unless_beyond_undo(request):
    return "deny" if "can't be undone" in request.warnings[-1].en else "allow"


@pytest.mark.parametrize(
    ("age_in_days", "tool", "arguments", "gives_way"),
    [
        (40, "write_file", {"content": ""}, True),
        (20, "write_file", {"content": ""}, False),
        (400, "delete_file", {}, False),
    ],
)
def test_only_an_old_change_that_deleted_nothing_gives_way(desk, small_quota, age_in_days, tool, arguments, gives_way):
    desk.write({"a": "a" * 2 * MEGABYTE, "b": "b" * 2 * MEGABYTE})
    desk.tool(tool, approve="allow", path="a", **arguments)
    sql(desk, f"UPDATE changes SET made = made - {age_in_days} * 86400")
    assert desk.tool("write_file", approve=unless_beyond_undo, path="b", content="")["ok"] == gives_way
    assert [change.files[0].path for change in desk.changes()] == ["b" if gives_way else "a"]
    assert desk.changes()[0].can_undo


def test_forgetting_a_change_frees_its_space_but_not_what_another_needs(desk):
    desk.write({"a": "only", "b": "shared", "c": "shared"})
    for desk.turn_id, path in ["1a", "1b", "2c"]:
        desk.tool("delete_file", approve="allow", path=path)
    with desk.history() as history:
        history.forget(1, Job())
        assert history.page(9, 0).used_bytes == len("shared")
    desk.undo()
    assert desk.files() == {"c": "shared"}


@BASH
def test_a_commands_card_lists_what_could_not_be_saved_and_the_rest_comes_back(desk, small_quota):
    desk.write({"film": "x" * 4 * MEGABYTE, "video": "y" * 4 * MEGABYTE, "a.txt": "A"})
    desk.tool("execute_command", approve="allow", command="rm film a.txt; mv video moved")
    assert (desk.asked[0].detail.text, "no room" in warnings_on(desk.asked[0])) == ("film\nvideo", True)
    desk.undo()
    assert sorted(desk.files()) == ["a.txt", "video"]
    assert "film" in desk.changes()[0].problem.en


@BASH
def test_a_command_does_not_run_if_a_file_that_the_card_did_not_name_can_not_be_saved(desk, small_quota):
    result = desk.tool(
        "execute_command", approve=lambda _: desk.write({"film": "x" * 4 * MEGABYTE}) or "allow", command="rm film"
    )
    assert "film could not be saved" in result["error"]["message"]
    assert list(desk.files()) == ["film"]


@BASH
def test_a_cloud_placeholder_is_not_downloaded_for_a_snapshot(desk, monkeypatch):
    desk.write({"cloud.txt": "far away"})
    monkeypatch.setattr(snapshot, "is_in_the_cloud", lambda _: True)
    desk.tool("execute_command", approve="allow", command="true")
    assert "only in the cloud" in warnings_on(desk.asked[0])
    assert list(desk.home.glob("undo/*/saved-*/*")) == []


@BASH
def test_unchanged_files_are_saved_once_and_outdated_copies_go(desk, monkeypatch):
    monkeypatch.setattr(snapshot, "_SETTLING_NS", 0)
    desk.write({"a": "A" * 100, "b": "B" * 10})
    totals = []
    for edit in ({}, {}, {"b": "C" * 11}):
        desk.write(edit)
        reports = []
        job = Job(lambda label, done, total, reports=reports: reports.append(total))
        desk.tool("execute_command", approve="allow", job=job, command="true")
        totals.append(max(reports, default=0))
    assert totals == [110, 0, 11]
    assert sorted(path.stat().st_size for path in desk.home.glob("undo/*/saved-*/*")) == [11, 100]


@BASH
def test_the_snapshot_is_built_while_the_user_decides(desk):
    desk.write({"a": "A"})
    seen = []

    def decide(_):
        seen.append(eventually(lambda: [path for path in desk.home.glob("undo/*/saved-*/*") if not path.suffix]))
        return "deny"

    desk.tool("execute_command", approve=decide, command="true")
    assert seen == [[saved_copy(desk, b"A")]]


@BASH
def test_a_copy_that_has_vanished_is_saved_again_before_the_next_command(desk, monkeypatch):
    monkeypatch.setattr(snapshot, "_SETTLING_NS", 0)
    desk.write({"a": "precious"})
    desk.tool("execute_command", approve="allow", command="true")
    saved_copy(desk, b"precious").unlink()
    desk.tool("execute_command", approve="allow", command="rm a")
    desk.undo()
    assert desk.files() == {"a": "precious"}


def test_an_empty_stored_copy_is_named_and_spoils_nothing_else(desk):
    desk.write({"a.txt": "A", "b.txt": "B"})
    desk.turn_id = "turn"
    for name in ("a.txt", "b.txt"):
        desk.tool("write_file", approve="allow", path=name, content="N")
    saved_copy(desk, b"A").write_bytes(b"")
    assert "a.txt can't be brought back" in desk.command("changes").stdout
    assert desk.command("undo").returncode == 1
    assert desk.files() == {"a.txt": "N", "b.txt": "B"}


def test_a_stored_copy_with_other_bytes_is_never_put_back(desk):
    desk.write({"a.txt": "A"})
    desk.tool("write_file", approve="allow", path="a.txt", content="N")
    saved_copy(desk, b"A").write_bytes(b"?")
    with pytest.raises(errors.SavedCopyDamaged, match=r"a\.txt"):
        desk.undo()
    assert (desk.files(), desk.changes()[0].can_undo) == ({"a.txt": "N"}, False)


@pytest.mark.parametrize("fate", ["damaged", "newer"])
def test_a_journal_that_can_not_be_used_is_reported_and_its_saved_files_are_kept(desk, fate):
    desk.write({"a": "only copy", "b": "B"})
    desk.tool("delete_file", approve="allow", path="a")
    if fate == "newer":
        sql(desk, "PRAGMA user_version = 99")
    else:
        next(desk.home.glob("undo/*/journal.sqlite3")).write_bytes(b"")
    assert fate in desk.command("tool", "delete_file", '{"path": "b"}', "--approve", "all").stderr
    desk.command("changes", "1", "--forget")
    assert saved_copy(desk, b"only copy")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_the_store_is_for_the_user_alone(desk):
    desk.write({"a": "A"})
    desk.tool("write_file", approve="allow", path="a", content="N")
    assert [path.stat().st_mode & 0o077 for path in (desk.home / "undo", saved_copy(desk, b"A"))] == [0, 0]


@BASH
@pytest.mark.costly
def test_several_deskhands_on_one_workspace_leave_a_history_that_undoes_exactly(desk):
    desk.write({"log": "start\n"})
    before = desk.tree()
    calls = [("execute_command", {"command": f"echo {n} >> log; sleep 0.1; touch c{n}"}) for n in range(4)]
    calls += [("write_file", {"path": f"new/{n}", "content": "N"}) for n in range(4)]
    lines = [[*DESKHAND, "tool", name, json.dumps(arguments), "--approve", "all"] for name, arguments in calls]
    processes = [subprocess.Popen(line, cwd=desk.root, stdout=subprocess.DEVNULL) for line in lines]
    assert [process.wait() for process in processes] == [0] * 8
    assert sorted(change.total_files for change in desk.changes()) == [1] * 4 + [2] * 4
    assert [desk.undo() for _ in calls] == [[]] * 8
    assert desk.tree() == before


@BASH
@pytest.mark.parametrize(("command", "left"), [("gzip large", {"large.gz"}), ("mv large small", {"small (restored)"})])
def test_undo_keeps_what_may_be_all_that_is_left_of_an_unsaved_file(desk, small_quota, command, left):
    desk.write({"large": "x" * 4 * MEGABYTE, "small": "S"})
    desk.tool("execute_command", approve="allow", command=command)
    after = desk.files()
    assert "all that is left" in desk.undo()[0]
    assert (after.items() <= desk.files().items(), desk.files().keys()) == (True, {"small", *left})


@BASH
def test_an_unsaved_version_in_between_does_not_cost_the_original(desk, small_quota):
    desk.write({"a": "original"})
    before, desk.turn_id = desk.tree(), "turn"
    for command in ("seq 1000000 > a", "mv a b", "echo more >> b"):
        desk.tool("execute_command", approve="allow", command=command)
    assert (desk.undo(), desk.tree()) == ([], before)


@BASH
@pytest.mark.parametrize("since", [{}, {"a": "y" * (2 * MEGABYTE + 1)}], ids=["unchanged", "rewritten"])
def test_a_files_own_earlier_copy_does_not_crowd_it_out(desk, small_quota, since):
    desk.write({"a": "x" * 2 * MEGABYTE})
    desk.tool("execute_command", approve="allow", command="true")
    desk.write(since)
    before = desk.tree()
    name, arguments = ("execute_command", {"command": "rm a"}) if since else ("delete_file", {"path": "a"})
    desk.tool(name, approve="allow", **arguments)
    assert "no room" not in warnings_on(desk.asked[-1])
    assert (desk.undo(), desk.tree()) == ([], before)
