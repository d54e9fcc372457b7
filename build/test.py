"""Install what is missing, then run the tests. Arguments go to pytest.

With none, or with --quick alone, two processes share the work.
"""

import os
import sys

from environment import PROJECT, become_python, prepare

prepare(for_development=True)
os.chdir(PROJECT)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of the hundreds of processes that tests start compiles anew.
arguments = sys.argv[1:]
if arguments in ([], ["--quick"]):
    arguments += ["--numprocesses=2", "--dist=worksteal"]
become_python("-m", "pytest", *arguments)
