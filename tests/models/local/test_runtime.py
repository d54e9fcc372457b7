"""The real llama.cpp worker. The 135M model tests the plumbing; the 1.7B makes real tool calls."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from bridge.protocol.entries import ToolRun
from bridge.protocol.events import Done, Failed, Token
from bridge.protocol.page import Draft
from tests.support.command_line import DESKHAND
from tests.support.commands import needs_linux
from tests.support.real_models import real_model
from tests.support.tracing import Trace
from tests.support.waiting import eventually

pytestmark = pytest.mark.timeout(1200)
ENDLESS = Draft(text="Write a very long story about a lighthouse.")
AS_IF_PORTABLE = """
from bridge.cli import main
from bridge.portable.environment import redirect_temporary_files
from bridge.settings.folders import data_folder
redirect_temporary_files(data_folder())
main()
"""


@pytest.fixture
def tiny_model(monkeypatch):
    monkeypatch.setenv("MODEL", str(real_model("SmolLM2-135M")))


@pytest.fixture
def damaged_model(desk, monkeypatch):
    (desk.home / "broken.gguf").write_bytes(b"GGUF" + bytes(100))
    monkeypatch.setenv("MODEL", str(desk.home / "broken.gguf"))


def workers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [
        child for child in children if is_alive(child) and "bridge.models.local.worker" in " ".join(child.cmdline())
    ]


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_a_damaged_model_is_named_and_spares_the_app(desk, damaged_model):
    assert "broken.gguf could not be loaded" in desk.turn("Hello").message


def test_a_portable_folder_makes_the_socket_file_in_the_users_own_temporary_folder(desk, damaged_model, tmp_path):
    (users_own := tmp_path / "Temp").mkdir()
    trace = Trace(tmp_path / "trace", "chdir")
    line = [*trace.prefix, sys.executable, "-c", AS_IF_PORTABLE, "ask", "Hello"]
    subprocess.run(line, cwd=desk.root, env=os.environ | {"TMPDIR": str(users_own)}, capture_output=True)
    assert (bool(trace.lines(f'chdir("{users_own}/deskhand-')), bool(trace.lines("s.sock"))) == (True, True)
    assert list(users_own.iterdir()) == []


@needs_linux
def test_a_temporary_folder_that_cannot_be_written_to_is_explained(desk, damaged_model, monkeypatch):
    monkeypatch.setenv("TMPDIR", "/proc")
    assert "its private socket file" in desk.turn("Hello").message


@pytest.mark.slow
def test_ask_answers_with_no_key_and_no_port(desk, tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_ARG_HOST", "127.0.0.1")
    trace = Trace(tmp_path / "trace")
    printed = subprocess.check_output([*trace.prefix, *DESKHAND, "ask", "Hello", "--json"], cwd=desk.root)
    last = json.loads(printed.splitlines()[-1])
    assert (last["type"], bool(last["message"].strip())) == ("done", True)
    assert trace.lines("s.sock")
    assert trace.ports() == []


@pytest.mark.slow
def test_stop_keeps_the_worker_and_a_crash_replaces_it(desk, tiny_model):
    chats = desk.app.chats
    chats.send(desk.chat_id, ENDLESS)
    desk.until(Token)
    chats.stop(desk.chat_id)
    assert desk.until(Done).stopped
    [worker] = workers()

    chats.send(desk.chat_id, ENDLESS)
    desk.until(Token)
    assert workers() == [worker]
    worker.kill()
    assert "stopped unexpectedly" in desk.until(Done | Failed).message

    chats.retry(desk.chat_id)
    desk.until(Token)
    [replacement] = workers()
    desk.close()
    assert not is_alive(replacement)


@pytest.mark.slow
def test_the_worker_dies_with_its_parent(desk, tiny_model):
    with subprocess.Popen([*DESKHAND, "ask", ENDLESS.text], cwd=desk.root, stdout=subprocess.PIPE) as parent:
        parent.stdout.read(1)
        [worker] = workers(parent.pid)
        parent.kill()
    assert eventually(lambda: not is_alive(worker))


@pytest.mark.slow
def test_the_real_model_reads_a_file_and_asks_before_it_copies_one(desk, monkeypatch):
    monkeypatch.setenv("MODEL", str(real_model("SmolLM2-1.7B")))
    monkeypatch.setenv("TEMPERATURE", "0")
    desk.patience = 600  # It is silent while it reads the prompt: about a minute on two cores.
    desk.write({"notes.txt": "The meeting is in room 4B."})
    assert "4B" in desk.turn("Read notes.txt and tell me which room the meeting is in.").message
    assert desk.entries(ToolRun)[0].name == "read_file"
    desk.turn("Copy notes.txt to backup.txt", approve="allow")
    assert [request.command for request in desk.asked] == ["copy notes.txt → backup.txt"]
    assert desk.files()["backup.txt"] == "The meeting is in room 4B."
