"""A file that Deskhand changes keeps its owner, its group, its access list and its extended attributes."""

import os
import struct
import sys

import pytest

from bridge.disk import replacing
from tests.support.workbooks import workbook_of

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Linux's attributes")
ACCESS_LIST, INHERITED_LIST = "system.posix_acl_access", "system.posix_acl_default"
CHANGES = {
    "edit": ("a.txt", "edit_file", {"path": "a.txt", "old": "A", "new": "N"}),
    "write": ("a.txt", "write_file", {"path": "a.txt", "content": "N"}),
    "cells": ("a.xlsx", "edit_excel", {"path": "a.xlsx", "cells": {"A2": 2}}),
    "sheet": ("a.xlsx", "query_tables", {"sql": "SELECT 1 AS n", "save_as": "a.xlsx#New"}),
}


@pytest.fixture(autouse=True)
def office(desk):
    desk.write({"a.txt": "A", "a.xlsx": workbook_of([["n"], [1]])})


def letting_in(user):
    """An access list, as the kernel stores it: the owner, a named user, the group, the mask and others."""
    entries = [(1, 6, -1), (2, 4, user), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_attribute(path, name, value):
    try:
        os.setxattr(path, name, value)
    except OSError:
        pytest.skip(f"NOT TESTED: this disk keeps no {name}")


def attributes_of(path):
    status = path.stat()
    return status.st_uid, status.st_gid, status.st_mode, {name: os.getxattr(path, name) for name in os.listxattr(path)}


@on_linux
@pytest.mark.parametrize(("name", "tool", "arguments"), CHANGES.values(), ids=CHANGES)
def test_they_are_kept_by_a_change_its_undo_and_its_redo(desk, name, tool, arguments):
    set_attribute(path := desk.root / name, "user.xdg.tags", "财务".encode())
    set_attribute(path, ACCESS_LIST, letting_in(4321))
    os.chown(path, *((1234, 2345) if os.geteuid() == 0 else (-1, max(os.getgroups(), default=-1))))
    before = attributes_of(path)
    for step in (lambda: desk.tool(tool, approve="allow", **arguments), desk.undo, desk.redo):
        contents = path.read_bytes()
        step()
        assert (attributes_of(path), path.read_bytes() != contents) == (before, True)


@on_linux
def test_they_are_kept_by_a_file_that_is_saved_over_from_a_dialog(desk):
    set_attribute(path := desk.root / "a.txt", ACCESS_LIST, letting_in(4321))
    before = attributes_of(path)
    with replacing(path) as file:
        file.write(b"N")
    assert (attributes_of(path), path.read_text()) == (before, "N")


@on_linux
def test_an_edit_lets_nobody_in_whom_only_the_folder_would_have(desk):
    set_attribute(desk.root, INHERITED_LIST, letting_in(4321))
    before = attributes_of(desk.root / "a.txt")
    assert desk.tool("edit_file", path="a.txt", old="A", new="N")["ok"]
    assert attributes_of(desk.root / "a.txt") == before


@pytest.mark.skipif(sys.platform != "win32", reason="NOT TESTED: named streams are Windows'")
def test_a_named_stream_is_kept_on_windows(desk):
    (stream := desk.root / "a.txt:Zone.Identifier").write_text("[ZoneTransfer]")
    if stream in desk.root.iterdir():
        pytest.skip("NOT TESTED: Wine keeps no streams")
    assert desk.tool("edit_file", path="a.txt", old="A", new="N")["ok"]
    assert stream.read_text() == "[ZoneTransfer]"
