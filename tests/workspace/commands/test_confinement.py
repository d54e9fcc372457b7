"""Real sandboxes, and only harmless commands, on files and servers that each test makes for itself."""

import os
import shlex
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from bridge.workspace import errors, folder
from bridge.workspace.commands import confinement, seatbelt
from bridge.workspace.commands.runner import Finished
from bridge.workspace.commands.sandbox_paths import SandboxPaths
from bridge.workspace.folder import Workspace
from tests.support.commands import (
    needs_linux,
    needs_sandbox,
    python,
    run,
)


@needs_sandbox
def test_a_command_works_in_the_workspace_under_its_real_path(workspace):
    finished = run(workspace, "pwd; echo new > a.txt; echo err >&2; cat <(echo in) > /dev/stdout; exit 3")
    assert finished == Finished(3, f"{workspace.root}\nerr\nin\n")
    assert (workspace.root / "a.txt").read_text() == "new\n"


@needs_sandbox
def test_any_name_can_be_the_workspace(home):
    root = home / '--bind 报表 "a") $b\n'
    root.mkdir()
    assert run(Workspace(root, home / "data"), "touch made") == Finished(0, "")
    assert (root / "made").exists()


@needs_sandbox
@pytest.mark.parametrize(
    "command",
    [
        "echo 1 2 | awk '{print $2}'",
        python("import sqlite3, multiprocessing; multiprocessing.Lock(); print(2)"),
        "git init -q . 2> /dev/null && git add . && git ls-files | grep -c .",
        "zip -q $TMPDIR/all.zip a b && unzip -Z1 $TMPDIR/all.zip | grep -c .",
        "whoami > /dev/null && sleep 0 & wait; echo 2",
    ],
    ids=["awk", "python3", "git", "zip", "wait"],
)
def test_ordinary_tools_work(workspace, command):
    for name in "ab":
        (workspace.root / name).touch()
    finished = run(workspace, command)
    if "command not found" in finished.output and not Path("/usr/bin", command.split()[0]).exists():
        pytest.skip("NOT TESTED: the tool is not installed")
    assert finished == Finished(0, "2\n")


@needs_sandbox
@pytest.mark.parametrize("command", ["date +%Z%z", "TZ=Asia/Shanghai date +%z", "printf 报表 | wc -m", "id -un"])
def test_the_time_zone_the_locale_and_the_user_are_as_outside(workspace, monkeypatch, command):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert run(workspace, command) == run(workspace, command, confined=False)


@needs_sandbox
@pytest.mark.parametrize("path", ["../diary.txt", "{home}/diary.txt", "link"])
def test_a_file_outside_is_neither_read_nor_changed(workspace, home, path):
    (workspace.root / "link").symlink_to(home / "diary.txt")
    path = shlex.quote(path.format(home=home))
    assert "private" not in run(workspace, f"cat {path}; echo changed > {path}; touch ../new").output
    assert (home / "diary.txt").read_text() == "private"
    assert sorted(os.listdir(home)) == ["Office", "diary.txt"]  # noqa: PTH208


@needs_sandbox
def test_home_is_an_empty_temporary_folder_that_is_thrown_away(workspace):
    for _ in range(2):
        assert run(workspace, 'ls -A ~; [ ~ = "$TMPDIR" ] && touch ~/note') == Finished(0, "")
    assert not any(workspace.root.iterdir())


@needs_sandbox
@needs_linux
def test_even_root_has_no_capabilities_no_secrets_and_no_system_folder_to_write_in(workspace):
    command = """
        for path in /etc/shadow /etc/ssh /etc/ssl/private /etc/sudoers /run /sys /var/lib; do
            [ -e $path ] && echo sees $path
        done
        for path in / /usr /usr/bin /etc /etc/passwd /proc/sys/kernel/core_pattern; do
            [ -w $path ] && echo could write $path
        done
        awk '/^Cap/ {print $2}' /proc/self/status | sort -u
    """
    assert run(workspace, command).output == "0000000000000000\n"


@needs_sandbox
@pytest.mark.parametrize("kind", ["loopback", "file", pytest.param("abstract", marks=needs_linux)])
def test_a_server_on_this_pc_is_out_of_reach(workspace, kind):
    family = socket.AF_INET if kind == "loopback" else socket.AF_UNIX
    with tempfile.TemporaryDirectory() as outside, socket.socket(family) as server:
        server.bind({"loopback": ("127.0.0.1", 0), "file": f"{outside}/s", "abstract": f"\0{outside}"}[kind])
        server.listen()
        command = python(f"import socket; socket.socket({family.value}).connect({server.getsockname()!r})")
        assert [run(workspace, command, confined=confined).exit_code for confined in (False, True)] == [0, 1]


@needs_sandbox
def test_keys_and_ways_to_the_desktop_are_not_in_the_environment(workspace, monkeypatch):
    for name in ("OPENAI_API_KEY", "DBUS_SESSION_BUS_ADDRESS", "LD_LIBRARY_PATH", "https_proxy"):
        monkeypatch.setenv(name, "hunter2")
    monkeypatch.setenv("KEYBOARD", "uk")
    assert run(workspace, "env | grep -a -e hunter2 -e ^KEYBOARD").output == "KEYBOARD=uk\n"


@needs_sandbox
class TestOwnFoldersInsideTheWorkspace:
    @pytest.fixture(params=["a/b/data", "a/program/data"], ids=["apart", "one in the other"])
    def own(self, home, request, monkeypatch):
        own = [home / "Office" / request.param, home / "Office/a/program"]
        for path in own:
            path.mkdir(parents=True, exist_ok=True)
            (path / "key").write_text("private")
        monkeypatch.setattr(folder, "PROGRAM_FOLDER", own[1])
        return own

    @pytest.fixture
    def workspace(self, home, own):
        return Workspace(home / "Office", own[0])

    def test_they_are_neither_read_nor_changed(self, workspace, own):
        assert "private" not in run(workspace, "grep -r . .").output
        for path in own:
            assert run(workspace, f"echo changed > {shlex.quote(str(path))}/key").exit_code == 1
            assert (path / "key").read_text() == "private"

    def test_neither_they_nor_a_folder_above_them_can_be_renamed(self, workspace, own):
        for path in (*own, own[0].parent, own[1].parent, workspace.root):
            assert run(workspace, python(f"import os; os.rename('{path}', '{path}-moved')")).exit_code == 1
        assert "private" not in run(workspace, "grep -r . .").output
        assert [(path / "key").read_text() for path in own] == ["private", "private"]

    def test_files_beside_them_move_as_usual(self, workspace):
        (workspace.root / "note").write_text("mine")
        assert run(workspace, python("import os; os.rename('note', 'a/note')")) == Finished(0, "")
        assert (workspace.root / "a/note").read_text() == "mine"


@needs_sandbox
def test_a_workspace_inside_the_data_folder_sees_only_itself(home):
    finished = run(Workspace(home / "Office", home), "touch made; cat ../diary.txt")
    assert (finished.exit_code, (home / "Office/made").exists()) == (1, True)


@needs_sandbox
def test_a_workspace_that_has_become_a_link_is_refused(workspace, home):
    workspace.root.rmdir()
    workspace.root.symlink_to(home)
    with pytest.raises(errors.NoSuchWorkspace):
        run(workspace, "cat diary.txt")


@needs_sandbox
@pytest.mark.parametrize("command", ["read answer", "read answer < /dev/tty"])
def test_a_command_that_waits_for_input_ends_by_itself(workspace, command):
    assert run(workspace, command).exit_code == 1


@needs_linux
@pytest.mark.usefixtures("probe_again")
class TestWhereConfinementIsUnavailable:
    @pytest.fixture
    def refusing_bwrap(self, workspace):
        program = workspace.root.parent / "bwrap"
        program.write_text(f"#!/bin/sh\necho >> {shlex.quote(str(program))}.calls\nexit 1\n")
        program.chmod(0o755)
        return program

    def test_a_confined_command_is_refused_and_never_run_unconfined(self, workspace, monkeypatch):
        monkeypatch.setattr(confinement, "_BUBBLEWRAP", ())
        assert confinement.why_unavailable() == confinement.NOT_INSTALLED
        with pytest.raises(confinement.CannotConfine):
            run(workspace, "touch ran")
        assert not any(workspace.root.iterdir())

    def test_a_system_that_forbids_it_is_found_out_once(self, refusing_bwrap, monkeypatch):
        monkeypatch.setattr(confinement, "_BUBBLEWRAP", (str(refusing_bwrap),))
        assert confinement.why_unavailable() == confinement.FORBIDDEN
        refusing_bwrap.with_suffix(".calls").unlink()
        assert confinement.why_unavailable() == confinement.FORBIDDEN
        assert not refusing_bwrap.with_suffix(".calls").exists()

    def test_a_bwrap_on_the_path_is_never_started(self, workspace, refusing_bwrap, monkeypatch):
        monkeypatch.setenv("PATH", f"{refusing_bwrap.parent}:{os.environ['PATH']}")
        with suppress(confinement.CannotConfine):
            run(workspace, "true")
        assert not refusing_bwrap.with_suffix(".calls").exists()


def test_the_seatbelt_profile_takes_every_path_as_a_parameter(tmp_path):
    root = tmp_path / 'odd") (allow default'
    reach = SandboxPaths(root, (root / "a/data", tmp_path))
    _, profile, *options = seatbelt.options_for(reach, tmp_path / "scratch")
    parameters = dict(option.split("=", 1) for option in options[1::2])
    assert {str(root), str(root / "a"), str(root / "a/data")} <= set(parameters.values())
    assert all(f'(param "{name}")' in profile and path not in profile for name, path in parameters.items())
    assert profile.count("(") == profile.count(")")
