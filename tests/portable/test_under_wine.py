"""Windows' side of Deskhand, as far as Wine shows it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from bridge.installed_fonts import CHINESE_SANS, installed_font
from tests.support.command_line import PROJECT
from tests.support.every_document import assert_no_gpl_font_in, make_every_kind_of_document, read_every_kind_of_file
from tests.support.model_server import calls, says
from tests.support.workbooks import workbook_of

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(1500),
    pytest.mark.skipif(not all(map(shutil.which, ("wine", "micromamba"))), reason="NOT TESTED without Wine"),
]
# Those that turn on names, locks, code pages and processes. All that need no window would take half an hour.
SYSTEM_TESTS = [
    *("tests/workspace", "tests/changes", "tests/settings", "tests/releases", "tests/extensions/test_mcp.py"),
    "tests/portable/test_dll_imports.py",
    *(f"tests/tools/test_{name}.py" for name in ("writing", "transfers", "listing", "archives", "organizing_safety")),
]
INSTALL_FONT_FOR_USER = """
import pathlib, shutil, sys
(fonts := pathlib.Path.home() / "AppData/Local/Microsoft/Windows/Fonts").mkdir(parents=True, exist_ok=True)
shutil.copy(sys.argv[1], fonts)
"""


def under_wine(*arguments, status=0):
    done = subprocess.run([sys.executable, PROJECT / "build/wine.py", *arguments], capture_output=True)
    said = done.stdout.decode(errors="replace")
    assert done.returncode == status, said[-6000:] + done.stderr.decode(errors="replace")[-2000:]
    return said


def test_windows_python_passes_the_tests_that_turn_on_the_system():
    assert " passed" in under_wine("-m", "pytest", "-q", "-p", "no:cacheprovider", "--color=no", *SYSTEM_TESTS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """DESKHAND_WINDOWS_FOLDER names one that is built already."""
    out = tmp_path_factory.mktemp("windows")
    if not (built := os.environ.get("DESKHAND_WINDOWS_FOLDER")):
        under_wine("build/freezing/make.py", "--out", f"Z:{out}", "--no-archive")
    yield shutil.copytree(built or out / "Deskhand", out / "办公 [v1]/Deskhand")
    shutil.rmtree(out)


def test_the_windows_folder_is_at_most_450_mb(folder):
    assert sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) <= 450 * 10**6


def test_the_windows_folder_has_every_loader_that_pywebview_looks_for(folder):
    loaders = folder.glob("lib/webview/lib/runtimes/*/native/WebView2Loader.dll")
    assert {loader.parents[1].name for loader in loaders} == {"win-arm64", "win-x64", "win-x86"}


def test_the_windows_folder_names_what_its_window_lacks(folder, desk):
    said = under_wine("--program", folder / "deskhand.exe", "--workspace", f"Z:{desk.root}", status=1)
    assert "The window needs Microsoft .NET Framework" in said


def test_the_windows_folder_starts_powershell_through_its_worker(folder, desk):
    """Wine's powershell.exe does nothing, and succeeds."""
    call = ("tool", "execute_command", '{"command": "Get-Date"}', "--approve", "all", "--workspace", f"Z:{desk.root}")
    assert '"exit_code":0,"output":""' in under_wine("--program", folder / "deskhand.exe", *call)


def test_the_windows_folder_calculates_formulas(folder, desk):
    desk.write({"a.xlsx": workbook_of([[1034, '=TEXT(A1,"[DBNum2]")']])})
    call = ("tool", "read_excel", '{"path": "a.xlsx", "range": "B1"}', "--workspace", f"Z:{desk.root}")
    assert '"cells":[["壹仟零叁拾肆"]]' in under_wine("--program", folder / "deskhand.exe", *call)


def test_the_windows_folder_makes_and_reads_every_kind_of_document_with_a_font_of_the_users_own(folder, desk):
    """Wine comes with no Chinese font."""
    font = next(filter(None, map(installed_font, CHINESE_SANS)))
    under_wine("-c", INSTALL_FONT_FOR_USER, f"Z:{font.file}")
    shutil.copy(folder / "lib/ucrtbase.dll", folder)  # Wine's own lacks functions that numpy needs.

    def tool(name, /, **arguments):
        call = ("tool", name, json.dumps(arguments), "--approve", "all", "--workspace", f"Z:{desk.root}")
        under_wine("--program", folder / "deskhand.exe", *call)

    make_every_kind_of_document(desk.root, desk.write, tool)
    read_every_kind_of_file(desk.root, desk.write, tool)


def test_the_windows_converter_has_lost_its_gpl_font(folder):
    assert_no_gpl_font_in(folder)


def test_the_windows_folder_answers_runs_a_tool_and_undoes_it(folder, desk, model, monkeypatch):
    assert (folder / "Start Deskhand.exe.config").exists()
    monkeypatch.delenv("DESKHAND_HOME")

    def deskhand(*arguments):
        return under_wine("--program", folder / "deskhand.exe", *arguments, "--workspace", f"Z:{desk.root}")

    desk.write({"费用.csv": "项目,金额\n房租,41200.25\n油费,7013.45\n".encode("gbk")})
    before = desk.files()
    model.will(calls("query_tables", sql="SELECT sum(金额) FROM '费用.CSV'"), says("合计已算出"))
    assert "合计已算出" in deskhand("ask", "合计是多少？")
    assert model.last_tool_result()["rows"] == [[48213.7]]
    result = deskhand("tool", "delete_file", json.dumps({"path": "费用.csv"}), "--approve", "all")
    assert ('"ok":true' in result, desk.files()) == (True, {})
    deskhand("undo")
    assert (desk.files(), (folder / "data/chats.sqlite3").exists()) == (before, True)
