"""On a real volume of 256 kB, mounted at `usb` where only one process can see it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command_line import DESKHAND

pytestmark = pytest.mark.costly

PRIVATELY = ["unshare", "--map-root-user", "--mount"]
WORKER = """
import json, subprocess, sys
from pathlib import Path
from tests.support.desk import Desk

desk = Desk(Path(sys.argv[1]), None)
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256k", "usb", sys.argv[2]], check=True)
desk.write({"usb/a.txt": "old"})
for tool, arguments in json.load(sys.stdin):
    if tool == "lock":
        subprocess.run(["mount", "--bind", "-o", "remount,ro", desk.root / "usb"], check=True)
        continue
    if tool == "fill":
        subprocess.run(["sh", "-c", 'head -c 300000 /dev/zero > "$0/filler"', sys.argv[2]], capture_output=True)
        continue
    if tool == "undo":
        result = {"error": {"message": desk.command("undo").stderr.splitlines()[-1]}}
    else:
        result = desk.tool(tool, approve="allow", **arguments)
    held = {path.name: path.is_file() and path.read_text() for path in (desk.root / "usb").rglob("*")}
    print(json.dumps([result, held]))
"""
TOO_MUCH = "x" * 300_000


@pytest.fixture
def on_usb(desk):
    """Run calls in order. Each gives its result, and what the volume then holds."""
    (desk.root / "usb").mkdir()
    probe = [*PRIVATELY, "mount", "-t", "tmpfs", "usb", desk.root / "usb"]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this system allows no private mount")

    def run(*calls, mounted_at=desk.root / "usb"):
        command, project = [*PRIVATELY, sys.executable, "-c", WORKER, desk.root, mounted_at], Path(__file__).parents[2]
        output = subprocess.check_output(command, cwd=project, input=json.dumps(calls), text=True)
        return [json.loads(line) for line in output.splitlines()]

    return run


def test_a_full_disk_is_named_and_leaves_no_half_written_file(desk, on_usb):
    desk.write({"large.txt": TOO_MUCH})
    outcomes = on_usb(
        ("write_file", {"path": "usb/new/b.txt", "content": TOO_MUCH}),
        ("write_file", {"path": "usb/a.txt", "content": TOO_MUCH}),
        ("edit_file", {"path": "usb/a.txt", "old": "old", "new": TOO_MUCH}),
        ("write_excel", {"path": "usb/b.csv", "data": [{"a": "x" * 1000}] * 300}),
        ("copy_file", {"source": "large.txt", "destination": "usb/a.txt"}),
        ("move_file", {"source": "large.txt", "destination": "usb/new/"}),
    )
    found = [(result["error"]["message"][:16], held) for result, held in outcomes]
    assert found == [("The disk is full", {"a.txt": "old"})] * 6
    assert desk.files() == {"large.txt": TOO_MUCH}


def test_a_folder_moves_to_another_volume_whole_or_not_at_all(desk, on_usb):
    # Each small file takes a whole block, so these run out of room part of the way through.
    desk.write((many := {f"many/{number}": "x" for number in range(100)}) | {"few/b.txt": "b"})
    [(failed, after_failure), (moved, after_move)] = on_usb(
        ("move_file", {"source": "many", "destination": "usb"}), ("move_file", {"source": "few", "destination": "usb"})
    )
    assert (failed["error"]["message"][:16], after_failure) == ("The disk is full", {"a.txt": "old"})
    assert (moved["path"], after_move) == ("usb/few", {"a.txt": "old", "few": False, "b.txt": "b"})
    assert desk.files() == many


def test_on_a_read_only_volume_the_message_names_the_file_that_was_asked_for(desk, on_usb):
    desk.write({"c.txt": "c"})
    outcomes = on_usb(
        ("lock", {}),
        ("write_file", {"path": "usb/b.txt", "content": "b"}),
        ("copy_file", {"source": "c.txt", "destination": "usb/b.txt"}),
    )
    assert [result["error"]["message"][:18] for result, _ in outcomes] == ["b.txt is read-only"] * 2


def test_a_full_data_folder_changes_nothing_and_says_so(desk, on_usb):
    desk.write({"large.txt": TOO_MUCH})
    (desk.home / "undo").mkdir()
    outcomes = on_usb(
        ("write_file", {"path": "large.txt", "content": "N"}),
        ("delete_file", {"path": "large.txt"}),
        ("fill", {}),
        ("move_file", {"source": "large.txt", "destination": "b.txt"}),
        ("execute_command", {"command": "rm large.txt"}),
        mounted_at=desk.home / "undo",
    )
    assert [result["error"]["message"][:16] for result, _ in outcomes] == ["The disk is full"] * 4
    assert desk.files() == {"large.txt": TOO_MUCH, "usb/a.txt": "old"}


def test_an_undo_that_does_not_fit_changes_nothing_and_stays_possible(desk, on_usb):
    *_, (result, held) = on_usb(
        ("write_file", {"path": "usb/b.txt", "content": "b" * 100_000}),
        ("delete_file", {"path": "usb/b.txt"}),
        ("fill", {}),
        ("undo", {}),
    )
    assert (result["error"]["message"][:16], sorted(held)) == ("The disk is full", ["a.txt", "filler"])
    assert desk.changes()[0].can_undo


def test_a_command_that_fills_the_disk_is_recorded_all_the_same(desk, tmp_path, on_usb):
    (volume := tmp_path / "volume").mkdir()
    script = """
        mount -t tmpfs -o size=8m volume "$0" && mkdir "$0/Office" && cd "$0/Office" && echo K > k || exit
        DESKHAND_HOME="$0/data" "$@" tool execute_command '{"command": "rm k; cat /dev/zero > fill"}' --approve all
        rm fill; echo mine > mine; DESKHAND_HOME="$0/data" "$@" undo >&2; ls
    """
    printed = subprocess.run([*PRIVATELY, "sh", "-c", script, volume, *DESKHAND], capture_output=True, text=True).stdout
    result, *names = printed.splitlines()
    assert (json.loads(result)["exit_code"], names) == (1, ["k", "mine"])
