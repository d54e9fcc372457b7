"""Undo in folders and on files that their owner may not change. As root, Deskhand is run without root's powers."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.command_line import DESKHAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs bash and unshare")


@pytest.fixture
def deskhand(desk):
    prefix = ["unshare", "--user", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
    if prefix and subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("this system allows no user namespace")

    def deskhand(*arguments):
        done = subprocess.run([*prefix, *DESKHAND, *arguments], cwd=desk.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    return deskhand


def modes(desk):
    """Without reading anything, which a user who is not root could not."""
    return subprocess.run(["find", ".", "-printf", "%p %m\\n"], cwd=desk.root, capture_output=True).stdout.splitlines()


@pytest.mark.parametrize(
    "command",
    [
        "cp -r d/fixed copy; rm k",
        "echo more >> d/fixed/a",
        "mv d e",
        "chmod -R a-w *",
        "chmod +w d/fixed; rm d/fixed/a",
        "chmod -R +w d; rm -r d",
        "chmod 000 k",
        "rm d/b; chmod 644 d",
    ],
)
def test_read_only_and_closed_things_are_undone_and_redone(desk, deskhand, command):
    desk.write({"d/fixed/a": "A", "d/b": "B", "k": "K"})
    (desk.root / "d/fixed").chmod(0o555)
    before = desk.tree()
    deskhand("tool", "execute_command", json.dumps({"command": command}), "--approve", "all")
    after = sorted(modes(desk))
    deskhand("undo")
    assert desk.tree() == before
    deskhand("redo")
    assert sorted(modes(desk)) == after
