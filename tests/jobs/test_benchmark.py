import json
import sys

from tests.bench import sheetbench
from tests.bench.jobs import attempt, every_job
from tests.support.extensions import offered_in
from tests.support.model_server import calls, says, stalls
from tests.support.stored import calculated_workbook


def test_the_benchmark_tells_a_job_done_from_one_claimed_or_never_finished(model):
    jobs = every_job()
    job = jobs["HeadOfficeTemplate"]()
    model.will(*job.script(), says("已填好。"), stalls("正在"))
    assert attempt(job, 60) == (None, ["read_excel", "edit_excel"])
    assert attempt(job, 60)[0].startswith("AssertionError")
    assert attempt(job, 2)[0] == "out of time"
    assert len(jobs) == 43


def test_forum_tasks_are_scored_on_the_stored_values_at_their_position(model, tmp_path, monkeypatch, capsys):
    (folder := tmp_path / "tasks").mkdir()
    tasks = [{"id": name, "instruction": "A third of A1", "position": "'a, b'!B1:B2"} for name in ("good", "bad")]
    (folder / "tasks.json").write_text(json.dumps(tasks))
    for task in tasks:
        (folder / f"{task['id']}.before.xlsx").write_bytes(calculated_workbook(**{"a, b": [[10]]}))
        (folder / f"{task['id']}.after.xlsx").write_bytes(calculated_workbook(**{"a, b": [[10, 3.33]]}))
    for formula in ("=A1/3", "=A1/4"):
        model.will(calls("edit_excel", path="workbook.xlsx", cells={"B1": {"formula": formula}}), says("Done"))
    monkeypatch.setattr(sys, "argv", ["sheetbench", str(folder)])
    sheetbench.main()

    good, bad, rate = capsys.readouterr().out.splitlines()
    assert (good.startswith("good: passed"), "2.5, 3.33" in bad, rate) == (True, True, "1 of 2 jobs passed: 50%")
    assert "execute_command" not in offered_in(model.requests[0])
