"""Giving a command to Windows PowerShell 5.1. Everything here is also allowed in its constrained language mode."""

import glob
import os
import re
import sys
from pathlib import Path

from bridge.errors import Refused
from bridge.notes import Quote
from bridge.workers import worker_command

# None where commands run in bash.
PROGRAM = (
    os.path.expandvars(r"%SYSTEMROOT%\System32\WindowsPowerShell\v1.0\powershell.exe")
    if sys.platform == "win32"
    else None
)
_SINGLE_QUOTE = re.compile("['‘’‚‛]")  # PowerShell ends a string at any of these.
_ESCAPED = re.compile("`(.)")


class AmbiguousFolder(Refused):
    en = (
        "PowerShell reads the [ ] or ` in this folder's path as a pattern, which matches the folder {other}, so a "
        "command could change files there. Rename the folder that has those characters, or use the file tools."
    )
    zh = (
        "PowerShell 会把此文件夹路径中的 [ ] 或 ` 当作通配符，并匹配到文件夹 {other}，命令可能因此改动那里的文件。"
        "请给名称含这些字符的文件夹改名，或改用文件工具。"
    )


def command_line(program: str, command: str, folder: Path) -> list[str]:
    # With [ in its path, PowerShell starts in another folder than the one it was given.
    quoted = _SINGLE_QUOTE.sub(r"\g<0>\g<0>", str(folder))
    enter_folder = f"Set-Location -LiteralPath '{quoted}'; if (-not $?) {{ exit 1 }}"
    script = f"$ProgressPreference = 'SilentlyContinue'; {enter_folder}\n{command}"
    # Not -EncodedCommand, with which 5.1 writes errors as CLIXML whatever -OutputFormat says.
    shell = [program, "-NoProfile", "-NonInteractive", "-Command", script]
    return [*worker_command("bridge.workspace.commands.utf8_console"), *shell]


def check_folder(folder: Path) -> None:
    """Even from inside `Report[1]`, `Set-Content a.txt` writes to `Report1/a.txt` if there is one."""
    # To glob, [!a] means anything but a. To PowerShell, it means ! or a.
    pattern = _ESCAPED.sub(lambda found: glob.escape(found[1]), str(folder).replace("[!", "[]!"))
    for match in map(Path, glob.iglob(pattern, include_hidden=True)):  # noqa: PTH207 (Path.glob takes no drive)
        if match != folder and match.is_dir():
            other = next(theirs for theirs, ours in zip(match.parts, folder.parts, strict=False) if theirs != ours)
            raise AmbiguousFolder(other=Quote(other))
