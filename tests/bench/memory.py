import subprocess
import sys

from tests.support.command_line import DESKHAND

# Through a small process, because a child's peak starts at that of the one that it was forked from.
_MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


def peak_mib(workspace, *arguments):
    return float(subprocess.check_output([sys.executable, "-c", _MEASURE, *DESKHAND, *arguments], cwd=workspace))
