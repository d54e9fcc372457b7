"""Ending a command, and reporting its output."""

import subprocess
import sys
import threading

import pytest

from bridge.job import Job, Stopped
from bridge.settings.folders import PROGRAM_FOLDER
from bridge.workspace import errors
from bridge.workspace.commands.runner import Finished
from tests.support.commands import (
    UNTIL_TOLD,
    either_way,
    needs_bash,
    needs_linux,
    needs_sandbox,
    processes_in,
    run,
    writers,
)
from tests.support.waiting import eventually


@needs_sandbox
@needs_linux
class TestTheWholeTreeEnds:
    def test_with_the_command(self, workspace):
        assert run(workspace, writers(20)) == Finished(0, "")
        assert processes_in(workspace) == []

    def test_on_stop(self, workspace):
        job = Job()

        def stop(_):
            assert processes_in(workspace)
            job.stop.set()

        with pytest.raises(Stopped):
            run(workspace, f"{writers(20)}; echo begun; sleep 60", job=job, on_output=stop)
        assert processes_in(workspace) == []

    def test_when_the_listener_fails(self, workspace):
        with pytest.raises(ZeroDivisionError):
            run(workspace, f"{writers(2)}; echo begun; sleep 60", on_output=lambda _: 1 / 0)
        assert processes_in(workspace) == []

    def test_at_the_time_limit(self, workspace):
        with pytest.raises(errors.CommandTimedOut):
            run(workspace, f"{writers(2)}; sleep 60", seconds=1)
        assert processes_in(workspace) == []

    @pytest.mark.parametrize("dropped", ["", "--die-with-parent"], ids=["bubblewrap", "the lifeline alone"])
    def test_when_deskhand_is_killed(self, workspace, dropped):
        command = "sleep 60 & touch log; sleep 60" if dropped else f"{writers(2)}; sleep 60"
        source = f"""if True:
            import pathlib, threading
            from bridge.job import Job
            from bridge.workspace.commands import bubblewrap, runner
            from bridge.workspace.folder import Workspace
            options = bubblewrap.options_for
            bubblewrap.options_for = lambda reach: [one for one in options(reach) if one != {dropped!r}]
            workspace = Workspace(pathlib.Path({str(workspace.root)!r}), pathlib.Path({str(workspace.data_folder)!r}))
            rest = dict(confined=True, seconds=60, job=Job(on_output=print))
            threading.Thread(target=runner.run, args=[{command!r}, workspace], kwargs=rest).start()
        """
        with subprocess.Popen([sys.executable, "-c", source], cwd=PROGRAM_FOLDER) as deskhand:
            try:
                assert eventually((workspace.root / "log").exists)
                assert processes_in(workspace)
            finally:
                deskhand.kill()
        assert eventually(lambda: not processes_in(workspace))


@either_way
def test_a_command_that_was_stopped_beforehand_never_starts(workspace, confined):
    job = Job()
    job.stop.set()
    with pytest.raises(Stopped):
        run(workspace, "touch ran", confined=confined, job=job)
    assert not any(workspace.root.iterdir())


@either_way
def test_output_is_reported_on_the_calling_thread_while_the_command_runs_and_only_when_new(workspace, confined):
    reports = []

    def listen(text):
        reports.append((text, threading.current_thread()))
        (workspace.root / "told").touch()

    run(workspace, f"echo one; {UNTIL_TOLD}; sleep 0.5; echo two", confined=confined, on_output=listen)
    assert reports == [("one\n", threading.current_thread()), ("one\ntwo\n", threading.current_thread())]


@needs_bash
@pytest.mark.parametrize(("rest", "cut"), [("找不到文件", 1), ("找不到文件", 5), ("\x1b[31mred", 3), ("\r\n", 1)])
def test_what_is_split_across_reads_is_held_back_until_it_is_whole(workspace, rest, cut):
    (workspace.root / "first").write_bytes(b"begun\n" + rest.encode()[:cut])
    (workspace.root / "second").write_bytes(rest.encode()[cut:])
    reports = []

    def listen(text):
        reports.append(text)
        (workspace.root / "told").touch()

    finished = run(workspace, f"cat first; {UNTIL_TOLD}; cat second", confined=False, on_output=listen)
    assert finished.output == "begun\n" + rest.replace("\x1b[31m", "").replace("\r", "")
    assert reports[0] != finished.output
    assert all(finished.output.startswith(text) for text in reports)


@either_way
@pytest.mark.parametrize("end", ["\n", ""], ids=["lines", "one line"])
def test_long_output_is_reported_as_a_readable_head_and_tail(workspace, confined, end):
    (workspace.root / "long").write_bytes(("a" + f"找不到文件{end}" * 50_000 + "完毕").encode()[:-1])
    reports = []

    def listen(text):
        reports.append(text)
        if text.endswith("完"):
            (workspace.root / "told").touch()

    run(workspace, rf"cat long; {UNTIL_TOLD}; printf '\225'", confined=confined, on_output=listen)
    assert reports[-1].endswith("完毕")
    assert all(text.startswith("a找不到文件") and len(text) < 25_000 and "\ufffd" not in text for text in reports)
