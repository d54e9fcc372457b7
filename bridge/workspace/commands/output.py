"""The start and the end of what a command prints, read as UTF-8, while it runs and afterwards."""

import re
import threading
from typing import IO

KEPT_BYTES = 12_000  # Of the output's start, and again of its end.
_COLOUR = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")
_BROKEN = "\N{REPLACEMENT CHARACTER}"
_UNFINISHED = re.compile(rf"(\x1b(\[[0-9;?]*)?|\r|{_BROKEN})\Z")


class Output:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._kept = (b"", b"", 0)  # Head, tail and total in one value, so that another thread sees them agree.
        self._reader = threading.Thread(target=self._read, args=[pipe], daemon=True)
        self._reader.start()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while chunk := pipe.read(2**16):
                head, tail, total = self._kept
                room = KEPT_BYTES - len(head)
                self._kept = (head + chunk[:room], (tail + chunk[room:])[-KEPT_BYTES:], total + len(chunk))

    def so_far(self) -> str:
        """The output up to now, without a last character or colour code that the next read may complete."""
        return _UNFINISHED.sub("", _joined(*self._ends()))

    def text(self) -> str:
        self._reader.join(timeout=2)
        return _joined(*self._ends())

    def _ends(self) -> tuple[bytes, bytes, int]:
        """The head, the tail and the number of bytes between them. If none is left out, the head has it all."""
        head, tail, total = self._kept
        if total == len(head) + len(tail):
            return head + tail, b"", 0
        head, tail = head.rpartition(b"\n")[0] or head, tail.partition(b"\n")[2] or tail
        return head, tail, total - len(head) - len(tail)


def _joined(head: bytes, tail: bytes, left_out: int) -> str:
    def decoded(data: bytes) -> str:
        return _COLOUR.sub(b"", data).decode("utf-8-sig", "replace").replace("\r\n", "\n")

    if not left_out:
        return decoded(head)
    start, end = decoded(head).rstrip(_BROKEN), decoded(tail).lstrip(_BROKEN)
    return f"{start}\n[{left_out:,} bytes left out]\n{end}"
