"""Deskhand as others get it: from a wheel, from a git URL, and by the README's first command."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.command_line import PROJECT
from tests.support.model_server import calls, says

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def clone_to(folder):
    run("git", "clone", "-q", PROJECT, folder)
    return folder


def does_the_main_job(command, desk, model):
    desk.write({"a.csv": "amount\n1.5\n"})
    model.will(calls("read_excel", path="a.csv"), says("One row."))
    assert run(*command, "ask", "How many rows?", cwd=desk.root) == "One row.\n"
    assert model.last_tool_result()["rows"] == [[1.5]]
    return json.loads(run(*command, "doctor", "--json", cwd=desk.root))["ok"]


def test_a_wheel_and_a_git_url_each_run_outside_the_checkout(tmp_path, desk, model, screen):
    run(sys.executable, "-m", "venv", environment := tmp_path / "app [v1]")
    pip, deskhand = [environment / "bin/python", "-m", "pip", "-q"], [environment / "bin/deskhand"]
    # No brackets in this one name: pip takes them for a list of extras when it builds from a folder.
    run(*pip, "wheel", "--no-deps", "-w", tmp_path, clone_to(tmp_path / "source"))
    run(*pip, "install", "-c", PROJECT / "build/constraints.txt", *tmp_path.glob("deskhand-*.whl"))
    assert does_the_main_job(deskhand, desk, model)
    assert list(environment.glob("lib/*/site-packages/bridge/models/local/template.jinja"))
    run(*pip, "uninstall", "-y", "deskhand")
    run(*pip, "install", f"git+{PROJECT.as_uri()}")
    assert does_the_main_job(deskhand, desk, model)
    shutil.rmtree(environment)


def test_the_start_script_installs_once_and_passes_its_arguments_on(tmp_path, desk, model, screen, monkeypatch):
    clone = clone_to(tmp_path / "clone [v1]")
    start = [os.path.realpath(sys.executable), clone / "build/start.py"]
    assert does_the_main_job(start, desk, model)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    again = subprocess.run([*start, "nonsense"], capture_output=True, text=True)
    assert (again.returncode, "Installing" in again.stderr) == (2, False)
    shutil.rmtree(clone)
