"""What happens while a copy is under way."""

import os
from pathlib import Path

import pytest

from bridge.errors import Refused
from bridge.job import Job, Stopped
from bridge.workspace import transfers
from bridge.workspace.journal.edit import Edit

LARGE = bytes(20 * 2**20)


def midway(act):
    """A job that does `act` once, when some but not all has been copied."""
    acts = iter([act])
    return Job(lambda _, done, total: 0 < done < total and next(acts, lambda: None)())


@pytest.fixture
def two_volumes(monkeypatch):
    monkeypatch.setattr(Edit, "_volume_of", lambda _, name: name.startswith("usb/"))


@pytest.fixture
def placeholder(desk, monkeypatch):
    """cloud.txt reports 1 MB and reads as empty."""
    desk.write({"cloud.txt": ""})
    true_stat = Path.stat

    def stat(path, **options):
        status = true_stat(path, **options)
        rest = {name: getattr(status, name) for name in dir(status) if name.endswith(("time", "time_ns", "attributes"))}
        return os.stat_result((*status[:6], 10**6, *status[7:]), rest) if path == desk.root / "cloud.txt" else status

    monkeypatch.setattr(Path, "stat", stat)


def test_progress_rises_to_the_size_of_all_the_files(desk):
    desk.write({"may/a": LARGE, "may/b": "12345"})
    reports = []
    desk.tool("copy_file", job=Job(lambda *report: reports.append(report)), source="may", destination="june")
    labels, done, totals = zip(*reports, strict=True)
    assert ({label.en for label in labels}, set(totals)) == ({"Copying may"}, {len(LARGE) + 5})
    assert (done[0], done[-1], list(done)) == (0, len(LARGE) + 5, sorted(done))
    assert any(0 < count < len(LARGE) for count in done)


@pytest.mark.parametrize(("source", "destination"), [("may/a", "x/y/a"), ("may", "x/"), ("may/a", "b"), ("may", "all")])
def test_a_stopped_copy_leaves_nothing_behind(desk, source, destination):
    desk.write({"may/a": LARGE, "b": "old", "all/may/a": "old"})
    before = {path: path.is_file() and path.stat().st_size for path in desk.root.rglob("*")}
    job = midway(lambda: job.stop.set())
    with pytest.raises(Stopped):
        desk.tool("copy_file", approve="allow", job=job, source=source, destination=destination)
    assert {path: path.is_file() and path.stat().st_size for path in desk.root.rglob("*")} == before


@pytest.mark.parametrize("before", [{}, {"b": "old"}], ids=["new", "to be overwritten"])
def test_a_destination_saved_during_the_copy_is_left_alone(desk, before):
    desk.write({"a": LARGE} | before)
    job = midway(lambda: desk.write({"b": "mine"}))
    result = desk.tool("copy_file", approve="allow", job=job, source="a", destination="b")
    assert "in the meantime" in result["error"]["message"]
    assert ((desk.root / "b").read_text(), len(list(desk.root.iterdir()))) == ("mine", 2)


@pytest.mark.parametrize("name", ["may/a", "may/new"])
def test_a_file_saved_during_a_move_to_another_volume_is_not_lost(desk, two_volumes, name):
    desk.write({"may/a": "old", "may/b": LARGE})
    job = midway(lambda: desk.write({name: "mine"}))
    assert not desk.tool("move_file", job=job, source="may", destination="usb/")["ok"]
    assert (desk.root / name).read_text() == "mine"
    assert not (desk.root / "usb").exists()


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("read_file", {"path": "cloud.txt"}),
        ("read_excel", {"path": "cloud.txt"}),
        ("write_file", {"path": "cloud.txt", "content": "x"}),
        ("copy_file", {"source": "cloud.txt", "destination": "b.txt"}),
        ("move_file", {"source": "cloud.txt", "destination": "usb/"}),
    ],
)
def test_a_cloud_placeholder_is_never_taken_for_an_empty_file(desk, placeholder, two_volumes, tool, arguments):
    assert "available offline" in desk.tool(tool, approve="allow", **arguments)["error"]["message"]
    assert desk.files() == {"cloud.txt": ""}


def test_an_attachment_is_copied_in_under_a_free_name(desk):
    desk.write({"a.txt": "mine", "../a.txt": "theirs"})
    with desk.history() as history:
        assert str(transfers.copy_in(desk.root.parent / "a.txt", history.begin("turn", ""), Job())) == "a (2).txt"
    assert desk.files() == {"a.txt": "mine", "a (2).txt": "theirs"}


def test_a_folder_that_holds_the_workspace_is_not_copied_in(desk):
    with pytest.raises(Refused), desk.history() as history:
        transfers.copy_in(desk.root.parent, history.begin("turn", ""), Job())
