"""The portable folder on whichever system this is. The hosted builds run it, so it needs no mouse and no root."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.locked_down import page_reader
from tests.support.model_server import calls, says
from tests.support.screen import PAINTED, Page
from tests.support.waiting import eventually
from tests.support.workbooks import workbook_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1500)]
EXE = ".exe" if sys.platform == "win32" else ""


@pytest.fixture
def folder(unpacked, tmp_path):
    # Links spare a copy. macOS's frameworks hold symbolic ones, which must stay so.
    return shutil.copytree(unpacked, tmp_path / "办公 工具 [v1]" / "Deskhand", symlinks=True, copy_function=os.link)


@pytest.fixture
def office(tmp_path):
    (office := tmp_path / "三月 报表 [终稿]").mkdir()
    (office / "费用.xlsx").write_bytes(workbook_of([["项目", "金额"], ["房租", 41200.25], ["油费", 7013.45]]))
    return office


@pytest.fixture
def page(folder, office, model, tmp_path, monkeypatch, request):
    if sys.platform == "linux":
        request.getfixturevalue("screen")
    monkeypatch.delenv("DESKHAND_HOME")
    install = [folder / f"deskhand{EXE}", "plugin", "install", page_reader(tmp_path)]
    subprocess.run(install, cwd=office, input=b"", check=True, timeout=200)
    (folder / "data/settings.json").write_text('{"bot_runs": true, "language": "en"}')
    page = Page(folder, [folder / f"Start Deskhand{EXE}", "--workspace", office])
    yield page
    page.kill()
    for log in (folder / "data").glob("*.log"):
        print(log.read_text(encoding="utf-8", errors="replace"))  # Shown if the test has failed.


def press(page, selector, text=""):
    enabled = f"document.querySelectorAll({json.dumps(f'{selector}:not(:disabled)')})"
    button = f"[...{enabled}].find((one) => one.innerText.includes({json.dumps(text)}))"
    page.wait(f"({button}.click(), true)", seconds=120)


def send(page, text):
    box = "document.querySelector('.composer textarea')"
    page.wait(f"({box}.value = {json.dumps(text)}, {box}.dispatchEvent(new Event('input')))")
    page.js(f"{box}.dispatchEvent(new KeyboardEvent('keydown', {{key: 'Enter', bubbles: true}}))")


def test_the_window_opens_from_a_chinese_folder_does_a_job_undoes_it_and_goes_nowhere_else(page, office, model):
    model.will(
        calls("query_tables", sql="SELECT sum(金额) AS 合计 FROM '费用.xlsx'", save_as="合计.xlsx"),
        calls("execute_command", command="ls"),
        says("合计 48,213.70。"),
    )
    page.wait(PAINTED, seconds=120)
    page.sees(office.name, within="header")
    send(page, "合计是多少？")
    press(page, ".approval .allow")
    page.sees("48,213.70", within=".reply .figure", seconds=120)
    page.finishes()
    listing = model.last_tool_result()
    assert (listing["exit_code"], "合计.xlsx" in listing["output"]) == (0, True), listing

    press(page, "button", "Undo")
    page.sees("Redo")
    assert [file.name for file in office.iterdir()] == ["费用.xlsx"]

    (other := office / "other.html").write_text("<p>Elsewhere")
    page.js(f"location.href = {json.dumps(other.as_uri())}")
    assert not eventually(lambda: "Elsewhere" in (page.text() or ""), seconds=2)
    page.sees("48,213.70")
