"""Shows a failure to start in a dialog, for someone who double-clicked and has no terminal."""

import shutil
import subprocess
import sys

from bridge.program import IS_DOUBLE_CLICKED, users_environment

_ERROR_ICON = 0x10


def alert(message: str) -> None:
    if sys.stderr:
        print(message, file=sys.stderr, flush=True)
    if not IS_DOUBLE_CLICKED:
        return
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Deskhand", _ERROR_ICON)
    elif line := next((line for line in _dialogs(message) if shutil.which(line[0])), None):
        subprocess.run(line, env=users_environment(), stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def _dialogs(message: str) -> list[list[str]]:
    return [
        ["osascript", "-e", "on run {said}", "-e", 'display alert "Deskhand" message said', "-e", "end run", message],
        ["zenity", "--error", "--no-markup", "--title=Deskhand", f"--text={message}"],
        ["kdialog", "--title", "Deskhand", "--error", message],
        ["xmessage", "-center", message],
    ]
