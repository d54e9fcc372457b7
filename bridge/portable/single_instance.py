"""A second launch finds the first through files: a lock, its owner's name, and a note that asks it to come forward."""

import platform
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.errors import DeskhandError
from bridge.program import user_name

_LOOK_SECONDS = 0.4


class OpenElsewhere(DeskhandError):
    en = "This Deskhand folder is in use by {owner}. Each person needs a copy of their own, without its data folder."
    zh = "此 Deskhand 文件夹正由 {owner} 使用。每个人都需要自己的一份副本（不含 data 文件夹）。"


class SingleInstance:
    def __init__(self, data_folder: Path) -> None:
        self._lock, self._note = FileLock(data_folder / "window.lock", timeout=0), data_folder / "window.wanted"
        self._owner = data_folder / "window.owner"

    def claim(self) -> bool:
        """If another has it, that one is told. The system frees the lock of a process that dies."""
        me = f"{user_name()} ({platform.node()})"
        try:
            self._lock.acquire()
        except Timeout:
            with suppress(FileNotFoundError):
                if (owner := self._owner.read_text(encoding="utf-8")) not in (me, ""):  # As on a shared drive.
                    raise OpenElsewhere(owner=owner) from None
            self._note.touch()
            return False
        with suppress(OSError):  # A full disk must not keep the window shut.
            self._owner.write_text(me, encoding="utf-8")
        return True

    def when_wanted(self, come_forward: Callable[[], None]) -> None:
        def watch() -> None:
            while True:
                time.sleep(_LOOK_SECONDS)
                with suppress(OSError):
                    self._note.unlink()
                    come_forward()

        threading.Thread(target=watch, daemon=True, name="first-window").start()
