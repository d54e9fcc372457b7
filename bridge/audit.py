"""The audit log: what was called, what was approved, and which files went where. It holds no file's contents."""

import csv
import io
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, Literal

from bridge.language import well_formed
from bridge.program import user_name

Kind = Literal["call", "approval", "result", "sent", "undo", "redo", "forget"]

_COLUMNS = ("time", "user", "workspace", "chat", "event")


@dataclass(frozen=True)
class AuditLog:
    folder: Path
    context: dict[str, str] = field(default_factory=dict)

    def about(self, workspace: Path, chat: str = "") -> "AuditLog":
        return AuditLog(self.folder, {"workspace": str(workspace), "chat": chat})

    def record(self, event: Kind, **facts: object) -> None:
        """Call this before acting, so that what can't be logged is not done."""
        now = datetime.now().astimezone()
        entry = {
            "time": now.isoformat(timespec="seconds"),
            "user": user_name(),
            **self.context,
            "event": event,
            **facts,
        }
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with open(self.folder / f"{now:%Y-%m}.jsonl", "a+b", opener=partial(os.open, mode=0o600)) as file:
            file.seek(max(0, file.tell() - 1))
            fresh_line = "" if file.read(1) in (b"", b"\n") else "\n"  # A full disk may have cut the last one short.
            file.write(well_formed(f"{fresh_line}{json.dumps(entry, ensure_ascii=False)}\n").encode())

    def export(self, target: BinaryIO, *, as_csv: bool) -> None:
        if not as_csv:
            return target.writelines(self._lines())
        text = io.TextIOWrapper(target, encoding="utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow([*_COLUMNS, "details"])
        writer.writerows(map(_row, self._lines()))
        text.detach()
        return None

    def workspaces(self) -> set[str]:
        """The paths of all workspaces that the log mentions."""
        return {_row(line)[_COLUMNS.index("workspace")] for line in self._lines()} - {""}

    def _lines(self) -> Iterator[bytes]:
        for path in sorted(self.folder.glob("*.jsonl")):
            with path.open("rb") as file:
                yield from (line.rstrip(b"\n") + b"\n" for line in file)


def _row(line: bytes) -> list[str]:
    try:
        entry = dict(json.loads(line))
    except (ValueError, TypeError):
        entry = {"event": "damaged", "line": line.decode(errors="replace").strip()}
    cells = [*(str(entry.pop(name, "")) for name in _COLUMNS), json.dumps(entry, ensure_ascii=False)]
    return [f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) else cell for cell in cells]  # Never a formula.
