"""One window for each portable folder. A second launch finds the lock taken, and asks the first to come forward."""

import platform
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bridge.errors import DeskhandError
from bridge.program import user_name

_POLL_SECONDS = 0.4


class OpenElsewhere(DeskhandError):
    en = "This Deskhand folder is in use by {owner}. Each person needs a copy of their own, without its data folder."
    zh = "此 Deskhand 文件夹正由 {owner} 使用。每个人都需要自己的一份副本（不含 data 文件夹）。"


class SingleInstance:
    def __init__(self, data_folder: Path) -> None:
        self._lock, self._request = FileLock(data_folder / "window.lock", timeout=0), data_folder / "window.wanted"
        self._owner = data_folder / "window.owner"

    def claim(self) -> bool:
        """Take the lock, or ask its holder to come forward and return False. A process that dies frees its lock."""
        me = f"{user_name()} ({platform.node()})"
        try:
            self._lock.acquire()
        except Timeout:
            with suppress(FileNotFoundError):
                if (owner := self._owner.read_text(encoding="utf-8")) not in (me, ""):  # As on a shared drive.
                    raise OpenElsewhere(owner=owner) from None
            self._request.touch()
            return False
        with suppress(OSError):  # A full disk must not keep the window shut.
            self._owner.write_text(me, encoding="utf-8")
        return True

    def when_wanted(self, come_forward: Callable[[], None]) -> None:
        def watch() -> None:
            while True:
                time.sleep(_POLL_SECONDS)
                with suppress(OSError):
                    self._request.unlink()
                    come_forward()

        threading.Thread(target=watch, daemon=True, name="first-window").start()
