import subprocess
import sys
import time
from statistics import median

from tests.support.command_line import DESKHAND

RUNS = 9


def measure(workspace, _server, program=DESKHAND):
    lines = [*program, "tool", "list_directory", "{}"], [sys.executable, "-c", "import openai"]
    runs = [[_milliseconds(line, workspace) for line in lines] for _ in range(RUNS + 1)][1:]
    ours, bare = map(median, zip(*runs, strict=True))
    yield f"tool list_directory: {ours:.0f} ms, {ours / bare:.2f}x the {bare:.0f} ms of import openai"


def _milliseconds(line, workspace):
    started = time.perf_counter()
    subprocess.run(line, cwd=workspace, stdout=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - started) * 1000
