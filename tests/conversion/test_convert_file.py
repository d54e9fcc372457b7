"""convert_file as a user meets it: names, batches, approval, Stop and refusals."""

import os
import socket
import subprocess
import sys
import threading
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from PIL import Image

from bridge import worker_process
from bridge.conversion.office import converter
from bridge.job import Job, Stopped
from bridge.ooxml.package import LINK_ID, RELATIONSHIPS
from bridge.signatures import COMPOUND_FILE
from bridge.word.markup import w
from tests.support.corpus import CORPUS, MANIFEST, needs_corpus
from tests.support.documents import picture, saved, word
from tests.support.pdfs import lettered, protected, texts_of
from tests.support.styled_sheets import built, rows_of
from tests.support.tracing import Trace
from tests.support.waiting import eventually

slow = pytest.mark.slow


def two_sheets(book):
    for name in ("一月", "Feb"):
        book.add_worksheet(name).write_row("A1", [name, 5])


@slow
def test_a_new_pdf_needs_no_approval_and_can_be_undone_but_a_users_own_is_asked_about(desk):
    desk.write({"a.docx": word("Hello"), "mine.pdf": lettered("Mine")})
    result = desk.tool("convert_file", source="a.docx", destination="a.pdf")
    assert (result["path"], result["pages"], texts_of(desk.root / "a.pdf"), desk.asked) == ("a.pdf", 1, ["Hello"], [])
    desk.undo()
    assert desk.tool("convert_file", source="a.docx", destination="mine.pdf")["error"]["code"] == "denied"
    assert (sorted(desk.files()), texts_of(desk.root / "mine.pdf")) == (["a.docx", "mine.pdf"], ["Mine"])


@slow
@pytest.mark.parametrize("destination", ["out", "out/*.pdf"])
def test_a_folder_is_converted_and_the_files_that_fail_are_listed(desk, destination):
    files = {
        "a.docx": word("A"),
        "a.xlsx": built(two_sheets),
        "sub/b.docx": word("B"),
        "bad.docx": "?",
        "~$a.docx": "?",
    }
    desk.write({f"in/{name}": content for name, content in (files | {"notes.txt": "?"}).items()})
    result = desk.perform("convert_file", source="in", destination=destination)
    assert sorted(each["path"] for each in result["saved"]) == ["out/a.docx.pdf", "out/a.xlsx.pdf", "out/sub/b.pdf"]
    assert (result["files_failed"], "in/bad.docx: bad.docx is damaged" in result["warnings"][0]) == (1, True)
    assert texts_of(desk.root / "out/a.xlsx.pdf") == ["一月 5", "Feb 5"]


@slow
def test_one_sheet_can_be_named(desk):
    desk.write({"a.xlsx": built(two_sheets)})
    desk.perform("convert_file", source="a.xlsx", destination="a.pdf", sheet="feb")
    desk.perform("convert_file", source="a.xlsx#Feb", destination="a.csv")
    assert (texts_of(desk.root / "a.pdf"), desk.files()["a.csv"]) == (["Feb 5"], "\ufeffFeb,5\r\n")


def test_pages_become_numbered_pictures_and_pictures_one_pdf(desk):
    desk.write({"a.pdf": lettered("A", "B"), "b.pdf": lettered("C")})
    desk.perform("convert_file", source="*.pdf", destination="pages/*.jpg")
    assert sorted(path.name for path in (desk.root / "pages").iterdir()) == ["a-1.jpg", "a-2.jpg", "b.jpg"]
    with Image.open(desk.root / "pages/b.jpg") as page:
        assert (page.format, page.height > 2000, page.convert("L").getextrema()[0] < 50) == ("JPEG", True, True)
    assert desk.perform("convert_file", source="pages", destination="all.pdf")["pages"] == 3


def test_a_csv_files_numbers_become_numbers_and_its_codes_and_formulas_stay_text(desk):
    desk.write({"a.csv": 'id,pay,day,note\n007,"1,200.50",2025-03-01,=1+1\n120,3,2025-03-02,x\n'})
    desk.perform("convert_file", source="a.csv", destination="a.xlsx")
    first, second = rows_of(desk.root / "a.xlsx")[1:]
    assert (list(first), second[0]) == (["007", 1200.5, datetime(2025, 3, 1), "=1+1"], "120")


@pytest.mark.parametrize(
    ("source", "destination", "said"),
    [
        ("locked.docx", "a.pdf", "password"),
        ("locked.xlsx", "a.pdf", "password"),
        ("locked.pdf", "a.png", "password"),
        ("old.doc", "a.pdf", "damaged"),
        ("photo.png", "a.pptx", "It can become: .pdf, .docx"),
        ("notes.txt", "a.pdf", "is not a Word"),
        ("locked.*", "a.pdf", "out/*.pdf"),
        ("passwords.csv", "a.pdf", "may hold passwords"),
    ],
)
def test_what_cannot_be_converted_is_refused_with_the_reason(desk, source, destination, said):
    locked = COMPOUND_FILE + bytes(600) + "EncryptedPackage".encode("utf-16-le")
    files = {"locked.docx": locked, "locked.xlsx": locked, "locked.pdf": protected(lettered("A"), "x")}
    files |= {"old.doc": COMPOUND_FILE + bytes(600), "photo.png": saved(picture(), "PNG")}
    desk.write(files := files | {"notes.txt": "a", "passwords.csv": "a,b"})
    assert said in desk.tool("convert_file", source=source, destination=destination)["error"]["message"]
    assert desk.files().keys() == files.keys()


@pytest.fixture
def workers(monkeypatch):
    """Stands a program in for the next worker, and lists those that were started."""
    started, real = [], worker_process.start_worker

    def stand_in(program):
        def start(module):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            started.append(real(module) if started else subprocess.Popen([sys.executable, "-c", program], **pipes))
            return started[-1]

        monkeypatch.setattr(worker_process, "start_worker", start)
        return started

    return stand_in


@slow
def test_a_crash_is_a_message_and_the_next_file_is_converted(desk, workers):
    desk.write({"a.docx": word("A"), "b.docx": word("B")})
    workers("raise SystemExit(3)")
    result = desk.perform("convert_file", source="*.docx", destination="*.pdf")
    assert (result["path"], "stopped unexpectedly" in result["warnings"][0]) == ("b.pdf", True)


@slow
def test_stop_and_the_time_limit_end_the_worker_and_nothing_is_written(desk, workers, monkeypatch):
    desk.write({"a.docx": word("A")})
    started = workers("import time; time.sleep(99)")

    job = Job()
    threading.Thread(target=lambda: eventually(lambda: started) and job.stop.set()).start()
    with pytest.raises(Stopped):
        desk.tool("convert_file", source="a.docx", destination="a.pdf", job=job)
    assert started.pop().poll() is not None
    monkeypatch.setattr(converter, "MOST_SECONDS", 0)
    assert "took over" in desk.tool("convert_file", source="a.docx", destination="a.pdf")["error"]["message"]
    assert (started[0].poll() is not None, list(desk.files())) == (True, ["a.docx"])


@slow
def test_converting_opens_no_socket_and_follows_no_link_out_of_the_file(desk, tmp_path):
    Image.new("RGB", (9, 9), "red").save(outside := tmp_path / "outside.png")
    with socket.create_server(("127.0.0.1", 0)) as server:
        addresses = [str(outside), outside.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/outside.png"]

        def link(document):
            settings = document.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS)
            for address in addresses:
                [blip] = document.add_picture(str(outside))._inline.iter("{*}blip")
                blip.attrib.clear()
                blip.link = document.part.relate_to(address, RELATIONSHIP_TYPE.IMAGE, is_external=True)
                template = settings.relate_to(address, f"{RELATIONSHIPS}/attachedTemplate", is_external=True)
            document.settings.element.append(w("attachedTemplate"))
            document.settings.element[-1].set(LINK_ID, template)

        desk.write({"a.docx": word("A", change=link)})
        trace, call = Trace(tmp_path / "trace", "connect", "%file"), '{"source": "a.docx", "destination": "a.pdf"}'
        command = [sys.executable, "-c", "from bridge.cli import main; main()", "tool", "convert_file", call]
        done = subprocess.run([*trace.prefix, *command, "--workspace", str(desk.root)], check=True, capture_output=True)
    assert (texts_of(desk.root / "a.pdf"), trace.ports(), trace.lines("outside.png")) == (["A"], [], [])
    assert b"only links to other files" in done.stdout
    assert trace.lines("execve")[1:]


@slow
@needs_corpus
@pytest.mark.skipif(not os.environ.get("DESKHAND_DOCUMENTS"), reason="DESKHAND_DOCUMENTS is not set")
def test_real_files_convert_with_all_their_text(desk):
    documents = [
        path for path in Path(os.environ["DESKHAND_DOCUMENTS"]).rglob("*") if path.suffix in (".docx", ".pptx")
    ]
    workbooks = [path for entry in MANIFEST if (path := CORPUS / entry["file"]).stat().st_size < 30_000]
    desk.write({f"in/{at}{path.suffix}": path.read_bytes() for at, path in enumerate([*documents, *workbooks])})
    result = desk.perform("convert_file", source="in", destination="out")
    failures = result["warnings"][0]
    assert result["files_failed"] == failures.count("protected by a password") + failures.count("nothing to print") <= 3
    assert not [each for each in result["warnings"] if "text is missing" in each]


def test_a_picture_changes_its_format_and_keeps_its_pixels(desk):
    Image.new("RGB", (7000, 20), "white").save(desk.root / "a.jpg")
    desk.perform("convert_file", source="a.jpg", destination="a.png")
    with Image.open(desk.root / "a.png") as copy:
        assert (copy.format, copy.size) == ("PNG", (7000, 20))


def test_a_table_is_saved_under_the_lines_that_stood_above_it(desk):
    desk.write({"a.docx": word("账户交易明细", "账号：3239346559742879384", [["摘要", "金额"], ["工资", "1.50"]])})
    desk.perform("convert_file", source="a.docx", destination="a.xlsx")
    assert openpyxl.load_workbook(desk.root / "a.xlsx").active["A1"].value == "账户交易明细  账号：3239346559742879384"
