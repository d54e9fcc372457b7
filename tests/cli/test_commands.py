import json
import sys

import psutil
import pytest
from click.testing import CliRunner

from bridge.cli import deskhand
from bridge.cli.doctor import bound_ports
from tests.support.model_server import ModelServer
from tests.support.systems import needs_port_owners

CONVERTED_WHISPER = ("config.json", "vocabulary.json", "model.bin")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems always have a display")


@pytest.mark.parametrize("arguments", [["nonsense"], ["ask"], ["ask", " "], ["ask", "x", "--approve", "maybe"]])
def test_wrong_usage_exits_with_2(desk, arguments):
    done = desk.command(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Usage: deskhand" in done.stderr


@pytest.mark.parametrize("group", [[], ["recipe"], ["assistant"], ["plugin"], ["model"]])
def test_help_cuts_no_summary_short(group):
    listed = CliRunner().invoke(deskhand, [*group, "--help"], terminal_width=78).output.partition("Commands:")[2]
    assert listed
    assert "..." not in listed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["changes"], "changed nothing"), (["recipe", "list"], "no recipe yet"), (["sent"], "no chat yet")],
)
def test_an_empty_list_says_so_on_standard_error(desk, arguments, words):
    done = desk.command(*arguments)
    assert (done.stdout, words in done.stderr) == ("", True)


def test_tool_alone_lists_the_tools(desk):
    assert "copy_file(source, destination)" in desk.command("tool").stdout


def test_tool_reads_its_arguments_from_standard_input_and_works_in_the_given_workspace(desk):
    desk.write({"inner/keep.txt": ""})
    done = desk.process("tool", "write_file", "--workspace", "inner", stdin='{"path": "便条.txt", "content": "好"}')
    assert (done.returncode, json.loads(done.stdout)) == (0, {"ok": True, "path": "便条.txt"})
    assert desk.files()["inner/便条.txt"] == "好"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["delete_file", '{"path": "a.txt"}'], "denied"),
        (["read_file", '{"path": "../a.txt"}', "--approve", "all"], "refused"),
        (["execute_command", '{"command": "echo hello"}', "--approve", "all"], "disabled"),
        (["read_file", '{"path": "b.txt"}'], "not_found"),
        (["no_such_tool", "{}"], "not_found"),
        (["read_file", "{path"], "invalid"),
        (["read_file", "[]"], "invalid"),
    ],
)
def test_a_failed_tool_prints_its_code_and_exits_with_1(desk, arguments, code):
    desk.write({"a.txt": "text"})
    done = desk.command("tool", *arguments, STRICT_MODE="1")
    assert (done.returncode, json.loads(done.stdout)["error"]["code"]) == (1, code)
    assert desk.files() == {"a.txt": "text"}


def test_model_list_shows_the_catalogue_and_a_file_put_in_by_hand(desk):
    (desk.home / "models").mkdir()
    (desk.home / "models/mine.gguf").write_bytes(b"GGUF")
    desk.write({desk.home / "models/speech/whisper-base" / name: "" for name in CONVERTED_WHISPER})
    lines = [line.split()[:2] for line in desk.command("model", "list").stdout.splitlines()]
    assert lines[:4] == [["Qwen3-4B", "2.5"], ["Qwen3-0.6B", "639"], ["SmolLM2-1.7B", "3.4"], ["mine", "installed"]]
    assert lines[4:] == [["whisper-small", "969"], ["whisper-base", "installed"], ["whisper-tiny", "154"]]


@on_linux
@pytest.mark.parametrize("display", ["", "unix:no-such-screen"])
def test_with_no_display_the_window_says_so(desk, display):
    done = desk.process(DISPLAY=display, WAYLAND_DISPLAY="", QT_QPA_PLATFORM="xcb" if display else "")
    assert done.returncode == 1
    assert "There is no display" in done.stderr
    assert "Traceback" not in done.stderr


def test_doctor_opens_the_window_and_reports(desk, screen):
    done = desk.process("doctor", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["listening_ports"]) == (0, True, [])
    assert report["engine"] == "qtwebengine"
    assert report["first_paint_ms"] > 0
    names = ["window", "ports", "program", "data folder", "keys", "confinement", "policy", "model"]
    assert [check["name"] for check in report["checks"]] == names


@on_linux
def test_doctor_does_not_vouch_for_the_ports_of_a_window_that_never_opened(desk, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert "FAILED ports        Not checked" in desk.process("doctor").stdout


@needs_port_owners
def test_doctor_sees_a_port_that_is_open():
    with ModelServer() as server:
        assert int(server.root.rpartition(":")[2]) in bound_ports(psutil.Process())
