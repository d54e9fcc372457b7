import json
import subprocess

import openpyxl

from tests.bench.memory import peak_mib
from tests.bench.timing import seconds_for
from tests.support.command_line import DESKHAND
from tests.support.sales import save_xlsx

ROWS = 200_000


def measure(workspace, _server):
    path = workspace / "sorted.xlsx"
    save_xlsx(path, ROWS)
    original = path.read_bytes()
    call = {"path": path.name, "steps": [{"action": "sort", "by": ["customer", "amount desc"]}]}
    arguments = "tool", "edit_excel", json.dumps(call)
    ours = seconds_for(subprocess.run, [*DESKHAND, *arguments], cwd=workspace, check=True, capture_output=True)
    assert path.read_bytes() != original
    path.write_bytes(original)
    peak = peak_mib(workspace, *arguments)
    theirs = seconds_for(lambda: openpyxl.load_workbook(path).save(path))
    yield f"sorting {ROWS:,} x 10 in a new process: {ours:.1f} s, {ours / theirs:.2f} of openpyxl's {theirs:.0f} s"
    yield f"its peak memory: {peak:.0f} MiB"
