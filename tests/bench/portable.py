"""The portable folder, built anew, beside a bare page that is frozen with PyInstaller's defaults."""

import os
import subprocess
import sys
from pathlib import Path

from tests.bench import starting, terminal
from tests.support.command_line import PROJECT
from tests.support.locked_down import page_reader
from tests.support.screen import LAUNCHER


def measure(workspace, server):
    out = workspace.parent / "frozen"
    _run(sys.executable, PROJECT / "build/portable.py", "--out", out, "--no-archive")
    folder = out / "Deskhand"
    yield f"the folder: {sum(file.stat().st_size for file in folder.rglob('*') if file.is_file()) / 10**6:.0f} MB"
    yield from terminal.measure(workspace, server, [folder / "deskhand"])

    places = ("--distpath", out, "--workpath", out / "work", "--specpath", out)
    _run(sys.executable, "-m", "PyInstaller", "--log-level=ERROR", *places, "--hidden-import=webview", LAUNCHER[-1])
    bare_page = [out / "launcher/launcher", starting.BARE[-1]]
    _run(folder / "deskhand", "plugin", "install", page_reader(out))
    (settings := Path(os.environ["DESKHAND_HOME"], "settings.json")).write_text('{"bot_runs": true}')
    yield from starting.measure(workspace, server, [folder / "Start Deskhand"], bare_page)
    _run(folder / "deskhand", "plugin", "remove", "reader")
    settings.unlink()


def _run(*line):
    subprocess.run(line, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
