"""Files dropped on the window, picked in the dialog or named with @."""

import subprocess
import sys

from tests.support.model_server import says
from tests.support.waiting import eventually

DRAG_SOURCE = """
import sys
from PySide6 import QtCore, QtGui, QtWidgets

class Source(QtWidgets.QLabel):
    def mouseMoveEvent(self, event):
        drag, data = QtGui.QDrag(self), QtCore.QMimeData()
        data.setUrls([QtCore.QUrl.fromLocalFile(path) for path in sys.argv[1:]])
        drag.setMimeData(data)
        drag.exec(QtCore.Qt.CopyAction)

app = QtWidgets.QApplication([])
source = Source("files", windowTitle="Source")
source.setGeometry(0, 30, 100, 60)
source.show()
app.exec()
"""


def drop(page, *paths):
    with subprocess.Popen([sys.executable, "-c", DRAG_SOURCE, *paths]) as source:
        try:
            window = page.xdotool("search", "--sync", "--onlyvisible", "--name", "^Source$").split()[-1]
            page.xdotool("windowactivate", "--sync", window, "mousemove", "--window", window, "20", "20")
            page.xdotool("mousedown", "1", "sleep", "0.2", "mousemove_relative", "20", "20", "sleep", "0.2")
            hover = ["mousemove", "--window", page.id, "600", "300", "sleep", "0.1", "mousemove_relative", "9", "9"]
            assert eventually(lambda: page.xdotool(*hover, "sleep", "0.1") or page.count("#drop-zone .zone"))
            page.xdotool(*hover, "sleep", "0.3", "mouseup", "1")
            page.sees(within="dialog, .chip")
        finally:
            page.xdotool("mouseup", "1")
            source.terminate()


def test_a_dropped_file_from_outside_is_copied_in_after_asking(desk, page):
    desk.write({"inside.txt": "in", "报价 50%25.txt": "mine"})
    (outside := desk.root.parent / "报价 50%25.txt").write_text("theirs")
    drop(page, desk.root / "inside.txt", outside)
    page.sees(str(outside), within="dialog")
    assert len(desk.files()) == 2
    page.click("dialog .primary")
    page.sees("报价 50%25 (2).txt", within=".chip")
    page.sees("inside.txt", within=".chip")
    assert desk.files() == {"inside.txt": "in", "报价 50%25.txt": "mine", "报价 50%25 (2).txt": "theirs"}
    assert outside.read_text() == "theirs"


def test_a_picked_picture_goes_to_the_model_and_a_declined_file_stays_outside(desk, page, model):
    desk.write({"receipt.png": b"\x89PNG"})
    (outside := desk.root.parent / "private.txt").write_text("private")
    page.click(".composer .attach")
    page.choose_in_dialog(outside)
    page.click("dialog button", "Cancel")
    page.click(".composer .attach")
    page.choose_in_dialog(desk.root / "receipt.png")
    page.sees("receipt.png", within=".chip")
    model.will(says("A receipt"))
    page.send("What is this?")
    page.sees("A receipt")
    assert model.requests[0]["messages"][1]["content"][1]["image_url"]["url"] == "data:image/png;base64,iVBORw=="
    assert list(desk.files()) == ["receipt.png"]


def test_an_at_sign_picks_a_file_and_shift_enter_breaks_a_line(desk, page, model):
    desk.write({"notes.txt": "", "2026/sales.csv": "a"})
    model.will(says("Done"))
    page.type("Read @sal")
    page.wait("document.querySelector('[role=listbox]').innerText === '2026/sales.csv'")
    page.press("Return")
    page.sees("sales.csv", within=".chip")
    page.press("shift+Return")
    page.type("please\n")
    page.sees("Done")
    sent = model.requests[0]["messages"][1]["content"]
    assert sent.split("\n\n") == [
        "Read 2026/sales.csv \nplease",
        """[Deskhand: The table '2026/sales.csv' has the columns "a" (text).]""",
        'Attached, in the workspace: ["2026/sales.csv"]',
    ]
