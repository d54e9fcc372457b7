"""Harmless commands in a real PowerShell: Windows' own, or elsewhere PowerShell 7, started in the same way."""

import os
import shutil
import subprocess
import sys

import pytest

from bridge.agent.instructions import system_prompt
from bridge.workspace.commands import powershell
from bridge.workspace.commands.runner import Finished
from bridge.workspace.folder import Workspace
from bridge.workspace.processes import end_tree, marked_environment, start
from tests.support.commands import run
from tests.support.desk import Desk
from tests.support.systems import IS_WINE, needs_windows

CONSTRAINED = "$ExecutionContext.SessionState.LanguageMode = 'ConstrainedLanguage'\n"


@pytest.fixture
def shell(monkeypatch):
    program = powershell.PROGRAM or os.environ.get("DESKHAND_POWERSHELL") or shutil.which("pwsh")
    if IS_WINE or not program:
        pytest.skip("NOT TESTED without PowerShell")
    monkeypatch.setattr(powershell, "PROGRAM", program)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    return program


def run_from(start_folder, line):
    """The way that 5.1 starts when it can't find its folder, which PowerShell 7 always does."""
    environment = marked_environment()
    with start(line, start_folder, environment, subprocess.DEVNULL) as process:
        output, status = process.stdout.read().decode(), process.wait()
        end_tree(process, environment)
    return Finished(status, output)


@pytest.mark.parametrize("name", ["报表 [v1]", "a[b", "Li's ‘Q1’ $HOME; (x)"])
def test_a_command_acts_in_the_workspace_wherever_powershell_starts(shell, tmp_path, name):
    (folder := tmp_path / name).mkdir()
    finished = run_from(tmp_path, powershell.command_line(shell, "Set-Content -LiteralPath made.txt x", folder))
    assert (finished, list(tmp_path.rglob("made.txt"))) == (Finished(0, ""), [folder / "made.txt"])


def test_a_command_does_not_run_if_the_workspace_cannot_be_entered(shell, tmp_path):
    line = powershell.command_line(shell, "trap { continue }; Set-Content made.txt x", tmp_path / "unplugged")
    finished = run_from(tmp_path, line)
    assert (finished.exit_code, "Set-Location" in finished.output) == (1, True)
    assert not (tmp_path / "made.txt").exists()


def test_entering_the_workspace_is_allowed_in_constrained_language_mode(shell, tmp_path):
    (folder := tmp_path / "报表 [v1]").mkdir()
    *line, script = powershell.command_line(shell, "Split-Path -Leaf $PWD.Path", folder)
    constrained = CONSTRAINED + "Invoke-Expression @'\n" + script + "\n'@"
    assert run_from(tmp_path, [*line, constrained]).output.strip() == "报表 [v1]"


@pytest.mark.parametrize("command", ["Get-Item 目录", "throw '目录'", "'目录' )"], ids=["error", "thrown", "syntax"])
def test_an_error_arrives_as_plain_text(shell, workspace, command):
    finished = run(workspace, command, confined=False)
    assert (finished.exit_code, "目录" in finished.output, "CLIXML" in finished.output) == (1, True, False)


def test_quotes_spaces_lines_chinese_and_the_exit_code_pass_unchanged(shell, workspace):
    (workspace.root / "目录.txt").touch()
    text = 'a  "b" \\"c\\\\" %PATH% ^& é 😀\n-d\\'
    command = f"Get-ChildItem -Name\n'{text}'\nexit 3 # \\"
    assert run(workspace, command, confined=False) == Finished(3, f"目录.txt\n{text}\n")


def test_a_powershell_that_cannot_be_started_is_named(workspace, monkeypatch, tmp_path):
    monkeypatch.setattr(powershell, "PROGRAM", str(tmp_path / "powershell.exe"))
    finished = run(workspace, "'x'", confined=False)
    assert (finished.exit_code, finished.output.startswith(f"{powershell.PROGRAM}: ")) == (1, True)


@needs_windows
def test_the_console_is_utf8_before_the_shell_starts():
    ask = "import ctypes; print(ctypes.windll.kernel32.GetConsoleOutputCP(), '目录')"
    line = powershell.command_line("shell", "", os.curdir)
    finished = run_from(os.curdir, [*line[: line.index("shell")], sys.executable, "-c", ask])
    assert finished.output.split() == ["65001", "目录"]


@pytest.mark.parametrize(
    ("ours", "theirs"), [("报表[1]", "报表1"), ("[a-c]/Office", "b/Office"), ("[!x]", "x"), ("a`[1`]", "a[1]")]
)
def test_a_command_is_refused_unasked_if_the_path_as_a_pattern_is_another_folder(tmp_path, monkeypatch, ours, theirs):
    monkeypatch.setattr(powershell, "PROGRAM", "powershell")
    for name in (ours, theirs):
        (tmp_path / name).mkdir(parents=True)
    desk = Desk(tmp_path / ours, tmp_path / "data")
    error = desk.tool("execute_command", command="Set-Content a.txt x")["error"]
    desk.close()
    assert (error["code"], desk.asked) == ("refused", [])
    assert f"matches the folder {theirs.partition('/')[0]}," in error["message"]


def test_brackets_that_match_no_other_folder_are_no_obstacle(shell, tmp_path):
    for name in ("报表 [v1]", "报表 v1", "报表 2"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text("old")
    powershell.check_folder(folder := tmp_path / "报表 [v1]")
    run(Workspace(folder, tmp_path / "data"), "Set-Content -LiteralPath a.txt new", confined=False)
    assert [file.parent for file in tmp_path.glob("*/a.txt") if "new" in file.read_text()] == [folder]


def test_the_model_is_told_which_powershell_it_has(monkeypatch):
    monkeypatch.setattr(powershell, "PROGRAM", "powershell")
    assert "Windows PowerShell 5.1, which has no &&" in system_prompt(basic=False)
