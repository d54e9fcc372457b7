"""The office jobs, given in plain words to the provider that the environment names: python -m tests.bench.jobs"""

import argparse
import os
import tempfile
import threading
import time
from importlib import import_module
from pathlib import Path

from bridge.protocol.entries import ToolRun
from tests.support.command_line import PROJECT
from tests.support.desk import Desk
from tests.support.jobs import OfficeJob


def every_job():
    for module in sorted((PROJECT / "tests/jobs").glob("test_*.py")):
        import_module(f"tests.jobs.{module.stem}")
    return {job.__name__: job for job in OfficeJob.__subclasses__() if job.__module__.startswith("tests.jobs.")}


def attempt(job, seconds):
    """Why it failed, or None; and the tools that the model called."""
    with tempfile.TemporaryDirectory() as scratch:
        (root := Path(scratch, "Office")).mkdir()
        os.environ["DESKHAND_HOME"] = str(home := Path(scratch, "data"))
        desk = Desk(root, home)
        desk.patience = 2 * seconds
        out_of_time = threading.Timer(seconds, desk.app.chats.stop, [desk.chat_id])
        out_of_time.start()
        try:
            job.attempt(desk)
            failure = None
        except Exception as error:
            failure = (
                f"{type(error).__name__}: {error}".replace(f"{root}/", "") if out_of_time.is_alive() else "out of time"
            )
        out_of_time.cancel()
        called = [run.name + "!" * (run.state != "done") for run in desk.entries(ToolRun)]
        desk.close()
    return failure, called


def print_attempts(jobs, seconds):
    """`jobs` are by name."""
    passed = 0
    for name, job in jobs.items():
        start = time.perf_counter()
        failure, called = attempt(job, seconds)
        passed += failure is None
        verdict = f"failed ({' '.join(failure.split())[:100]})" if failure else "passed"
        print(f"{name}: {verdict} in {time.perf_counter() - start:.0f} s; {' '.join(called) or 'no tools'}", flush=True)
    print(f"{passed} of {len(jobs)} jobs passed: {passed / len(jobs):.0%}")


def main():
    jobs = every_job()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="JOB", help=f"of {', '.join(jobs)}; by default all")
    parser.add_argument("--seconds", type=int, default=600, help="after which a job is stopped")
    options = parser.parse_args()
    print_attempts({name: jobs[name]() for name in options.names or jobs}, options.seconds)


if __name__ == "__main__":
    main()
