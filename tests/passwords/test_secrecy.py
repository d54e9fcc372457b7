import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bridge.passwords.unlocking import Passwords, unlocked, unlocking
from bridge.protocol.entries import ToolRun
from bridge.protocol.events import Done, PasswordAnswered, PasswordRequired
from bridge.protocol.page import Draft
from tests.support import pdfs, scans
from tests.support.command_line import PROJECT
from tests.support.locked import PASSWORD, contract, files_holding, locked, locked_pdf, payroll
from tests.support.model_server import calls, says
from tests.support.recipes import run, save_from_turn
from tests.support.workbooks import workbook_of

TOTAL = "SELECT sum(Salary) AS total FROM 'a.xlsx'"
CRASH = """
import os, sys
from pathlib import Path
from bridge.passwords.unlocking import Passwords, unlocked, unlocking
home, file = map(Path, sys.argv[1:])
with Passwords(home).offered(str, lambda name, opens: opens(input())), unlocking():
    unlocked(file)
    os._exit(1)
"""


def rows_kept(desk, cache, table):
    """They are compressed, so a search of the files would miss them."""
    if not (path := desk.home / f"cache/{cache}.sqlite3").exists():
        return 0
    with closing(sqlite3.connect(path)) as store:
        return store.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_neither_the_password_nor_the_files_content_is_sent_or_kept(desk, model):
    desk.write({"a.xlsx": payroll(), "a.docx": contract(), "a.pdf": locked_pdf(pdfs.lettered("Balance 77"))})
    desk.typing = ["orchid-wrong", *[PASSWORD] * 3]
    reading = [calls("read_file", path=name) for name in ("a.docx", "a.pdf")]
    edit = calls("edit_excel", path="a.xlsx", cells={"B2": 1})
    save_from_turn(desk, model, *reading, calls("query_tables", sql=TOTAL), edit, calls("search_files", text="fee"))
    assert [each.state for each in desk.entries(ToolRun)] == ["done"] * 5
    seen = json.dumps([model.requests, [each.model_dump() for each in desk.events], dict(os.environ)], default=str)
    assert ("17637" in seen, "tulip" in seen, "orchid" in seen) == (True, False, False)
    assert files_holding(desk.home, "tulip", "orchid", "Zebulon") == []
    assert list((desk.home / "unlocked").iterdir()) == []
    assert rows_kept(desk, "documents", "texts") == 0


@pytest.mark.slow
def test_a_locked_scan_is_recognized_and_its_text_not_kept(desk, tmp_path):
    scan = scans.save_as_pdf(tmp_path / "scan.pdf", scans.scanned(scans.text("The balance is 1,284.00")))
    desk.write({"a.pdf": locked_pdf(scan.read_bytes())})
    desk.typing = [PASSWORD]
    assert "1,284.00" in desk.perform("read_file", path="a.pdf")["text"]
    assert (rows_kept(desk, "scans", "pages"), rows_kept(desk, "documents", "texts")) == (0, 0)


@pytest.mark.slow
def test_a_long_result_is_not_kept_for_paging(desk, model):
    desk.write({"a.xlsx": locked(workbook_of([["n"], *([n] for n in range(600))]))})
    desk.typing = [PASSWORD]
    model.will(calls("query_tables", sql="FROM 'a.xlsx'"), says("Done."))
    desk.turn("Show it")
    assert (desk.entries(ToolRun)[0].state, list(desk.home.rglob("*.parquet"))) == ("done", [])


def test_private_mode_masks_a_locked_table_as_any_other(desk, model):
    desk.app.settings.save({"private_mode": True})
    desk.write({"a.xlsx": locked(workbook_of([["Name", "Salary", "Hours"], ["Ada Byron", 8517, 163]]))})
    desk.typing = [PASSWORD]
    model.will(calls("query_tables", sql="FROM 'a.xlsx'"), says("Done."))
    desk.turn("Show a.xlsx")
    sent = model.requests[-1]["messages"][-1]["content"]
    assert (json.loads(sent)["rows"], desk.locked) == ([["[NAME#1]", "[VALUE#1]", 163]], ["a.xlsx"])


@pytest.mark.slow
def test_private_mode_masks_an_edit_of_a_file_that_it_could_not_study_beforehand(desk, model):
    desk.app.settings.save({"private_mode": True})
    desk.write({"a.xlsx": payroll()})
    desk.typing = [PASSWORD]
    model.will(calls("edit_excel", path="a.xlsx", cells={"B1": "Hours", "B2": 1}), says("Done."))
    desk.turn("Change a.xlsx", approve="allow")
    assert (desk.entries(ToolRun)[0].state, "8517" in json.dumps(model.requests)) == ("done", False)


@pytest.mark.slow
def test_a_recipe_asks_once_after_a_restart(desk, model):
    desk.write({"a.xlsx": payroll()})
    desk.typing = [PASSWORD] * 2
    save_from_turn(desk, model, calls("query_tables", sql=TOTAL, save_as="total.csv"))
    desk.close()
    (desk.root / "total.csv").unlink()
    assert isinstance(run(desk), Done)
    assert ("17637" in desk.files()["total.csv"], desk.locked) == (True, ["a.xlsx"] * 2)


def test_stop_ends_the_question_and_a_late_answer_is_dropped(desk, model):
    desk.write({"a.docx": contract()})
    model.will(calls("read_file", path="a.docx"))
    desk.app.chats.send(desk.chat_id, Draft(text="Read it"))
    question = desk.until(PasswordRequired)
    desk.app.chats.give_password(desk.chat_id, "another question", PASSWORD)
    desk.app.chats.stop(desk.chat_id)
    assert desk.until(PasswordAnswered).question_id == question.question_id
    assert (desk.until(Done).stopped, desk.app.passwords.by_file) == (True, {})


@pytest.mark.slow
def test_the_next_start_removes_what_a_crash_left_but_not_what_is_in_use(desk):
    desk.write({"a.xlsx": payroll()})
    with Passwords(desk.home).offered(str, lambda name, opens: opens(PASSWORD)), unlocking():
        in_use = unlocked(desk.root / "a.xlsx")
        command = [sys.executable, "-X", "utf8", "-c", CRASH, desk.home, desk.root / "a.xlsx"]
        subprocess.run(command, input=PASSWORD.encode(), cwd=PROJECT)
        assert len(list(desk.home.rglob("a.xlsx"))) == 2
        assert desk.command("tool").returncode == 0
        assert list(desk.home.rglob("a.xlsx")) == [in_use]
