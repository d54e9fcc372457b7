import json
import os
import re
import subprocess
import time

import pytest

from tests.support.documents import pdf, prose
from tests.support.every_document import assert_no_gpl_font_in, make_every_kind_of_document, read_every_kind_of_file
from tests.support.model_server import calls, says
from tests.support.real_models import real_model
from tests.support.stored import calculated_workbook, cells_in
from tests.support.tracing import Trace
from tests.support.waiting import eventually
from tests.support.workbooks import workbook_of

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1500), pytest.mark.usefixtures("as_root", "screen")]
WRITING = ("openat", "creat", "mkdir", "mkdirat", "rename", "renameat", "renameat2", "link", "symlink", "mknodat")


def written_in(trace):
    """The files and folders that were made, or opened for writing."""
    opened = (re.search(r"= \d+<(/[^<>]*)", line) for line in trace.lines("O_WRONLY", "O_RDWR", "O_CREAT"))
    made = (re.search(r'"(/[^"]*)"[^"]*= 0$', line) for line in trace.lines("mkdir", "rename", "link(", "mknod"))
    escaped = {found[1] for found in (*opened, *made) if found}
    return {path.encode().decode("unicode_escape").encode("latin-1").decode() for path in escaped}


def test_a_question_an_approval_and_an_undo_bind_no_port_and_write_nothing_elsewhere(pc, tmp_path):
    pc.write({"费用.xlsx": workbook_of([["项目", "金额"], ["房租", 41200.25], ["油费", 7013.45]]), "old.txt": "keep"})
    pc.let_the_page_be_read()
    pc.model.will(calls("query_tables", sql="SELECT sum(金额) FROM '费用.xlsx'"), calls("delete_file", path="old.txt"))
    pc.model.will(says("It is 48,213.70.\n\n```python\nprint(1)\n```"))
    page = pc.open_window((trace := Trace(tmp_path / "trace", *WRITING)).prefix)
    page.send("Add up the costs, and delete the old note")
    page.click(".approval .allow")
    page.finishes()
    page.sees("48,213.70", within=".reply .figure")
    assert not (pc.office / "old.txt").exists()
    page.click("button", "Undo")
    page.sees("Redo")
    page.click("header .quiet", "Office")
    page.choose_in_dialog(pc.office)
    assert (page.close(), (pc.office / "old.txt").read_text()) == (0, "keep")

    assert (bool(trace.lines("QtWebEngineProcess")), trace.ports()) == (True, [])
    written, allowed = written_in(trace), (f"{pc.folder}/data", f"{pc.office}/", "/dev/", "/proc/")
    assert f"{pc.folder}/data/chats.sqlite3" in written
    assert ([path for path in written if not path.startswith(allowed)], list(pc.home.iterdir())) == ([], [])


def test_keys_last_one_run_or_wait_under_a_passphrase_and_a_second_launch_finds_the_first(pc):
    pc.let_the_page_be_read()
    page = pc.open_window()
    page.press("ctrl+comma")
    page.sees("Kept until Deskhand closes")
    page.click(".passphrase")
    page.type("tea at four\n")
    page.sees("under your passphrase")
    page.click("[name=api_key]")
    page.type("sk-portable\n")
    page.loses("[name=api_key]")
    usual = page.js("innerWidth")
    page.xdotool("mousemove", "--window", page.id, "--", "300", "-8", "click", "--repeat", "2", "1")  # The title bar.
    maximized = page.wait(f"innerWidth > {usual} && innerWidth")
    page.xdotool("windowminimize", "--sync", page.id)
    assert pc.run(program="Start Deskhand").returncode == 0
    assert eventually(lambda: page.xdotool("getactivewindow", check=False).strip() == page.id)
    time.sleep(1)  # Time for it to shrink, if it is going to.
    assert (page.js("innerWidth"), page.close()) == (maximized, 0)
    assert not any(b"sk-portable" in file.read_bytes() for file in (pc.folder / "data").rglob("*") if file.is_file())

    pc.move_to("U 盘")
    pc.model.otherwise = lambda _: says("Hello there")
    assert "passphrase" in pc.run("ask", "Hi").stderr
    assert pc.run("ask", "Hi", DESKHAND_PASSPHRASE="tea at four").stdout == "Hello there\n"
    page = pc.open_window()
    page.click(".locked .passphrase")
    page.type("tea at five\n")
    page.sees("That is not the passphrase")
    page.type("tea at four\n")
    page.loses(".locked")
    page.send("Hi")
    page.sees("Hello there")
    assert [headers["authorization"] for headers in pc.model.headers] == ["Bearer sk-portable"] * 2


def test_a_file_dropped_on_the_icon_opens_its_folder(pc):
    (month := pc.office / "三月").mkdir()
    (month / "a.csv").touch()
    pc.let_the_page_be_read()
    pc.open_window(arguments=[month / "a.csv"]).sees("三月", within="header")


def test_every_core_feature_is_in_the_folder(pc):
    pc.write({"a.csv": "地区;金额\n华东;5\n华北;7\n".encode("gbk"), "a.pdf": pdf(prose("Marriage leave"))})
    pc.write({"b.xlsx": calculated_workbook(Data=[["total", 1, ("=B1*2", 2)]])})
    pc.tool("edit_excel", path="b.xlsx", cells={"B1": 21})
    assert cells_in(pc.office / "b.xlsx")["C1"] == 42
    pc.tool("make_chart", sql="FROM 'a.csv'", kind="bar", save_as="a.png")
    pc.tool("query_tables", sql="FROM 'a.csv'", save_as="a.xlsx")
    pc.tool("write_document", path="a.docx", markdown="# Marriage\n\n| a |\n|---|\n| 1 |")
    assert len(pc.tool("search_files", text="marriage")["matches"]) == 2
    assert pc.tool("execute_command", command="echo ${LD_LIBRARY_PATH:-clean}")["output"] == "clean\n"
    for name in ("mail_drafts", "china_forms"):
        assert pc.run("plugin", "install", name).returncode == 0
    assert pc.tool("merge_pdfs", files=["a.pdf", "a.pdf"], save_as="b.pdf")["output"]["pages"] == 2
    pc.tool("draft_mail", to="a@example.com", subject="你好", body="", save_as="a.eml", attachments=["b.pdf"])
    pc.model.will(calls("delegate", role="checker", task="Check"), says("Fine"), says("Checked"))
    assert pc.run("ask", "Check", USE_ROLES="1", PRIVATE_MODE="1").stdout == "Checked\n"
    assert "Your role is Checker" in pc.model.requests[1]["messages"][0]["content"]
    report = json.loads(pc.run("doctor", "--json", API_KEY="sk-secret").stdout)
    assert (report["ok"], report["listening_ports"], "sk-secret" in str(report)) == (True, [], False), report


def test_every_kind_of_document_is_made_in_the_folder(pc):
    make_every_kind_of_document(pc.office, pc.write, pc.tool)


def test_every_kind_of_file_is_read_in_the_folder(pc):
    read_every_kind_of_file(pc.office, pc.write, pc.tool)
    assert [path.name for path in (pc.folder / "lib").iterdir() if path.name.startswith(("cv2", "shapely"))] == []


@pytest.fixture(scope="session")
def small_model():
    return real_model("SmolLM2-135M")


def test_a_model_in_the_folder_answers_with_no_network(small_model, pc):
    (pc.folder / "models").mkdir()
    (pc.folder / "models/brought-along.gguf").write_bytes(small_model.read_bytes())
    events = pc.run("ask", "Say hello", "--json", BASE_URL="", MODEL="", STEP_LIMIT="1").stdout.splitlines()
    entries = [event["entry"] for event in map(json.loads, events) if event["type"] == "entry"]
    assert any("brought-along" in entry.get("origin", "") for entry in entries), events


def test_a_read_only_folder_keeps_its_data_with_the_user_and_says_so(pc):
    os.chown(pc.folder, 0, 0)
    done = pc.run("tool", "list_directory", "{}")
    assert (done.returncode, f"keeps your data on this PC, in {pc.home}/.local/share/Deskhand" in done.stderr) == (
        0,
        True,
    )
    os.chown(pc.home, 0, 0)
    done = pc.run("tool", "list_directory", "{}", HOME=pc.top)
    assert (done.returncode, "can't be used: Permission denied" in done.stderr) == (1, True)


def test_a_missing_or_damaged_file_is_named_and_a_double_click_gets_a_dialog(pc):
    (pc.top / "bin").mkdir()
    (dialog := pc.top / "bin/zenity").write_text('#!/bin/sh\nprintf "%s\\n" "$@"')
    dialog.chmod(0o755)
    page = pc.folder / "lib/bridge/web/index.html"
    whole = page.read_bytes()
    page.unlink()
    done = pc.run(program="Start Deskhand")
    assert (done.returncode, "--text=Deskhand's folder is incomplete" in done.stdout) == (1, True)
    assert "lib/bridge/web/index.html" in done.stdout
    page.write_bytes(whole.replace(b"Deskhand", b"DESKHAND"))
    assert "damaged: lib/bridge/web/index.html" in pc.run("doctor").stdout
    assert "no display" in pc.run(program="Start Deskhand", DISPLAY="").stdout
    assert "--text=No such option" in pc.run("--wrokspace", program="Start Deskhand").stdout
    (pc.folder / "lib/modules.pyz").unlink()
    assert "lib/modules.pyz" in pc.run(program="Start Deskhand").stdout


def test_a_missing_system_library_is_named(pc):
    library = os.path.realpath(re.search(r"\S+/libnss3.so", subprocess.check_output(["ldconfig", "-p"], text=True))[0])
    hidden = ["unshare", "--mount", "sh", "-c", 'mount --bind /dev/null "$0" && exec "$@"', library]
    done = subprocess.run([*hidden, *pc.line("deskhand")], capture_output=True, text=True, timeout=100)
    assert (done.returncode, "libnss3.so" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_the_archive_has_checksums_and_licences_and_no_data(archive, unpacked):
    subprocess.run(["sha256sum", "--quiet", "-c", f"{archive.name}.sha256"], cwd=archive.parent, check=True)
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS.txt"], cwd=unpacked, check=True)
    names = (unpacked / "THIRD-PARTY-LICENCES.txt").read_text().partition("=====")[0].splitlines()
    assert {"duckdb", "openai", "pywebview", "xllamacpp", "onnxruntime", "rapidocr", "Qt", "Python"} <= {
        name.partition(" ")[0] for name in names
    }
    assert not (unpacked / "data").exists()
    assert not any(path.is_symlink() or "readline" in path.name for path in unpacked.rglob("*"))
    assert sum(path.stat().st_size for path in unpacked.rglob("*")) <= 850 * 10**6


def test_the_converter_has_lost_its_gpl_font_and_its_other_fonts_and_crates_are_named(unpacked):
    assert_no_gpl_font_in(unpacked)
