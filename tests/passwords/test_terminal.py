import os
import subprocess
import sys

import pytest

from tests.support.command_line import DESKHAND
from tests.support.locked import PASSWORD, contract
from tests.support.model_server import calls, says

# Tests that run in the background ignore Ctrl+C and a hang-up, and their children would inherit that.
ON_THE_TERMINAL = """
import os, signal, sys
for number in (signal.SIGINT, signal.SIGHUP):
    signal.signal(number, signal.SIG_DFL)
os.login_tty(0)
os.execv(sys.argv[1], sys.argv[1:])
"""
TOOL = ("tool", "read_file", '{"path": "a.docx"}')


@pytest.fixture(autouse=True)
def _a_locked_contract(desk, model):
    desk.write({"a.docx": contract()})
    model.will(calls("read_file", path="a.docx"), says("It is read."))


def on_a_terminal(arguments, folder, lines):
    """Type each line at a question for a password. Gives the exit status, and all that the terminal showed."""
    ours, theirs = os.openpty()
    command = [sys.executable, "-c", ON_THE_TERMINAL]
    with subprocess.Popen([*command, *DESKHAND, *arguments], cwd=folder, stdin=theirs) as process:
        os.close(theirs)
        shown, typed = b"", 0
        try:
            while piece := os.read(ours, 4096):
                if (shown := shown + piece).count(b"skips the file): ") > typed:
                    os.write(ours, lines[typed].encode())
                    typed += 1
        except OSError:  # The other end has closed.
            pass
        finally:
            os.close(ours)
    return process.returncode, shown.decode()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="NOT TESTED without a pseudo-terminal")
@pytest.mark.parametrize(
    ("arguments", "last_line", "status", "words"),
    [
        (TOOL, f"{PASSWORD}\n", 0, "4,200"),
        (TOOL, "\n", 1, "did not type it"),
        (("ask", "Read it"), f"{PASSWORD}\n", 0, "Read a.docx"),
        (("ask", "Read it"), "\x03", 1, "Stopped"),
    ],
)
def test_a_terminal_asks_without_showing_what_is_typed(desk, arguments, last_line, status, words):
    ended, shown = on_a_terminal(arguments, desk.root, ["orchid\n", last_line])
    assert (ended, "tulip" in shown, "orchid" in shown) == (status, False, False), shown
    assert all(each in shown for each in ("a.docx needs a password", "That password is wrong", words)), shown


def test_without_a_terminal_no_password_is_read_from_the_input(desk):
    assert "Nobody can type it here" in desk.command(*TOOL, stdin=PASSWORD).stdout
    assert "no terminal to type it in" in desk.command("ask", "Read it", stdin=PASSWORD).stderr
