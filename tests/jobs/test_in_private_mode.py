"""The office jobs again, in private mode. Minutes and Payslips have their own tests, and PaperForms needs pictures."""

import pytest

from tests.bench.jobs import every_job

JOBS = {name: job for name, job in every_job().items() if name not in ("PaperForms", "Minutes", "Payslips")}


@pytest.mark.parametrize("name", JOBS)
def test_the_job_is_done_in_private_mode(desk, model, monkeypatch, name):
    monkeypatch.setenv("PRIVATE_MODE", "1")
    JOBS[name]().attempt(desk, model)
    assert all("Private mode is on" in request["messages"][0]["content"] for request in model.requests)
