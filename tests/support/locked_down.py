"""A user with no rights and no Python, who has unpacked the portable folder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from tests.support.screen import LAUNCHER, Page

NOBODY = 65534


def page_reader(folder):
    """The build has no hook for tests. But a plugin for the bot runs inside the window's process, if the bot does."""
    source = Path(LAUNCHER[-1]).read_text() + "from bridge import command\nidle = command('idle')(print)\n"
    (plugin := folder / "reader.py").write_text(source)
    return plugin


class LockedDownPc:
    def __init__(self, top, unpacked, display, model):
        self.top, self.model, self._pages = top, model, []
        self.folder, self.home, self.office = top / "办公 工具 [v1] (新)" / "Deskhand", top / "home", top / "Office"
        # Links spare a copy. They stay root's, so the user can add data/ and change nothing else.
        shutil.copytree(unpacked, self.folder, copy_function=os.link)
        top.chmod(0o755)
        for own in (self.folder, self.home, self.office):
            own.mkdir(exist_ok=True)
            os.chown(own, NOBODY, NOBODY)
        self.variables = {"HOME": self.home, "PATH": top / "bin", "DISPLAY": display, "LANG": "C.UTF-8"}
        self.variables |= {"BASE_URL": model.url, "MODEL": "scripted", "WORKSPACE": self.office}

    def line(self, program, *arguments, **variables):
        given = [f"{name}={value}" for name, value in (self.variables | variables).items()]
        as_nobody = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
        return [*as_nobody, "env", "-i", *given, self.folder / program, *arguments]

    def run(self, *arguments, program="deskhand", **variables):
        line = self.line(program, *arguments, **variables)
        return subprocess.run(line, cwd=self.top, input="", capture_output=True, encoding="utf-8", timeout=200)

    def tool(self, name, /, **arguments):
        done = self.run("tool", name, json.dumps(arguments), "--approve", "all")
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def write(self, files):
        for name, content in files.items():
            (file := self.office / name).write_bytes(content if isinstance(content, bytes) else content.encode())
            os.chown(file, NOBODY, NOBODY)

    def let_the_page_be_read(self):
        assert self.run("plugin", "install", page_reader(self.top)).returncode == 0
        (self.folder / "data/settings.json").write_text('{"bot_runs": true}')

    def open_window(self, prefix=(), arguments=()):
        self._pages.append(Page(self.folder, [*prefix, *self.line("Start Deskhand", *arguments)]))
        return self._pages[-1].appear()

    def move_to(self, name):
        (self.top / name).mkdir()
        self.folder = self.folder.rename(self.top / name / "Deskhand")

    def switch_off(self):
        for page in self._pages:
            page.kill()
