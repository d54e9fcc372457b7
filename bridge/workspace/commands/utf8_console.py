"""The process that runs its arguments as a program, in a console whose output is UTF-8.

PowerShell can't be left to switch by itself: constrained language mode forbids it, and a syntax error is printed before
any statement runs. Only a process inside a console can set its code page, and Deskhand's own console is another.
"""

import ctypes
import subprocess
import sys

from bridge.program import users_environment

_UTF8_CODE_PAGE = 65001


def run(line: list[str]) -> int:
    if sys.platform == "win32":
        if not ctypes.windll.kernel32.SetConsoleOutputCP(_UTF8_CODE_PAGE):
            raise ctypes.WinError()
        ctypes.windll.kernel32.SetDllDirectoryW(None)  # Or the program would load the portable folder's DLLs.
    environment = users_environment() | {"PYTHONIOENCODING": "utf-8"}  # Into a pipe, Python ignores the console's.
    return subprocess.call(line, env=environment, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)


if __name__ == "__main__":
    try:
        status = run(sys.argv[1:])
    except OSError as error:  # As where a policy forbids PowerShell.
        sys.stdout.buffer.write(f"{sys.argv[1]}: {error}\n".encode())
        status = 1
    sys.exit(ctypes.c_int32(status).value)  # Windows' statuses are unsigned, and Python's signed.
